"""Payments through a provider. One is made when the provider's own record says so, never on a customer's word."""

from datetime import timedelta
from decimal import Decimal

import structlog
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce.events import PaymentReceived
from commerce.models import Account, Debt, Payment, Provider, Shop
from commerce.payments import accounts, links, providers, refunds
from commerce.payments.providers.base import Link, PaymentReport, ProviderError, Refused
from conversations import transitions
from conversations.models import Business, Conversation, Reason
from conversations.monitoring import alerts
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from skills_app.waiting import release_connection

Status = Payment.Status
LINK_LASTS = timedelta(hours=23)  # both providers end one after a day, so an older one is not sent again
POLLED_FOR = timedelta(days=10)
SHORTEST_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(hours=1)
# A refund's webhook counts at any time. In case that is lost, a paid one is also asked about for a while.
REFUNDS_POLLED_FOR = timedelta(days=30)
PAUSE_ONCE_PAID = timedelta(days=1)
# Money may still arrive for these: a voucher is paid days after its link has ended.
UNSETTLED = (Status.PENDING, Status.CLOSING, Status.CLOSED, Status.EXPIRED)
PAYMENTS = Queue(Payment, "check_at", longest_pause=PAUSE_ONCE_PAID)
log = structlog.get_logger()


def request(subject: Debt | Account, business: Business, *, deposit: Decimal | None = None) -> Payment:
    """The one open payment for what is left to pay of it, or for that deposit. It has a link if the provider does.

    Raises ProviderError, also if the amount changed while the link was being made: asking again then works.
    """
    provider = Shop.current().provider
    with transaction.atomic():
        conversation = accounts.lock_chat_of(subject)
        subject.refresh_from_db()
        amount = deposit or subject.due
        if not 0 < amount <= subject.due:
            raise ProviderError("that much is not due")
        its_open_one = subject.payments.filter(status=Status.PENDING)
        if isinstance(subject, Account):
            its_open_one = its_open_one.filter(order=None, charge=None)
        has_ended = Q(created_at__lt=timezone.now() - LINK_LASTS) & ~Q(url="")
        for outdated in its_open_one.filter(has_ended | ~Q(amount=amount)):
            links.close(outdated)
        asked = {"amount": amount, "currency": subject.currency, "method": subject.method_code}
        payment = its_open_one.first() or subject.payments.create(
            provider=provider, is_a_deposit=bool(deposit), **asked
        )
        if payment.url:
            return payment
        payment.provider = provider
        payment.save(update_fields=["provider"])
    try:
        link = _link_for(payment, conversation, business)
    except Refused:
        Payment.objects.filter(pk=payment.pk, external_id="").delete()  # nothing was asked of the customer
        raise
    if not _store_link(payment, link):
        raise ProviderError("the amount changed")
    return payment


def can_be_paid_whole(account: Account) -> bool:
    """Not while the balance is in doubt, or has an order whose discount is for paying in person."""
    if not account.due or account.refunds_in_doubt().exists():
        return False
    return not any(order.must_be_paid_in_person for order in accounts.orders_of(account).payable())


@transaction.atomic
def _store_link(payment: Payment, link: Link) -> bool:
    """Whether it is still wanted. If not, it is closed like any other."""
    accounts.lock_chat_of(payment.subject)
    payment.external_id = link.external_id
    payment.url = link.url
    payment.check_at = timezone.now() + SHORTEST_PAUSE if link.external_id else None
    row = Payment.objects.filter(pk=payment.pk)
    row.update(external_id=payment.external_id, url=payment.url, check_at=payment.check_at)
    still_wanted = row.filter(status=Status.PENDING).exists()
    if not still_wanted:
        links.close(payment)
    return still_wanted


def _link_for(payment: Payment, conversation: Conversation, business: Business) -> Link:
    if conversation.sandbox:
        made_up = f"https://pay.example/sandbox/{payment.subject.key}"
        return Link(url="" if payment.provider == Provider.TRANSFER else made_up)
    release_connection()
    return providers.named(payment.provider).create_link(payment, f"{business.name} {payment.debt or ''}".strip())


def outlive(conversation: Conversation) -> None:
    """Its client is being erased. A link that may yet be paid is closed, and stays on record with nothing of theirs."""
    theirs = Payment.objects.filter(account__client=conversation.client_id)
    for payment in theirs.filter(status__in=UNSETTLED).exclude(external_id=""):
        if payment.status == Status.PENDING:
            links.close(payment)
        with translation.override(Business.current().language):
            note = _("%(debt)s, of a client who was erased") % {"debt": payment.subject.label}
        Payment.objects.filter(pk=payment.pk).update(account=None, order=None, charge=None, url="", note=note)


@transaction.atomic
def notified(provider: str, external_id: str) -> None:
    """A verified webhook only says where to look."""
    if not external_id:
        return
    followed = Payment.objects.filter(provider=provider, status__in=[*UNSETTLED, Status.PAID], amount__gt=0)
    # Mercado Pago may notify in lower case an id that it gave in capitals.
    is_named = Q(external_id__in=[external_id, external_id.upper()]) | Q(external_charge_id=external_id)
    if followed.filter(is_named).update(check_at=timezone.now()):
        poll_pending.run_soon()


