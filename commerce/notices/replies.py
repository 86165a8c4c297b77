"""Whether a fixed reply about a sale still holds after it has waited, as a draft or through an outage."""

from commerce.models import Order, OrderChange, Payment, Quote
from commerce.notices import reminders
from commerce.orders.in_words import summaries
from commerce.payments import topics
from conversations.models import Conversation, Message
from conversations.outbound import truth
from skills_app.tools import Topic


@truth.check_of(f"{Quote.TOPIC}:")
def _quote_stands(conversation: Conversation, message: Message) -> bool:
    """For a summary, its reminder, and what came of confirming it."""
    fact = message.info.fact
    if message.topic == summaries.CONFIRMATION:
        ref, _colon, version = fact.partition(":")
        return not fact or _is_as_confirmed(conversation.orders.live().filter(ref=int(ref)).first(), int(version))
    quote = conversation.quotes.get(ref=int(Topic(message.topic).ref))
    if message.info.perishable and not reminders.is_unanswered(quote, conversation):
        return False
    return quote.status == fact if fact else quote.is_current


def _is_as_confirmed(order: Order | None, version: int) -> bool:
    """A note that was added since changes nothing that a confirmation says."""
    if order is None or order.version == version:
        return order is not None
    since = order.changes.exclude(kind__in=OrderChange.LEAVE_THE_CONTENTS).order_by("-pk")[
        : abs(order.version - version)
    ]
    return all(change.kind == OrderChange.Kind.NOTED for change in since)


@truth.check_of(topics.INSTRUCTIONS)
def _is_still_to_be_paid(_conversation: Conversation, message: Message) -> bool:
    """Its fact is the id of the payment whose link or amount it gives."""
    fact = message.info.fact
    return not fact or Payment.objects.filter(pk=int(fact), status=Payment.Status.PENDING).exists()
