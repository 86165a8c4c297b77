"""Money that staff have seen or given back, and undoing what they recorded by mistake."""

import uuid
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.events import PaymentReceived, PaymentUndone
from commerce.models import Account, Order, Payment, Provider
from commerce.payments import accounts
from common import audit
from conversations import money
from conversations.models import Business, Conversation


class CannotRecord(Exception):
    """Its message is for staff."""


@transaction.atomic
def confirm_transfer(order: Order, *, user: User | None = None) -> None:
    """Staff saw all that was left to pay. Doing it twice changes nothing."""
    conversation = Conversation.lock(order.conversation_id)
    order.refresh_from_db()
    if order.paid_at is not None:
        return
    account = Account.of(conversation.client_id, order.currency)
    _store(account, order, order.total - order.amount_paid, provider=Provider.TRANSFER, user=user)
    order.refresh_from_db()
    if order.status == Order.Status.CANCELLED:
        accounts.flag_refund(conversation, order, Business.current())


@transaction.atomic
def record(
    account: Account,
    amount: Decimal,
    *,
    order: Order | None = None,
    note: str = "",
    user: User,
    key: uuid.UUID | None = None,
) -> Payment:
    """For one order, or on account. A negative amount is a refund. With the same `key`, a repeat records nothing."""
    accounts.lock(account)
    if key and (earlier := account.payments.filter(reference=key).first()):
        if (earlier.amount, earlier.order) != (amount, order):
            raise CannotRecord(_("This was already recorded, with another amount. Start a new one."))
        return earlier
    business = Business.current()
    if not amount or amount != money.rounded(amount, account.currency):
        raise CannotRecord(_("That is not a possible amount in %(currency)s.") % {"currency": account.currency})
    if order:
        order.refresh_from_db()
        # Past this, it is more likely a slip, or a payment that a colleague has just recorded.
        if not 0 < amount <= order.due:
            due = order.money(order.due, business)
            problem = _("%(due)s is left to pay on order %(order)s. Record anything more on the client's account.")
            raise CannotRecord(problem % {"due": due, "order": order})
    elif -amount > (most := accounts.settle(account).refundable):
        shown = money.show(most, account.currency, business.locale)
        raise CannotRecord(_("At most %(most)s can be given back.") % {"most": shown})
    return _store(account, order, amount, provider=Payment.BY_STAFF, user=user, note=note, key=key)


@transaction.atomic
def undo(payment: Payment, *, user: User) -> None:
    """The record stays, marked as undone. Doing it twice changes nothing."""
    accounts.lock(payment.account)
    payment.refresh_from_db()
    if payment.status == Payment.Status.UNDONE:
        return
    if not payment.can_be_undone:
        raise CannotRecord(_("Only a payment that staff recorded can be undone."))
    payment.status = Payment.Status.UNDONE
    payment.undone_by = user.username
    payment.save(update_fields=["status", "undone_by"])
    accounts.settle(payment.account)
    audit.record(user, payment, _("Undone"))
    PaymentUndone(payment).announce()


def _store(
    account: Account,
    order: Order | None,
    amount: Decimal,
    *,
    provider: str,
    user: User | None,
    note: str = "",
    key: uuid.UUID | None = None,
) -> Payment:
    payment = account.payments.create(
        order=order,
        provider=provider,
        status=Payment.Status.PAID,
        amount=amount,
        currency=account.currency,
        note=note,
        recorded_by=user.username if user else "",
        reference=key or uuid.uuid4(),
    )
    accounts.settle(account)
    if order:
        order.refresh_from_db()
    if user:
        audit.record(user, payment, _("Created"))
    if amount > 0:
        PaymentReceived(payment, confirmed_by_staff=True).announce()
    return payment
