"""Reminders of an unconfirmed quote and of an unpaid order. Both are off until the owner sets them."""

import contextlib
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.models import Account, Order, PaymentMethod, Quote, Shop
from commerce.orders import quotes, summaries
from commerce.payments import topics
from common.events import receives
from conversations.clients import consents
from conversations.events import NoticeLeaving
from conversations.models import Business, Conversation, Message, Template
from conversations.models.details import Details
from conversations.outbound import outbox, window, writing_first
from conversations.templating import approved_templates
from conversations.workers.chores import chore
from skills_app import guides

WINDOW_MARGIN = timedelta(minutes=10)  # so that it cannot close while the reminder is in the outbox
SILENT_FOR = timedelta(minutes=30)  # so that a scheduled one does not cut into anything
# After this, a step of the schedule is passed over. So switching it on does not chase every old order at once.
STEP_LASTS = timedelta(days=3)
BETWEEN_REMINDERS = timedelta(hours=20)


class CannotRemind(Exception):
    """Its message tells staff why."""


@chore("send_reminders", every=timedelta(minutes=2))
def send_due() -> None:
    shop, business = Shop.current(), Business.current()
    if business.paused or business.is_quiet():
        return
    if shop.quote_reminder_hours:
        for quote in _unanswered_quotes(shop.quote_reminder_hours):
            _remind_of_quote(quote, business)
    for order in _orders_due(shop.payment_reminder_days):
        with contextlib.suppress(CannotRemind):
            remind_to_pay(order, scheduled=True)


@transaction.atomic
def remind_to_pay(order: Order, *, scheduled: bool = False) -> None:
    """In the chat while the window is open, and otherwise as a template. Raises CannotRemind."""
    conversation = Conversation.lock(order.conversation_id)
    order.refresh_from_db()
    business = Business.current().speaking(conversation.language)
    problem = _reason_not_to(order, conversation, scheduled=scheduled) or writing_first.obstacle(conversation, business)
    if problem:
        raise CannotRemind(problem)
    due = order.money(order.due, business)
    details = Details(perishable=writing_first.perishable(business, fact=str(order.due)))
    if _window_stays_open(conversation):
        can_pay_here = not order.must_be_paid_in_person and "payments" in guides.active()
        outbox.notify(
            conversation.pk,
            business.say("payment_reminder", ref=order.ref, due=due),
            topic=topics.reminder(order),
            author=Message.Author.BOT,
            offered=[summaries.pay_button(order, business)] if can_pay_here else [],
            details=details,
        )
    else:
        message = _as_a_template({"1": str(order.ref), "2": due}, business)
        message.conversation, message.author, message.topic = conversation, Message.Author.BOT, topics.reminder(order)
        message.details |= details.stored()
        outbox.put(conversation, [message])
    order.reminded_at = timezone.now()
    order.save(update_fields=["reminded_at"])


@receives(NoticeLeaving)
def drop_reminder_whose_reason_has_gone(event: NoticeLeaving) -> None:
    conversation, topic = event.conversation, event.topic
    if topic.kind == topics.REMINDER:
        order = conversation.orders.get(ref=int(topic.ref))
        perishable = event.message.info.perishable
        if perishable and str(order.due) != perishable.fact:
            event.withdraw()
    elif topic.kind == Quote.TOPIC:
        quote = quotes.current(conversation)
        if not (quote and quote.topic == topic and _is_unanswered(quote, conversation)):
            event.withdraw()


def _unanswered_quotes(hours: int) -> QuerySet[Quote]:
    now = timezone.now()
    return Quote.objects.filter(
        status=Quote.Status.OPEN,
        reminded=False,
        amends=None,
        created_at__range=(now - window.LENGTH, now - timedelta(hours=hours)),
        expires_at__gt=now + SILENT_FOR,
        conversation__sandbox=False,
    )


@transaction.atomic
def _remind_of_quote(quote: Quote, business: Business) -> None:
    conversation = Conversation.lock(quote.conversation_id)
    quote.refresh_from_db()
    was_seen = conversation.messages.filter(topic=quote.topic).exclude(status__in=Message.NOT_SEEN).exists()
    is_wanted = quote.is_current and not quote.reminded and was_seen and _is_unanswered(quote, conversation)
    if not is_wanted or not _window_stays_open(conversation) or writing_first.obstacle(conversation, business):
        return
    staged = summaries.reminder(quote, business.speaking(conversation.language))
    details = Details(perishable=writing_first.perishable(business))
    author = Message.Author.BOT
    outbox.notify(
        conversation.pk, staged.text, topic=staged.topic, author=author, offered=staged.options, details=details
    )
    quote.reminded = True
    quote.save(update_fields=["reminded"])


def _is_unanswered(quote: Quote, conversation: Conversation) -> bool:
    """Whatever they wrote after it may have been a no, and nothing records that."""
    return conversation.last_inbound_at is not None and conversation.last_inbound_at <= quote.created_at


def _orders_due(schedule: str) -> QuerySet[Order]:
    """Oldest first. One that is paid on delivery is not owed before then."""
    now = timezone.now()
    at_a_step = Q(pk__in=[])
    for days in schedule.replace(",", " ").split():
        age = timedelta(days=int(days))
        not_yet_reminded = Q(reminded_at=None) | Q(reminded_at__lt=F("created_at") + age)
        at_a_step |= Q(created_at__range=(now - age - STEP_LASTS, now - age)) & not_yet_reminded
    not_yet_owed = Q(payment_timing=PaymentMethod.Timing.ON_DELIVERY) & ~Q(status=Order.Status.DELIVERED)
    return Order.objects.payable().filter(at_a_step, conversation__sandbox=False).exclude(not_yet_owed).order_by("ref")


def _reason_not_to(order: Order, conversation: Conversation, *, scheduled: bool) -> str:
    if not order.due:
        return _("Nothing is left to pay on it.")
    if Account.of(conversation.client_id, order.currency).refunds_in_doubt().exists():
        return _("A refund on their account may be counted twice. Settle that first.")
    if not conversation.last_inbound_at and not consents.in_force().filter(client=conversation.client_id).exists():
        return _("They have never written, nor agreed to be written to.")
    if not conversation.address:
        return _("They have no phone.")
    # By the schedule, somebody with several unpaid orders hears of one a day. Staff may choose to send more.
    reminded = conversation.orders.filter(reminded_at__gte=timezone.now() - BETWEEN_REMINDERS)
    if (reminded if scheduled else reminded.filter(pk=order.pk)).exists():
        return _("They were reminded less than a day ago.")
    if scheduled and timezone.now() - conversation.last_message_at < SILENT_FOR:
        return _("They are in the middle of a chat.")
    return ""


def _window_stays_open(conversation: Conversation) -> bool:
    return window.is_open(conversation, now=timezone.now() + WINDOW_MARGIN)


def _as_a_template(values: dict[str, str], business: Business) -> Message:
    purpose = Template.Purpose.PAYMENT_REMINDER
    template = approved_templates.for_purpose(purpose, business.reply_language, business.language)
    if template is None:
        raise CannotRemind(_("They have not written for 24 hours, and no template for payment reminders is approved."))
    try:
        return approved_templates.message(template, values)
    except ValueError as problem:
        raise CannotRemind(str(problem)) from problem
