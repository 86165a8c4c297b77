"""Keeps each client's balance, and what is paid of each order, in step with their orders and payments."""

import copy
from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce.events import OrderPaid, OrderRepriced
from commerce.models import Account, Order, Payment, Quote
from commerce.models.sales import OrderQuerySet
from commerce.payments import ledger, links
from common import audit
from conversations import money, transitions
from conversations.clients import traces
from conversations.models import Business, Client, Conversation, Reason

ZERO = Decimal(0)
NOT_YET_PLACED = -1  # in place of an order's ref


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
    orders = _orders(account)
    coverage = _cover(account, [_debt(order, order.ref) for order in orders])
    newly_paid = []
    repriced = []
    for order in orders:
        covered = coverage.debts[order.ref]
        if order.status == Order.Status.CANCELLED:
            _record_paid(order, _still_held(order, coverage))
            continue
        if order.discount_lost is not None and order.discount_lost != covered.discount_lost:
            repriced.append(_reprice(order, covered.discount_lost))
        if _record_paid(order, covered.paid):
            newly_paid.append(order)
    account.balance = coverage.balance
    account.owing_since = _owing_since(account, coverage, orders)
    account.save(update_fields=["balance", "owing_since"])
    links.close_outdated(account)
    for event in repriced:
        event.announce()
    for order in newly_paid:
        OrderPaid(order).announce()
    return coverage


def discount_lost(client: Client, sale: Quote, *, in_place_of: Order | None) -> Decimal:
    """How much of the sale's discount would not be given, if it were ordered now, for money paid in other ways."""
    account = client.accounts.filter(currency=sale.currency).first() if sale.payment_percent < 0 else None
    if account is None:
        return ZERO
    debts = {order.ref: _debt(order, order.ref) for order in _orders(account)}
    ref = in_place_of.ref if in_place_of else NOT_YET_PLACED
    debts[ref] = _debt(sale, ref)._replace(placed_at=in_place_of.created_at if in_place_of else timezone.now())
    return _cover(account, list(debts.values())).debts[ref].discount_lost


@transaction.atomic
def edit(account: Account, values: Mapping[str, object], *, user: User | None) -> None:
    """Sets its opening figure, the date of that, or its credit limit. The log gets each old and new value."""
    lock(account)
    changes = []
    for name, new in values.items():
        if (old := getattr(account, name)) != new:
            label = Account._meta.get_field(name).verbose_name  # type: ignore[union-attr]
            changes.append(f"{label}: {_shown(old, account)} → {_shown(new, account)}")
            setattr(account, name, new)
    account.save(update_fields=list(values))
    settle(account)
    if user and changes:
        audit.record(user, account, "; ".join(changes))


@transaction.atomic
def set_openings(by_client: dict[int, Decimal], business: Business, *, user: User | None) -> None:
    """For a whole file of clients. One with no account has no orders or payments, so theirs is made in bulk."""
    existing = Account.objects.filter(client__in=by_client, currency=business.currency).select_related("client")
    new = dict(by_client)
    for account in existing.order_by("client__conversation"):
        opening = new.pop(account.client_id)
        if opening != account.opening:
            edit(account, {"opening": opening}, user=user)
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
        joined = {
            "opening": target.opening + account.opening,
            "opening_date": min(target.opening_date, account.opening_date),
            "credit_limit": account.credit_limit if target.credit_limit is None else target.credit_limit,
        }
        traces.move_log(account, to=target)
        edit(target, joined, user=None)


def flag_refund(conversation: Conversation, order: Order, business: Business) -> None:
    with translation.override(business.language):
        tried = _(
            "Order %(order)s is cancelled, but it was paid. It may need a refund: "
            "until one is recorded, the money counts in the client's favour."
        )
    transitions.request_handoff(conversation, Reason.PAYMENT_TO_CHECK, tried % {"order": order})


def _shown(value: object, account: Account) -> str:
    if isinstance(value, Decimal):
        return money.show(value, account.currency, Business.current().locale)
    return str(value or "—")


def _orders(account: Account) -> list[Order]:
    return list(orders_of(account).defer("stored_offers", "stored_savings").order_by("ref"))


def _cover(account: Account, debts: list[ledger.Debt]) -> ledger.Coverage:
    received: dict[int, ledger.Money] = {}
    for payment in account.payments.filter(status=Payment.Status.PAID, in_balance=True).order_by("pk"):
        if payment.refund_of_id in received:
            whole = received[payment.refund_of_id]
            received[payment.refund_of_id] = whole._replace(amount=whole.amount + payment.amount)
        else:
            received[payment.pk] = ledger.Money(payment.amount, payment.created_at, payment.order_id, payment.method)
    return ledger.cover(debts, list(received.values()), opening=Decimal(account.opening), currency=account.currency)


def _debt(sale: Quote | Order, ref: int) -> ledger.Debt:
    if sale.status == Order.Status.CANCELLED:
        return ledger.Debt(ref, ZERO, sale.created_at)
    if sale.discount_lost is None or sale.payment_percent >= 0:
        return ledger.Debt(ref, sale.total, sale.created_at)
    discount = sale.discount_lost - sale.payment_adjustment
    return ledger.Debt(
        ref, sale.total - sale.discount_lost, sale.created_at, sale.payment_code, discount, sale.delivery_price
    )


def _still_held(order: Order, coverage: ledger.Coverage) -> Decimal:
    """Of what was paid for a cancelled order, the part that has not been given back."""
    paid = dict(order.payments.filter(status=Payment.Status.PAID).values_list("in_balance").annotate(Sum("amount")))
    held: Decimal = max(ZERO, min(paid.get(True, ZERO), coverage.refundable)) + paid.get(False, ZERO)
    return held


def _reprice(order: Order, discount_lost: Decimal) -> OrderRepriced:
    before = copy.copy(order)
    order.lose_discount(discount_lost)
    order.version += 1
    order.save(update_fields=["discount_lost", "payment_adjustment", "total", "version"])
    return OrderRepriced(order, before, was_paying=order.payments.filter(status=Payment.Status.PENDING).exists())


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
