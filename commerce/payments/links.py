"""Marks the links that must no longer be paid. settlement.py closes them at their provider."""

from django.utils import timezone

from commerce.models import Account, Payment, Provider
from commerce.payments import deposits
from conversations.workers import wakeups

POLLING_CHORE = "poll_payments"


def close_outdated(account: Account) -> None:
    for payment in account.payments.filter(status=Payment.Status.PENDING).select_related("order", "charge"):
        subject = payment.debt or account
        is_still_a_deposit = (
            payment.is_a_deposit and payment.order and deposits.is_allowed(payment.amount, payment.order)
        )
        if payment.method != subject.method_code or not (is_still_a_deposit or payment.amount == subject.due):
            close(payment)


def close(payment: Payment) -> None:
    row = Payment.objects.filter(pk=payment.pk)
    if payment.provider == Provider.TRANSFER:  # it only stands for bank details that were sent
        row.delete()
    else:
        row.update(status=Payment.Status.CLOSING, check_at=timezone.now())
        wakeups.chore(POLLING_CHORE)
