"""Keeps each client's balance, and what is paid of each order and charge, in step with their payments."""

import copy
import heapq
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from operator import attrgetter

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce.events import ChargePaid, OrderPaid, OrderRepriced
from commerce.models import Account, Charge, Debt, Order, Payment, Quote
from commerce.models.charges import ChargeQuerySet
from commerce.models.sales import OrderQuerySet
from commerce.payments import ledger, links
from common import audit
from conversations import money, transitions
from conversations.clients import identity, traces
from conversations.models import Business, Client, Conversation, Reason

ZERO = Decimal(0)
NOT_YET_PLACED = "new"  # in place of an order's key


def lock(account: Account) -> None:
    """The conversation first, as everywhere. A client who has never written or ordered has none."""
    Conversation.objects.lock_of(account.client)
    account.refresh_from_db(from_queryset=Account.objects.select_for_update(no_key=True))


def lock_chat_of(subject: Debt | Account) -> Conversation:
    """Returns the conversation of whoever owes it, locked."""
    return identity.conversation_of(subject.client) if isinstance(subject, Account) else Conversation.lock_for(subject)


def of(debt: Debt) -> Account:
    return Account.of(debt.conversation.client_id, debt.currency)


def unpaid(conversation: Conversation) -> list[Debt]:
    """Returns their orders and charges that have something left to pay, in any currency, newest first."""
    found: list[Debt] = [*conversation.orders.payable(), *conversation.charges.payable()]
    return sorted(found, key=lambda debt: debt.created_at, reverse=True)


def debt_with(key: str, conversation: Conversation) -> Debt:
    """Raises ObjectDoesNotExist, or ValueError for what is no key."""
    if key.startswith(Charge.KEY_PREFIX):
        return conversation.charges.get(pk=int(key.removeprefix(Charge.KEY_PREFIX)))
    return conversation.orders.get(ref=int(key))


def charges_of(account: Account) -> ChargeQuerySet:
    return Charge.objects.filter(conversation__client=account.client_id, currency=account.currency)


def orders_of(account: Account) -> OrderQuerySet:
    return Order.objects.filter(conversation__client=account.client_id, currency=account.currency)


def settle_debt(debt: Debt) -> None:
    """After it was made, changed or cancelled. The instance is brought up to date too."""
    settle(of(debt))
    debt.refresh_from_db()


@transaction.atomic
def settle(account: Account) -> ledger.Coverage:
    """Works everything out again from the payments, and closes each link that no longer asks for the right amount."""
    lock(account)
    debts = _debts(account)
    coverage = _cover(account, [_in_the_ledger(debt, debt.key) for debt in debts])
    newly_paid = []
    repriced = []
    for debt in debts:
        covered = coverage.debts[debt.key]
        if debt.is_void:
            _record_paid(debt, _still_held(debt, coverage))
            continue
        if isinstance(debt, Order) and debt.discount_lost not in (None, covered.discount_lost):
            repriced.append(_reprice(debt, covered.discount_lost))
        if _record_paid(debt, covered.paid):
            newly_paid.append(OrderPaid(debt) if isinstance(debt, Order) else ChargePaid(debt))
    account.balance = coverage.balance
    account.owing_since = _owing_since(account, coverage, debts)
    account.save(update_fields=["balance", "owing_since"])
    links.close_outdated(account)
    for event in [*repriced, *newly_paid]:
        event.announce()
    return coverage


def discount_lost(client: Client, sale: Quote, *, in_place_of: Order | None) -> Decimal:
    """How much of the sale's discount would not be given, if it were ordered now, for money paid in other ways."""
    account = client.accounts.filter(currency=sale.currency).first() if sale.payment_percent < 0 else None
    if account is None:
        return ZERO
    debts = {debt.key: _in_the_ledger(debt, debt.key) for debt in _debts(account)}
    key = in_place_of.key if in_place_of else NOT_YET_PLACED
    debts[key] = _in_the_ledger(sale, key)._replace(placed_at=in_place_of.created_at if in_place_of else timezone.now())
    return _cover(account, list(debts.values())).debts[key].discount_lost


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
def set_imported(
    *, openings: dict[int, Decimal], balances: dict[int, Decimal], business: Business, user: User | None
) -> None:
    """For a whole file, by client. A balance is set by giving the account the opening figure that leads to it.

    A client with no account has no orders or payments, so theirs is made in bulk.
    """
    new = openings | balances
    existing = Account.objects.filter(client__in=new, currency=business.currency).select_related("client")
    for account in existing.order_by("client__conversation"):
        opening = new.pop(account.client_id)
        if account.client_id in balances:
            lock(account)
            opening -= account.balance - account.opening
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
    """Their orders and charges have already been moved."""
    for account in client.accounts.all():
        target = Account.of(into.pk, account.currency)
        for link in account.payments.filter(status=Payment.Status.PENDING, order=None, charge=None):
            links.close(link)  # it asks for a balance that is about to change
        account.payments.update(account=target)
        joined = {
            "opening": target.opening + account.opening,
            "opening_date": min(target.opening_date, account.opening_date),
            "credit_limit": account.credit_limit if target.credit_limit is None else target.credit_limit,
        }
        traces.move_log(account, to=target)
        edit(target, joined, user=None)


