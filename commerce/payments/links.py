"""Marks the links that must no longer be paid. settlement.py closes them at their provider."""

from decimal import Decimal

from django.utils import timezone

from commerce.models import Account, Order, Payment, Provider, Shop
from conversations.money import rounded
from conversations.workers import wakeups

POLLING_CHORE = "poll_payments"


def close_outdated(account: Account) -> None:
    for payment in account.payments.filter(status=Payment.Status.PENDING).select_related("order", "charge"):
        subject = payment.debt or account
        is_still_a_deposit = payment.is_a_deposit and payment.order and can_be_a_deposit(payment.amount, payment.order)
        if payment.method != subject.method_code or not (is_still_a_deposit or payment.amount == subject.due):
            close(payment)


def least_deposit(order: Order) -> Decimal | None:
    """None if the business takes no deposits, or the order has had one."""
    percent = Shop.current().least_deposit
    return rounded(order.total * percent / 100, order.currency) if percent and not order.amount_paid else None


def can_be_a_deposit(amount: Decimal, order: Order) -> bool:
    least = least_deposit(order)
    return least is not None and least <= amount < order.due


def close(payment: Payment) -> None:
    row = Payment.objects.filter(pk=payment.pk)
    if payment.provider == Provider.TRANSFER:  # it only stands for bank details that were sent
        row.delete()
    else:
        row.update(status=Payment.Status.CLOSING, check_at=timezone.now())
        wakeups.chore(POLLING_CHORE)
