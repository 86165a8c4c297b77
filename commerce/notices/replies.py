"""Whether a fixed reply about a sale still holds after it has waited, as a draft or through an outage."""

from commerce.models import Payment, Quote
from commerce.notices import reminders
from commerce.orders import summaries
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
        return not fact or conversation.orders.live().filter(ref=int(ref), version=int(version)).exists()
    quote = conversation.quotes.get(ref=int(Topic(message.topic).ref))
    if message.info.perishable and not reminders.is_unanswered(quote, conversation):
        return False
    return quote.status == fact if fact else quote.is_current


@truth.check_of(topics.INSTRUCTIONS)
def _is_still_to_be_paid(_conversation: Conversation, message: Message) -> bool:
    """Its fact is the id of the payment whose link or amount it gives."""
    fact = message.info.fact
    return not fact or Payment.objects.filter(pk=int(fact), status=Payment.Status.PENDING).exists()
