"""An order is paid when its provider says so, or when staff confirm a transfer. Never on a customer's word."""

from datetime import timedelta

import structlog
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce import orders
from commerce.events import OrderPaid
from commerce.models import Order, Payment, Provider, Shop
from commerce.payments import providers
from commerce.payments.providers.base import Link, ProviderError, Report
from conversations import transitions
from conversations.models import Business, Conversation, Reason
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from skills_app.waiting import release_connection

Status = Payment.Status
POLLED_FOR = timedelta(days=10)
SHORTEST_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(hours=1)
PAYMENTS = Queue(Payment, "check_at")
log = structlog.get_logger()


def request(order: Order, business: Business) -> Payment:
    """The order's one open payment, with its link where the provider has links."""
    provider = Shop.current().provider
    payment, _created = order.payments.get_or_create(
        status=Status.PENDING, defaults={"provider": provider, "amount": order.total, "currency": order.quote.currency}
    )
    if not payment.url:
        payment.provider = provider
        link = _link_for(payment, order, business)
        payment.external_id = link.external_id
        payment.url = link.url
        payment.check_at = timezone.now() + SHORTEST_PAUSE if link.external_id else None
        payment.save(update_fields=["provider", "external_id", "url", "check_at"])
    return payment


def _link_for(payment: Payment, order: Order, business: Business) -> Link:
    if order.conversation.sandbox:
        return Link(url="" if payment.provider == Provider.TRANSFER else f"https://pay.example/sandbox/{order.ref}")
    release_connection()
    return providers.named(payment.provider).create_link(payment, f"{business.name} {order}".strip())


@transaction.atomic
def notified(provider: str, external_id: str) -> None:
    """A verified webhook only says where to look."""
    if not external_id:
        return
    unsettled = Payment.objects.filter(provider=provider, status__in=[Status.PENDING, Status.EXPIRED])
    # Mercado Pago may notify in lower case an id that it gave in capitals.
    if unsettled.filter(external_id__in=[external_id, external_id.upper()]).update(check_at=timezone.now()):
        poll_pending.run_soon()


@chore("poll_payments", every=timedelta(minutes=1))
def poll_pending() -> None:
    while claimed := PAYMENTS.claim(Payment.objects.order_by("check_at"), hold=SHORTEST_PAUSE):
        payment = claimed[0]
        PAYMENTS.postpone(payment, _pause_before_next_check(payment))
        refresh(payment)


def _pause_before_next_check(payment: Payment) -> timedelta | None:
    """The older a link is, the less often it is asked about, until it is given up on."""
    age = timezone.now() - payment.created_at
    if age >= POLLED_FOR:
        return None
    return max(SHORTEST_PAUSE, min(age / 10, LONGEST_PAUSE))


def refresh(payment: Payment) -> bool:
    """Asks the provider. True if this is what found the order paid, and so thanked the customer."""
    if not payment.external_id:
        return False
    release_connection()
    try:
        report = providers.named(payment.provider).fetch(payment)
    except ProviderError as error:
        log.warning("payment_not_fetched", payment=payment.pk, error=str(error))
        return False
    return report.status != Status.PENDING and _settle(payment, report)


@transaction.atomic
def confirm_transfer(order: Order) -> None:
    """Staff saw the money. An open link stays watched, in case it is paid as well."""
    conversation = Conversation.lock(order.conversation_id)
    order.refresh_from_db()
    if order.paid_at is None:
        order.payments.filter(status=Status.PENDING, external_id="").delete()
        order.payments.create(
            provider=Provider.TRANSFER, status=Status.PAID, amount=order.total, currency=order.quote.currency
        )
        _mark_paid(conversation, order, confirmed_by_staff=True)


@transaction.atomic
def _settle(payment: Payment, report: Report) -> bool:
    """Records that a payment was made or has expired. True if that paid for a live order."""
    conversation = Conversation.lock(payment.order.conversation_id)
    order = Order.objects.get(pk=payment.order_id)
    status = Status.MISMATCH if report.status == Status.PAID and not _matches(report, payment) else report.status
    unsettled = order.payments.filter(pk=payment.pk, status__in=[Status.PENDING, Status.EXPIRED])
    is_news = unsettled.update(status=status, check_at=None)
    if not is_news or status == Status.EXPIRED:
        return False
    if status == Status.PAID and order.paid_at is None:
        _mark_paid(conversation, order, confirmed_by_staff=False)
        return order.status != Order.Status.CANCELLED
    transitions.request_handoff(conversation, Reason.COMMERCIAL_EXCEPTION, _describe_unexpected(report, payment, order))
    return False


def _matches(report: Report, payment: Payment) -> bool:
    return (
        report.reference == str(payment.reference)
        and report.amount == payment.amount
        and report.currency == payment.currency
    )


def _describe_unexpected(report: Report, payment: Payment, order: Order) -> str:
    facts = {
        "order": order,
        "provider": payment.get_provider_display(),
        "got": f"{report.amount} {report.currency}",
        "due": f"{payment.amount} {payment.currency}",
    }
    with translation.override(Business.current().language):
        if _matches(report, payment):
            return _("Order %(order)s was paid twice: %(provider)s reports another %(got)s.") % facts
        return (
            _("%(provider)s reports %(got)s for order %(order)s, which does not match its reference or its %(due)s.")
            % facts
        )


def _mark_paid(conversation: Conversation, order: Order, *, confirmed_by_staff: bool) -> None:
    order.paid_at = timezone.now()
    order.save(update_fields=["paid_at"])
    if order.status == Order.Status.CANCELLED:
        orders.flag_refund(conversation, order, Business.current())
    OrderPaid(order, confirmed_by_staff).announce()
