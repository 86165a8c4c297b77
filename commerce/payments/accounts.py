"""Keeps each client's balance, and what is paid of each order, in step with their orders and payments."""

from datetime import date
from decimal import Decimal

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce.events import OrderPaid
from commerce.models import Account, Order, Payment
from commerce.models.sales import OrderQuerySet
from commerce.payments import ledger, links
from conversations import transitions
from conversations.models import Business, Client, Conversation, Reason

ZERO = Decimal(0)


def lock(account: Account) -> None:
    """The conversation first, as everywhere. A client who has never written or ordered has none."""
    Conversation.objects.lock_of(account.client)
    account.refresh_from_db(from_queryset=Account.objects.select_for_update(no_key=True))


def orders_of(account: Account) -> OrderQuerySet:
    return Order.objects.filter(conversation__client=account.client_id, currency=account.currency)


def settle_order(order: Order) -> None:
    """After it was placed, changed or cancelled. The instance is brought up to date too."""
    settle(Account.of(order.conversation.client_id, order.currency))
    order.refresh_from_db()


@transaction.atomic
def settle(account: Account) -> ledger.Coverage:
    """Works everything out again from the payments, and closes each link that no longer asks for the right amount."""
    lock(account)
    orders = list(orders_of(account).defer("stored_offers", "stored_savings").order_by("ref"))
    received = account.payments.filter(status=Payment.Status.PAID)
    by_order = dict(received.filter(in_balance=True).values_list("order").annotate(Sum("amount")))
    debts = [
        ledger.Debt(ZERO if order.status == Order.Status.CANCELLED else order.total, by_order.get(order.pk, ZERO))
        for order in orders
    ]
    coverage = ledger.cover(debts, opening=account.opening, on_account=by_order.get(None, ZERO))

    newly_paid = []
    for order, paid in zip(orders, coverage.paid, strict=True):
        if order.status == Order.Status.CANCELLED:  # it owes nothing, and shows what was paid for it
            paid = received.filter(order=order).aggregate(sum=Sum("amount", default=ZERO))["sum"]
        if _record_paid(order, paid):
            newly_paid.append(order)
    account.balance = coverage.balance
    account.owing_since = _owing_since(account, coverage, orders)
    account.save(update_fields=["balance", "owing_since"])
    links.close_outdated(account)
    for order in newly_paid:
        OrderPaid(order).announce()
    return coverage


@transaction.atomic
def set_opening(account: Account, opening: Decimal, since: date | None = None) -> None:
    lock(account)
    account.opening = opening
    account.opening_date = since or account.opening_date
    account.save(update_fields=["opening", "opening_date"])
    settle(account)


@transaction.atomic
def set_openings(by_client: dict[int, Decimal], business: Business) -> None:
    """For a whole file of clients. One with no account has no orders or payments, so theirs is made in bulk."""
    existing = Account.objects.filter(client__in=by_client, currency=business.currency).select_related("client")
    new = dict(by_client)
    for account in existing.order_by("client__conversation"):
        opening = new.pop(account.client_id)
        if opening != account.opening:
            set_opening(account, opening)
    today = business.now().date()
    Account.objects.bulk_create(
        Account(
            client_id=client_id,
            currency=business.currency,
            opening=opening,
            opening_date=today,
            balance=opening,
            owing_since=today if opening > 0 else None,
        )
        for client_id, opening in new.items()
        if opening
    )


def merge(client: Client, *, into: Client) -> None:
    """Their orders have already been moved."""
    for account in client.accounts.all():
        target = Account.of(into.pk, account.currency)
        account.payments.update(account=target)
        set_opening(target, target.opening + account.opening, min(target.opening_date, account.opening_date))


def flag_refund(conversation: Conversation, order: Order, business: Business) -> None:
    with translation.override(business.language):
        tried = _(
            "Order %(order)s is cancelled, but it was paid. It may need a refund: "
            "until one is recorded, the money counts in the client's favour."
        )
    transitions.request_handoff(conversation, Reason.COMMERCIAL_EXCEPTION, tried % {"order": order})


def _record_paid(order: Order, paid: Decimal) -> bool:
    """Whether this is what made it paid."""
    is_paid = paid >= order.total
    was_paid = order.paid_at is not None
    if (paid, is_paid) != (order.amount_paid, was_paid):
        order.amount_paid = paid
        order.paid_at = (order.paid_at or timezone.now()) if is_paid else None
        order.save(update_fields=["amount_paid", "paid_at"])
    return is_paid and not was_paid


def _owing_since(account: Account, coverage: ledger.Coverage, orders: list[Order]) -> date | None:
    if coverage.opening_left:
        return account.opening_date
    oldest = next((order for order in orders if order.is_payable), None)
    return oldest.created_at.astimezone(Business.current().zone).date() if oldest else None
