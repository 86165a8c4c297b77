"""Whether a customer said yes to a quote. Code decides this, never the model."""

from commerce.models import Quote
from commerce.orders import summaries
from conversations.context import TurnContext
from conversations.models import Message
from conversations.receiving import intents

Kind = Message.Kind


def given(ctx: TurnContext, quote: Quote) -> bool:
    """True for a tap on its Confirm or a plain typed yes, after it was sent and with nothing newer unread.

    The caller holds the conversation's lock, so nothing can arrive between this check and the order.
    """
    if _something_newer_is_unread(ctx, quote):
        return False
    answers = [message for message in ctx.pending if not _is_courtesy(message)]
    sent = _sent_messages(ctx, quote)
    offers = [message for message in sent if message.options]
    if not answers or not offers:
        return False
    # A "dale" typed after tapping Confirm adds nothing to the tap.
    last = next((message for message in reversed(answers) if not _is_typed_yes(message)), None)
    if last:
        return _tapped_confirm(last, quote) and _follows(last, offers[0])
    quoted_ids = {quoted.id for message in answers if (quoted := message.info.quote)}
    return (
        _follows(answers[0], offers[0])
        and quoted_ids <= {message.pk for message in sent}
        and not _asked_something_else(ctx, after=offers[-1], before=answers[0])
    )


def _something_newer_is_unread(ctx: TurnContext, quote: Quote) -> bool:
    """It might be "no, wait". Another yes, or thanks, changes nothing."""
    unread = ctx.conversation.messages.filter(pending=True, pk__gt=ctx.last_message_id)
    return not all(
        _is_courtesy(message) or _is_typed_yes(message) or _tapped_confirm(message, quote) for message in unread
    )


def _sent_messages(ctx: TurnContext, quote: Quote) -> list[Message]:
    """Those with the quote's summary that the customer may have seen, oldest first."""
    attempted = ctx.conversation.messages.filter(topic=quote.topic, attempted_at__isnull=False)
    return list(attempted.exclude(status__in=[*Message.NOT_SEEN, Message.Status.QUEUED]).order_by("pk"))


def _asked_something_else(ctx: TurnContext, *, after: Message, before: Message) -> bool:
    """A typed yes answers whatever was asked last."""
    ours = ctx.conversation.messages.filter(direction=Message.Direction.OUT, pk__gt=after.pk, pk__lt=before.pk)
    return any(message.options or intents.asks(message.text) for message in ours.exclude(status__in=Message.NOT_SEEN))


def _follows(answer: Message, offer: Message) -> bool:
    assert offer.attempted_at
    # A recovered message's time has whole seconds only.
    return answer.pk > offer.pk and answer.created_at >= offer.attempted_at.replace(microsecond=0)


def _tapped_confirm(message: Message, quote: Quote) -> bool:
    info = message.info
    chosen = (info.choice and info.choice.option_id) or info.tapped
    return chosen == summaries.confirm_id(quote) and not info.quotes_another_chat


def _is_typed_yes(message: Message) -> bool:
    return message.kind == Kind.TEXT and message.info.choice is None and intents.is_affirmative(message.text)


def _is_courtesy(message: Message) -> bool:
    return message.kind == Kind.REACTION or intents.of_message(message) == intents.Intent.THANKS
