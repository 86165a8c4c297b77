"""Money that was given back at the provider, which only its own record tells us of."""

from decimal import Decimal

from commerce.events import PaymentRefunded
from commerce.models import Payment
from commerce.payments import accounts


def follow(payment: Payment, refunded: Decimal) -> None:
    """Records whatever of `refunded`, the provider's total so far, is new. The caller holds the conversation's lock."""
    new = min(refunded, payment.amount) - payment.refunded
    if new <= 0 or not payment.in_balance:
        return
    payment.refunded += new
    payment.save(update_fields=["refunded"])
    # Staff may have been quicker to record it by hand. Theirs then becomes this one, or it would count twice.
    by_hand = payment.account.payments.filter(
        provider=Payment.BY_STAFF, status=Payment.Status.PAID, amount=-new, created_at__gte=payment.created_at
    ).first()
    refund = by_hand or Payment(account=payment.account, amount=-new, currency=payment.currency)
    refund.order = payment.order
    refund.provider = payment.provider
    refund.external_id = payment.external_id
    refund.status = Payment.Status.PAID
    refund.save()
    assert refund.order
    accounts.settle_order(refund.order)
    if not by_hand:
        PaymentRefunded(refund).announce()