def flag_refund(conversation: Conversation, paid: Debt | Account, business: Business) -> None:
    with translation.override(business.language):
        tried = _(
            "%(debt)s is cancelled, but it was paid. It may need a refund: "
            "until one is recorded, the money counts in the client's favour."
        ) % {"debt": paid.label}
    transitions.request_handoff(conversation, Reason.PAYMENT_TO_CHECK, tried)


def _shown(value: object, account: Account) -> str:
    if isinstance(value, Decimal):
        return money.show(value, account.currency, Business.current().locale)
    return str(value or "—")


def _debts(account: Account) -> list[Debt]:
    """Oldest first, by when each was recorded. By due date, an old invoice would take money from a paid order."""
    orders = orders_of(account).defer("stored_offers", "stored_savings").order_by("ref")
    return list(heapq.merge(orders, charges_of(account).order_by("pk"), key=attrgetter("created_at")))


def _cover(account: Account, debts: list[ledger.Debt]) -> ledger.Coverage:
    received: dict[int, ledger.Money] = {}
    for payment in account.payments.filter(status=Payment.Status.PAID, in_balance=True).order_by("pk"):
        if payment.refund_of_id in received:
            whole = received[payment.refund_of_id]
            received[payment.refund_of_id] = whole._replace(amount=whole.amount + payment.amount)
        else:
            received[payment.pk] = ledger.Money(payment.amount, payment.created_at, payment.debt_key, payment.method)
    return ledger.cover(debts, list(received.values()), opening=Decimal(account.opening), currency=account.currency)


def _in_the_ledger(sale: Quote | Debt, key: str) -> ledger.Debt:
    if not isinstance(sale, Quote) and sale.is_void:
        return ledger.Debt(key, ZERO, sale.created_at)
    if isinstance(sale, Charge) or sale.discount_lost is None or sale.payment_percent >= 0:
        return ledger.Debt(key, sale.total, sale.created_at)
    discount = sale.discount_lost - sale.payment_adjustment
    return ledger.Debt(
        key, sale.total - sale.discount_lost, sale.created_at, sale.payment_code, discount, sale.delivery_price
    )


def _still_held(debt: Debt, coverage: ledger.Coverage) -> Decimal:
    """Of what was paid for one that is cancelled, the part that has not been given back."""
    paid = dict(debt.payments.filter(status=Payment.Status.PAID).values_list("in_balance").annotate(Sum("amount")))
    held: Decimal = max(ZERO, min(paid.get(True, ZERO), coverage.refundable)) + paid.get(False, ZERO)
    return held


def _reprice(order: Order, discount_lost: Decimal) -> OrderRepriced:
    before = copy.copy(order)
    order.lose_discount(discount_lost)
    order.version += 1
    order.save(update_fields=["discount_lost", "payment_adjustment", "total", "version"])
    return OrderRepriced(order, before, was_paying=order.payments.filter(status=Payment.Status.PENDING).exists())


def _record_paid(debt: Debt, paid: Decimal) -> bool:
    """Whether this is what made it paid."""
    is_paid = paid >= debt.total
    was_paid = debt.paid_at is not None
    if (paid, is_paid) != (debt.amount_paid, was_paid):
        debt.amount_paid = paid
        debt.paid_at = (debt.paid_at or timezone.now()) if is_paid else None
        debt.save(update_fields=["amount_paid", "paid_at"])
    return is_paid and not was_paid


def _owing_since(account: Account, coverage: ledger.Coverage, debts: list[Debt]) -> date | None:
    """A charge that was already late when it was entered has been owed since its due date."""
    if coverage.opening_left:
        return account.opening_date
    owed = [debt for debt in debts if debt.is_payable]
    if not owed:
        return None
    due_dates = [debt.due_on for debt in owed if isinstance(debt, Charge) and debt.due_on]
    return min([owed[0].created_at.astimezone(Business.current().zone).date(), *due_dates])