@chore(links.POLLING_CHORE, every=timedelta(minutes=1))
def poll_pending() -> None:
    while claimed := PAYMENTS.claim(Payment.objects.order_by("check_at"), hold=SHORTEST_PAUSE):
        payment = claimed[0]
        PAYMENTS.postpone(payment, _pause_before_next_check(payment))
        if payment.status == Status.CLOSING:
            _close(payment)
        else:
            refresh(payment)


def _close(payment: Payment) -> None:
    """It stays `closing`, and is tried again, until the provider's record shows that it ended or was paid first."""
    if not payment.external_id:
        unmade = Payment.objects.filter(pk=payment.pk, status=Status.CLOSING, external_id="")
        unmade.update(status=Status.CLOSED, check_at=None)
        return
    release_connection()
    try:
        providers.named(payment.provider).close(payment)
    except ProviderError as error:  # also the answer for one that has already ended
        log.warning("payment_link_not_closed", payment=payment.pk, error=str(error))
    refresh(payment)


def _pause_before_next_check(payment: Payment) -> timedelta | None:
    """The older a link is, the less often it is asked about, until it is given up on."""
    age = timezone.now() - payment.created_at
    if payment.status == Status.PAID:
        return PAUSE_ONCE_PAID if age < REFUNDS_POLLED_FOR else None
    if age >= POLLED_FOR:
        return None
    return max(SHORTEST_PAUSE, min(age / 10, LONGEST_PAUSE))


def refresh(payment: Payment) -> bool:
    """Asks the provider. True if this is what found it paid, and so thanked the customer."""
    if not payment.external_id:
        return False
    release_connection()
    try:
        report = providers.named(payment.provider).fetch(payment)
    except ProviderError as error:
        log.warning("payment_not_fetched", payment=payment.pk, error=str(error))
        return False
    if report.status == Status.PENDING:
        return False
    if payment.account is None:
        _settle_for_erased_client(payment, report)
        return False
    return _settle(payment, report)


@transaction.atomic
def _settle(payment: Payment, report: PaymentReport) -> bool:
    """Records that a payment was made, was refunded or has ended. True if the customer was thanked for it."""
    conversation = accounts.lock_chat_of(payment.subject)
    payment.refresh_from_db()
    if payment.status == Status.PAID:
        refunds.follow(payment, report)
        if report.is_in_dispute:  # that may take months, and its last webhook may be lost
            Payment.objects.filter(pk=payment.pk).update(check_at=timezone.now() + PAUSE_ONCE_PAID)
    if payment.status not in UNSETTLED:
        return False
    subject = payment.subject
    subject.refresh_from_db()
    was_paid = subject.is_paid
    payment.status = _status_after(report, payment)
    payment.external_charge_id = report.charge_id
    payment.check_at = timezone.now() + PAUSE_ONCE_PAID if payment.status == Status.PAID else None
    payment.save(update_fields=["status", "external_charge_id", "check_at"])
    if payment.status == Status.PAID and (report.refunded or report.lost_in_disputes):  # both since we last asked
        refunds.follow(payment, report)
        return False
    if payment.status == Status.PAID:
        accounts.settle(payment.payer)
        subject.refresh_from_db()
    elif payment.status != Status.MISMATCH:
        return False

    if payment.status == Status.MISMATCH or was_paid:
        tried = _describe_unexpected(report, payment)
        transitions.request_handoff(conversation, Reason.PAYMENT_TO_CHECK, tried)
    elif subject.is_void:
        accounts.flag_refund(conversation, subject, Business.current())
    else:
        PaymentReceived(payment, confirmed_by_staff=False).announce()
        return True
    return False


@transaction.atomic
def _settle_for_erased_client(payment: Payment, report: PaymentReport) -> None:
    """There is nothing left to pay and nobody to write to, so staff are alerted of any money."""
    status = _status_after(report, payment)
    is_news = Payment.objects.filter(pk=payment.pk, status__in=UNSETTLED).update(status=status, check_at=None)
    if not is_news or report.status != Status.PAID:
        return
    business = Business.current()
    with translation.override(business.language):
        title = _("%(provider)s received %(total)s from a client who was erased")
        alerts.store(
            key=f"erased-payer:{payment.pk}",
            title=title % {"provider": payment.get_provider_display(), "total": payment.shown(business)},
            body=_("It may need a refund. Look for it there as %(id)s.") % {"id": payment.external_id},
            link=reverse("admin:commerce_payment_change", args=[payment.pk]),
        )


def _status_after(report: PaymentReport, payment: Payment) -> str:
    if report.status == Status.PAID:
        return Status.PAID if _matches(report, payment) else Status.MISMATCH
    return Status.CLOSED if payment.status in (Status.CLOSING, Status.CLOSED) else Status.EXPIRED


def _matches(report: PaymentReport, payment: Payment) -> bool:
    return (
        report.reference == str(payment.reference)
        and report.amount == payment.amount
        and report.currency == payment.currency
    )


def _describe_unexpected(report: PaymentReport, payment: Payment) -> str:
    with translation.override(Business.current().language):
        facts = {
            "debt": payment.subject.label,
            "provider": payment.get_provider_display(),
            "got": f"{report.amount} {report.currency}",
            "due": f"{payment.amount} {payment.currency}",
        }
        if _matches(report, payment):
            return _("%(debt)s: it was paid twice. %(provider)s reports another %(got)s.") % facts
        return _("%(debt)s: %(provider)s reports %(got)s, which does not match its reference or its %(due)s.") % facts
