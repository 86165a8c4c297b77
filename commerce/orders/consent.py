"""Whether a customer said yes to a quote. Code decides this, never the model."""

from commerce.models import Quote
from commerce.orders import quotes
from conversations.context import TurnContext
from conversations.models import Message
from conversations.receiving import intents
from conversations.receiving.inbound import intent_of

Kind = Message.Kind


def given(ctx: TurnContext, quote: Quote) -> bool:
    """The caller holds the conversation's lock, so nothing can arrive between this check and the order."""
    messages = ctx.conversation.messages
    unread = messages.filter(pending=True, pk__gt=ctx.last_message_id)
    if any(not _changes_nothing(message) and not _tapped_confirm(message, quote) for message in unread):
        return False
    said = [message for message in ctx.pending if not _changes_nothing(message) or _typed_yes(message)]
    sent = messages.filter(topic=quote.topic, attempted_at__isnull=False).exclude(
        status__in=[*Message.NOT_SEEN, "queued"]
    )
    offers = [offer for offer in sent.order_by("pk") if offer.options]
    if not said or not offers:
        return False
    while len(said) > 1 and _typed_yes(said[-1]) and any(_tapped_confirm(message, quote) for message in said):
        said.pop()
    if _tapped_confirm(said[-1], quote):
        return _follows(said[-1], offers[0])
    # A typed yes is about whatever was asked last, and about nothing if it comes with other words.
    asked_since = messages.filter(direction=Message.Direction.OUT, pk__gt=offers[-1].pk, pk__lt=said[0].pk)
    quoted = {message.details["quote"]["id"] for message in said if "quote" in message.details}
    return (
        all(map(_typed_yes, said))
        and _follows(said[0], offers[0])
        and quoted <= {message.pk for message in sent}
        and not any(m.options or intents.asks(m.text) for m in asked_since.exclude(status__in=Message.NOT_SEEN))
    )


def _follows(answer: Message, offer: Message) -> bool:
    # A recovered message's time has whole seconds only.
    assert offer.attempted_at
    return answer.pk > offer.pk and answer.created_at >= offer.attempted_at.replace(microsecond=0)


def _tapped_confirm(message: Message, quote: Quote) -> bool:
    chosen = message.details.get("choice", {}).get("id") or message.details.get("tapped")
    return chosen == quotes.confirm_id(quote) and not message.details.get("quotes_another_chat")


def _typed_yes(message: Message) -> bool:
    return message.kind == Kind.TEXT and "choice" not in message.details and intents.is_affirmative(message.text)


def _changes_nothing(message: Message) -> bool:
    return message.kind == Kind.REACTION or intent_of(message) == intents.Intent.THANKS or _typed_yes(message)
