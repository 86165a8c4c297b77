"""An order is paid when its provider says so, or when staff confirm a transfer. Never on a customer's word."""

from datetime import timedelta

import structlog
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce import orders
from commerce.models import Order, Payment, Provider, Shop
from commerce.orders import quotes
from commerce.payments import providers
from commerce.payments.providers.base import Link, ProviderError, Report
from conversations.models import Business, Conversation, Message, Reason
from conversations.outbound import delivery, outbox
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from skills_app.tools import Topic
from skills_app.waiting import release_connection

Status = Payment.Status
POLLED_FOR = timedelta(days=10)
SHORTEST_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(hours=1)
PAYMENTS = Queue(Payment, "check_at")
log = structlog.get_logger()


def request(order: Order, business: Business) -> Payment:
    """The order's one open payment, with its link where the provider has links."""
    provider, quote = Shop.current().provider, order.quote
    payment, _created = order.payments.get_or_create(
        status=Status.PENDING, defaults={"provider": provider, "amount": quote.total, "currency": quote.currency}
    )
    if not payment.url:
        payment.provider = provider
        if order.conversation.sandbox:
            link = Link(url="" if provider == Provider.TRANSFER else f"https://pay.example/sandbox/{order.ref}")
        else:
            release_connection()
            link = providers.named(provider).create_link(payment, f"{business.name} {order}".strip())
        payment.external_id, payment.url = link.external_id, link.url
        payment.check_at = timezone.now() + timedelta(minutes=1) if link.external_id else None
        payment.save(update_fields=["provider", "external_id", "url", "check_at"])
    return payment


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
        _paid(conversation, order, Message.Author.SYSTEM)


@transaction.atomic
def _settle(payment: Payment, report: Report) -> bool:
    conversation = Conversation.lock(payment.order.conversation_id)
    order = Order.objects.get(pk=payment.order_id)
    matches = (report.reference, report.amount, report.currency) == (
        str(payment.reference),
        payment.amount,
        payment.currency,
    )
    status = Status.MISMATCH if report.status == Status.PAID and not matches else report.status
    unsettled = order.payments.filter(pk=payment.pk, status__in=[Status.PENDING, Status.EXPIRED])
    if not unsettled.update(status=status, check_at=None) or status == Status.EXPIRED:
        return False
    if status == Status.PAID and order.paid_at is None:
        return _paid(conversation, order, Message.Author.BOT)
    with translation.override(Business.current().language):
        problem = (
            _("Order %(order)s was paid twice: %(provider)s reports another %(got)s.")
            if matches
            else _(
                "%(provider)s reports %(got)s for order %(order)s, which does not match its reference or its %(due)s."
            )
        )
        got, due = f"{report.amount} {report.currency}", f"{payment.amount} {payment.currency}"
        tried = problem % {"order": order, "provider": payment.get_provider_display(), "got": got, "due": due}
    delivery.call_staff(conversation, Reason.COMMERCIAL_EXCEPTION, tried)
    return False


def _paid(conversation: Conversation, order: Order, author: str) -> bool:
    business = Business.current()
    order.paid_at = timezone.now()
    order.save(update_fields=["paid_at"])
    if order.status == Order.Status.CANCELLED:
        orders.flag_refund(conversation, order, business)
        return False
    text = business.say("payment_received", ref=order.ref, total=quotes.shown(order.quote, order.total, business))
    outbox.notify(conversation.pk, text, topic=Topic("paid", order.ref), author=author)
    return True
