"""Paying a first part of an order now, where the business allows it."""

from decimal import Decimal

from commerce.models import Sale, Shop
from conversations.money import rounded


def least(sale: Sale) -> Decimal | None:
    """None if the business takes no deposits, or some of the sale is already paid."""
    percent = Shop.current().least_deposit
    return rounded(sale.total * percent / 100, sale.currency) if percent and sale.to_collect == sale.total else None


def is_allowed(amount: Decimal, sale: Sale) -> bool:
    smallest = least(sale)
    return smallest is not None and smallest <= amount < sale.total


def awaited(sale: Sale) -> Decimal | None:
    """The one that was agreed with the sale, until something is paid."""
    return sale.deposit if sale.deposit and sale.deposit < sale.total == sale.to_collect else None
