"""Money that staff have seen or given back, and undoing what they recorded by mistake."""

import uuid
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.events import PaymentReceived, PaymentUndone
from commerce.models import Account, Debt, Order, Payment, Provider
from commerce.payments import accounts, refunds
from common import audit
from conversations import money
from conversations.models import Business, Conversation


class CannotRecord(Exception):
    """Its message is for staff."""


@transaction.atomic
def confirm_transfer(order: Order, *, user: User | None = None) -> None:
    """Staff saw all that was left to pay. Doing it twice changes nothing."""
    conversation = Conversation.lock_for(order)
    order.refresh_from_db()
    if order.paid_at is not None:
        return
    account = Account.of(conversation.client_id, order.currency)
    amount = order.total - order.amount_paid
    _store(
        Payment(account=account, order=order, provider=Provider.TRANSFER, amount=amount, method=order.method_code), user
    )
    order.refresh_from_db()
    if order.status == Order.Status.CANCELLED:
        accounts.flag_refund(conversation, order, Business.current())


@transaction.atomic
def record(
    account: Account,
    amount: Decimal,
    *,
    debt: Debt | None = None,
    method: str = "",
    refund_of: Payment | None = None,
    note: str = "",
    user: User,
    key: uuid.UUID | None = None,
) -> Payment:
    """For one order or charge, or on account. With the same `key`, a repeat records nothing.

    `method` says how it was paid, if that was not as agreed. A negative amount is a refund, which `refund_of` ties to
    the payment that it gives back.
    """
    accounts.lock(account)
    if refund_of:
        debt = refund_of.debt
    if key and (earlier := account.payments.filter(reference=key).first()):
        if (earlier.amount, earlier.debt, earlier.refund_of) != (amount, debt, refund_of):
            raise CannotRecord(_("This was already recorded, with another amount. Start a new one."))
        return earlier
    if not amount or amount != money.rounded(amount, account.currency):
        raise CannotRecord(_("That is not a possible amount in %(currency)s.") % {"currency": account.currency})
    if debt and not refund_of:
        debt.refresh_from_db()
        method = method or debt.method_code
        _check_payment(debt, amount, method)
    elif amount < 0 or refund_of:
        _check_refund(account, -amount, refund_of)
    payment = Payment(
        account=account,
        provider=Payment.BY_STAFF,
        amount=amount,
        method=method,
        refund_of=refund_of,
        note=note,
        reference=key or uuid.uuid4(),
    )
    payment.debt = debt
    _store(payment, user)
    return payment


@transaction.atomic
def undo(payment: Payment, *, user: User) -> None:
    """The record stays, marked as undone. Doing it twice changes nothing."""
    if payment.account:
        accounts.lock(payment.account)
    payment.refresh_from_db()
    if payment.status == Payment.Status.UNDONE:
        return
    if not payment.can_be_undone:
        raise CannotRecord(_("Only a payment that staff recorded can be undone."))
    if payment.left_to_refund != payment.amount:
        raise CannotRecord(_("Some of this payment was given back. Undo that refund first."))
    payment.status = Payment.Status.UNDONE
    payment.undone_by = user.username
    payment.in_doubt = False
    payment.save(update_fields=["status", "undone_by", "in_doubt"])
    accounts.settle(payment.payer)
    audit.record(user, payment, _("Undone"))
    PaymentUndone(payment).announce()


@transaction.atomic
def settle_doubt(refund: Payment, *, is_the_same: bool, user: User) -> None:
    """If it is the same money as the provider's refund, staff's record is undone. The same answer twice is no error."""
    if refund.account:
        accounts.lock(refund.account)
    refund.refresh_from_db()
    if not refund.in_doubt:
        if is_the_same != (refund.status == Payment.Status.UNDONE):
            raise CannotRecord(_("Somebody has already answered otherwise. Nothing was changed."))
    elif is_the_same:
        undo(refund, user=user)
    else:
        refund.in_doubt = False
        refund.save(update_fields=["in_doubt"])
        audit.record(user, refund, _("Kept, as other money than the provider's refund"))


def refundable(account: Account) -> list[Payment]:
    """The payments of which something can still be given back, newest first."""
    paid = account.payments.filter(status=Payment.Status.PAID, in_balance=True, amount__gt=0)
    return [payment for payment in paid.prefetch_related("refunds").order_by("-pk") if payment.left_to_refund > 0]


def _check_payment(debt: Debt, amount: Decimal, method: str) -> None:
    """More than is left to pay is likely a slip, or a payment that a colleague has just recorded."""
    most = debt.due
    if most and isinstance(debt, Order) and method != debt.method_code and debt.discount_lost is not None:
        most -= min(Decimal(0), debt.payment_adjustment)  # paid in another way, it has no discount
    if not 0 < amount <= most:
        problem = _("%(debt)s: %(due)s is left to pay. Record anything more on the client's account.")
        raise CannotRecord(problem % {"due": debt.money(most, Business.current()), "debt": debt.label})


def _check_refund(account: Account, amount: Decimal, refund_of: Payment | None) -> None:
    most = accounts.settle(account).refundable
    if refund_of:
        payment = next((one for one in refundable(account) if one == refund_of), None)
        if payment is None or amount < 0:
            raise CannotRecord(_("A refund is a negative amount, of a payment of this client's that has some left."))
        most = min(most, payment.left_to_refund)
    if amount > most:
        shown = money.show(most, account.currency, Business.current().locale)
        raise CannotRecord(_("At most %(most)s can be given back.") % {"most": shown})


def _store(payment: Payment, user: User | None) -> None:
    payment.status = Payment.Status.PAID
    payment.currency = payment.payer.currency
    payment.recorded_by = user.username if user else ""
    payment.save()
    accounts.settle(payment.payer)
    if payment.debt:
        payment.debt.refresh_from_db()
    if user:
        audit.record(user, payment, _("Created"))
    if payment.amount > 0:
        PaymentReceived(payment, confirmed_by_staff=True).announce()
    else:
        refunds.doubt_if_reported(payment)
