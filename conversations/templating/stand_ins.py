"""Sends an approved template for a message that the 24-hour window keeps waiting."""

import dataclasses
from datetime import timedelta

from babel.dates import format_skeleton
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from conversations.channels import window
from conversations.models import Business, Conversation, Message, Template, Ticket
from conversations.models.details import Details, StandIn
from conversations.outbound import outbox, truth, writing_first
from conversations.templating import approved_templates
from conversations.workers import wakeups
from conversations.workers.chores import chore
from skills_app.tools import Topic

# Long enough for the quiet hours to end. A template that is approved next week must not bring out old news.
WORTH_SENDING_FOR = timedelta(hours=24)
BETWEEN_NUDGES = timedelta(hours=24)
FOR_HELD_TEXT = StandIn(Template.Purpose.ANSWER_WAITING, {})
NUDGE = Topic("answer_waiting")


@chore("send_stand_in_templates", every=timedelta(minutes=1))
def send_due() -> None:
    business = Business.current()
    if business.is_quiet() or not Template.objects.filter(status=Template.Status.APPROVED).exclude(purpose="").exists():
        return
    for pk, conversation_id in _waiting().order_by("pk").values_list("pk", "conversation"):
        with transaction.atomic():
            conversation = Conversation.lock(conversation_id)
            held = _waiting().filter(pk=pk).first()
            if held and _may_be_written_to(conversation, held):
                _send(conversation, held, business)


def failed(conversation: Conversation, message: Message) -> bool:
    """If it had taken a message's place, that message waits again, as if there were no template."""
    stand_in = message.info.stand_in
    if not (stand_in and stand_in.text):
        return False
    if not conversation.messages.filter(topic=message.topic, pk__gt=message.pk).exists():  # no newer news
        outbox.notify(
            conversation.pk, stand_in.text, topic=message.topic, author=message.author, fact=message.info.fact
        )
    return True


@truth.check_of(NUDGE)
def _has_text_behind_it(conversation: Conversation, _nudge: Message) -> bool:
    """Not if the text was withdrawn, or the customer has written and is getting it."""
    return not window.is_open(conversation) and conversation.messages.held_by_staff().exists()


def _waiting() -> QuerySet[Message]:
    recent = Message.objects.held().filter(created_at__gte=timezone.now() - WORTH_SENDING_FOR)
    return recent.filter(details__has_key="stand_in", kind=Message.Kind.TEXT)


def _may_be_written_to(conversation: Conversation, held: Message) -> bool:
    waits_for_a_person = held.author == Message.Author.BOT and conversation.state == Conversation.State.HUMAN
    is_refused = conversation.opted_out or conversation.client.blocked
    return not (window.is_open(conversation) or waits_for_a_person or is_refused)


def _send(conversation: Conversation, held: Message, business: Business) -> None:
    stand_in = held.info.stand_in
    assert stand_in
    template = approved_templates.for_purpose(stand_in.purpose, conversation.language, business.language)
    if template is None:
        return
    is_a_nudge = stand_in.purpose == FOR_HELD_TEXT.purpose
    values = {"1": _their_case(conversation, template, business)} if is_a_nudge else stand_in.variables
    try:
        made = approved_templates.message(template, values)
    except ValueError:  # too long, so it waits
        return
    if stand_in.says_it_all:
        replaced = dataclasses.replace(stand_in, text=held.text)
        held.details = made.details | Details(stand_in=replaced, fact=held.info.fact).stored()
        held.kind, held.text, held.status = made.kind, made.text, Message.Status.QUEUED
        held.options = []
        held.save()
        wakeups.conversations()
        return
    held.details = dataclasses.replace(held.info, stand_in=None).stored()
    held.save(update_fields=["details"])
    made.topic = NUDGE if is_a_nudge else held.topic
    if is_a_nudge and _was_nudged(conversation):
        return
    made.conversation, made.author = conversation, Message.Author.SYSTEM
    made.details |= Details(perishable=writing_first.perishable(business), fact=held.info.fact).stored()
    outbox.put(conversation, [made])


def _their_case(conversation: Conversation, template: Template, business: Business) -> str:
    """Names the question that staff have answered, in the template's language. WhatsApp takes a notice that names
    nothing of the customer's for marketing."""
    business = business.speaking(template.language.partition("_")[0])
    tickets = Ticket.objects.latest_open(conversation, most=2)
    if len(tickets) == 1:  # with more, nothing says which was answered
        return business.say("case_by_number", ref=tickets[0].ref)
    day = timezone.localdate(conversation.last_inbound_at, business.zone)
    return business.say("case_by_day", day=format_skeleton("MMMMd", day, locale=business.reply_language))


def _was_nudged(conversation: Conversation) -> bool:
    recent = conversation.messages.filter(topic=NUDGE, created_at__gte=timezone.now() - BETWEEN_NUDGES)
    return recent.exclude(status__in=Message.NOT_SEEN).exists()
