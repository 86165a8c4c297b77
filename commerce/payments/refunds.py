"""Money that went back at the provider, and refunds that staff recorded which may be that same money."""

from datetime import timedelta
from decimal import Decimal

from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce.events import PaymentRefunded
from commerce.models import Payment
from commerce.payments import accounts
from commerce.payments.providers.base import PaymentReport
from conversations import transitions
from conversations.models import Business, Reason

RECORDED_BY_HAND_WITHIN = timedelta(days=7)  # of a provider's refund, by staff who had not noticed that one


def follow(payment: Payment, report: PaymentReport) -> None:
    """Records whatever is new in the provider's totals of refunds and lost disputes. The caller holds the lock."""
    if not payment.in_balance:
        return
    if (refunded := min(report.refunded - payment.refunded, _still_with_us(payment))) > 0:
        payment.refunded += refunded
        _record(payment, refunded, is_a_dispute=False)
    if (lost := min(report.lost_in_disputes - payment.lost_in_disputes, _still_with_us(payment))) > 0:
        payment.lost_in_disputes += lost
        _record(payment, lost, is_a_dispute=True)


def doubt_if_reported(by_hand: Payment) -> None:
    """For a refund that staff have just recorded, if a provider lately reported one that it may repeat."""
    reported = by_hand.payer.payments.exclude(external_id="").filter(
        amount__lt=0, created_at__gte=timezone.now() - RECORDED_BY_HAND_WITHIN
    )
    if by_hand.refund_of:
        reported = reported.filter(refund_of=by_hand.refund_of)
    if latest := reported.order_by("pk").last():
        _ask_staff([by_hand], latest)


def _still_with_us(payment: Payment) -> Decimal:
    return payment.amount - payment.refunded - payment.lost_in_disputes


def _record(payment: Payment, amount: Decimal, *, is_a_dispute: bool) -> None:
    payment.save(update_fields=["refunded", "lost_in_disputes"])
    refund = payment.refunds.create(
        account=payment.account,
        order=payment.order,
        charge=payment.charge,
        provider=payment.provider,
        external_id=payment.external_id,
        status=Payment.Status.PAID,
        amount=-amount,
        currency=payment.currency,
        is_a_dispute=is_a_dispute,
    )
    by_hand = payment.payer.payments.filter(
        Q(refund_of=payment) | Q(refund_of=None, created_at__gte=payment.created_at),
        provider=Payment.BY_STAFF,
        status=Payment.Status.PAID,
        amount__lt=0,
    )
    _ask_staff(list(by_hand), refund)
    accounts.settle(refund.payer)
    refund.subject.refresh_from_db()
    PaymentRefunded(refund).announce()


def _ask_staff(by_hand: list[Payment], reported: Payment) -> None:
    """Only they can know whether it is the same money. Until they say, both count and the balance is not told."""
    if not by_hand:
        return
    for refund in by_hand:
        refund.in_doubt = True
        refund.save(update_fields=["in_doubt"])
    business = Business.current()
    with translation.override(business.language):
        question = _(
            "%(debt)s: %(provider)s gave back %(total)s, and a refund was also recorded by hand: "
            "%(recorded)s. Say on the client's account whether they are the same money."
        ) % {
            "debt": reported.subject.label,
            "provider": reported.get_provider_display(),
            "total": reported.shown(business),
            "recorded": ", ".join(refund.shown(business) for refund in by_hand),
        }
    transitions.request_handoff(accounts.lock_chat_of(reported.subject), Reason.PAYMENT_TO_CHECK, question)
