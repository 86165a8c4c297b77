"""The one-tap rating after a resolved handoff or a delivered order."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.events import OrderMoved
from commerce.models import Order
from commerce.orders import quotes
from common.events import receives
from conversations import options, transitions
from conversations.channels import window
from conversations.events import TicketClosed
from conversations.models import Business, Conversation, Message, Reason, Ticket
from conversations.outbound import outbox
from conversations.workers.chores import chore
from escalations.events import EscalationResolved, RatingGiven
from escalations.models import Escalation, Rating
from skills_app.tools import Topic

TOOL = "rate_service"
QUIET_FOR = timedelta(minutes=2)  # so that the question does not cut into anything
BETWEEN_QUESTIONS = timedelta(hours=24)
WORTH_ASKING_FOR = timedelta(hours=24)


@receives(EscalationResolved)
def after_a_handoff(event: EscalationResolved) -> None:
    after_a_closed_ticket(event.escalation.ticket_id)


@receives(TicketClosed)
def after_unfinished_work(event: TicketClosed) -> None:
    after_a_closed_ticket(event.ticket.pk)


@receives(OrderMoved)
def after_a_delivery(event: OrderMoved) -> None:
    order = event.order
    if order.status == Order.Status.DELIVERED and Business.current().ask_for_ratings:
        Rating.objects.get_or_create(order=order, defaults={"conversation_id": order.conversation_id})


@chore("ask_for_ratings", every=timedelta(seconds=30))
def ask() -> None:
    for rating in Rating.objects.filter(asked_at=None).order_by("created_at"):
        with transaction.atomic():
            conversation = Conversation.lock_for(rating)
            if not Rating.objects.filter(pk=rating.pk, asked_at=None).exists():
                continue
            if not _may_be_asked(rating, conversation):
                rating.delete()
            elif _is_quiet(conversation):
                _put_the_question(rating, conversation)


def record(conversation: Conversation, rating: Rating, score: str) -> None:
    """The last tap counts. A bad one calls a person, once. The caller holds the lock."""
    if rating.score == score:
        return
    rating.score = score
    rating.given_at = timezone.now()
    rating.save(update_fields=["score", "given_at"])
    if score == Rating.Score.BAD:
        about = rating.order or rating.ticket
        tried = _("The customer rated the service as bad (%(about)s).") % {"about": about or "—"}
        transitions.request_handoff(conversation, Reason.ANGRY_CUSTOMER, tried)
    RatingGiven(rating).announce()


def after_a_closed_ticket(ticket_id: int) -> None:
    """Only if a person did answer them."""
    escalation = _answered_and_closed(ticket_id)
    if escalation and Business.current().ask_for_ratings:
        Rating.objects.get_or_create(ticket_id=ticket_id, defaults={"conversation_id": escalation.conversation_id})


def _answered_and_closed(ticket_id: int) -> Escalation | None:
    finished = Escalation.objects.filter(ticket=ticket_id, ticket__status=Ticket.Status.CLOSED)
    return finished.exclude(first_reply_at=None).first()


def _may_be_asked(rating: Rating, conversation: Conversation) -> bool:
    now = timezone.now()
    return (
        Business.current().ask_for_ratings
        and (rating.ticket_id is None or _answered_and_closed(rating.ticket_id) is not None)
        and now - rating.created_at < WORTH_ASKING_FOR
        and window.stays_open(conversation)
        and not conversation.opted_out
        and not conversation.client.blocked
        and not conversation.ratings.filter(asked_at__gte=now - BETWEEN_QUESTIONS).exists()
    )


def _is_quiet(conversation: Conversation) -> bool:
    """With a quote open, a typed yes must not have a second question to answer."""
    is_busy = conversation.state != Conversation.State.BOT or conversation.waiting_since or conversation.ready_at
    has_settled = timezone.now() - conversation.last_message_at >= QUIET_FOR
    return has_settled and not is_busy and quotes.current(conversation) is None


def _put_the_question(rating: Rating, conversation: Conversation) -> None:
    business = Business.current().speaking(conversation.language)
    offered = [
        options.call(f"rate:{rating.pk}:{score}", business.say(f"rating_{score}"), TOOL, rating=rating.pk, score=score)
        for score in Rating.Score.values
    ]
    text = business.say("rating_order", ref=rating.order_id) if rating.order_id else business.say("rating_handoff")
    outbox.notify(conversation.pk, text, topic=Topic("rating"), author=Message.Author.BOT, offered=offered)
    rating.asked_at = timezone.now()
    rating.save(update_fields=["asked_at"])
