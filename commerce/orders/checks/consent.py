"""Whether a customer said yes to a quote. Code decides which quote they can be answering, and reads a bare yes.

Any other answer is read by the checker. The agent never decides.
"""

import re
from collections.abc import Callable

from django.utils import timezone

from commerce import catalogue
from commerce.models import Quote
from commerce.orders.in_words import summaries
from common import number_words
from common.text import fold, sentences, words
from conversations import options
from conversations.context import TurnContext
from conversations.models import Conversation, Message
from conversations.turns.review import checker, facts
from conversations.wording import intents
from skills_app.notes import Note

Kind = Message.Kind
_READ_AS_A_YES = Note[int]("read_as_a_yes")  # the ref of the quote that the checker found them to accept
# These two are matched against one folded sentence of ours. An offer needs no question mark: "te puedo sumar hielo".
OFFERS_SOMETHING = re.compile(
    r"(?<!no )(?<!no te )\b(?:puedo|podemos|te recomiendo|te ofrezco|i can|we can|i recommend)\b(?!'t)"
)
ASKS_TO_CONFIRM = re.compile(
    r"\bconfirm\w+\W*$|\bconfirm\w* (?:el |tu |the |your )?(?:pedido|order|it)\W*$|esta (?:todo )?bien\W*$"
)


def may_need_reading(pending: list[Message]) -> bool:
    return any(_has_words(one) and not _is_a_bare_yes(one) and not _is_courtesy(one) for one in pending)


def have_it_read(ctx: TurnContext, quote: Quote) -> None:
    """Asks the checker, if all that `given` lacks is the meaning of their words. No lock may be held."""
    if _READ_AS_A_YES.read(ctx) == quote.ref or given(ctx, quote) or not _is_an_answer(ctx, quote, _has_words):
        return
    sent = _sent_messages(ctx.conversation, quote)
    chat = [*sent, *(message for message in ctx.earlier if message.pk > sent[-1].pk)]
    answer = "\n".join(message.said for message in ctx.pending if message.kind != Kind.REACTION)
    if checker.agrees(ctx, answer, chat=facts.lines_of(ctx, chat)):
        _READ_AS_A_YES.leave(ctx, quote.ref)


def given(ctx: TurnContext, quote: Quote) -> bool:
    """True for a tap on its own Confirm or a yes, after it was sent and with nothing newer unread.

    For an order, the caller holds the conversation's lock, so that nothing can arrive after this check.
    """
    return _is_an_answer(ctx, quote, _has_words if _READ_AS_A_YES.read(ctx) == quote.ref else _is_a_bare_yes)


def was_shown(conversation: Conversation, quote: Quote) -> bool:
    """Whether its summary has gone to the customer, down to its buttons."""
    return any(message.options for message in _sent_messages(conversation, quote))


def _is_an_answer(ctx: TurnContext, quote: Quote, says_yes: Callable[[Message], bool]) -> bool:
    """Whether their messages are a tap on its Confirm, or say yes where that can only mean this quote."""
    if _something_newer_is_unread(ctx, quote):
        return False
    answers = [message for message in ctx.pending if not _is_courtesy(message)]
    sent = _sent_messages(ctx.conversation, quote)
    offers = [message for message in sent if message.options]
    if not answers or not offers:
        return False
    # A "dale" typed after tapping Confirm adds nothing to the tap.
    last = next((message for message in reversed(answers) if not says_yes(message)), None)
    if last:
        if not (_chose_confirm(last, quote, offers) and _follows(last, offers[0])):
            return False
        return bool(last.info.tapped) or not _could_answer_something_else([last], quote, offers[-1])
    quoted_ids = {quoted.id for message in answers if (quoted := message.info.quote)}
    return (
        _follows(answers[0], offers[0])
        and (bool(quoted_ids) or not _asked_for_something_since(offers[-1], answers[0]))
        and quoted_ids <= {message.pk for message in sent}
        and not _could_answer_something_else(answers, quote, offers[-1])
    )


def _something_newer_is_unread(ctx: TurnContext, quote: Quote) -> bool:
    """It might be "no, wait". Another yes, or thanks, changes nothing."""
    unread = ctx.conversation.messages.filter(pending=True, pk__gt=ctx.last_message_id)
    confirm = summaries.confirm_id(quote)
    return not all(_is_courtesy(one) or _is_a_bare_yes(one) or one.info.tapped == confirm for one in unread)


def _sent_messages(conversation: Conversation, quote: Quote) -> list[Message]:
    """Those with the quote's summary that the customer may have seen, oldest first."""
    attempted = conversation.messages.filter(topic=quote.topic, attempted_at__isnull=False)
    return list(attempted.exclude(status__in=[*Message.NOT_SEEN, Message.Status.QUEUED]).order_by("pk"))


def _asked_for_something_since(offer: Message, answer: Message) -> bool:
    """Whether they wrote anything between the two that may have been a change, even one that no tool heard of."""
    between = offer.conversation.messages.inbound().filter(pk__gt=offer.pk, pk__lt=answer.pk)
    return not all(_is_courtesy(message) or _is_a_side_question(message) for message in between)


def _is_a_side_question(message: Message) -> bool:
    """A question with no number and no product in it, such as when we close, for which no tool was called."""
    has_a_number = any(word.isdigit() or word in number_words.VALUES for word in words(message.said))
    if has_a_number or not intents.is_a_question(message.said) or (message.turn and message.turn.calls):
        return False
    return not catalogue.named_in(message.said)


def _could_answer_something_else(answers: list[Message], quote: Quote, offer: Message) -> bool:
    """Whether we asked or offered anything else since the summary, or just above it."""
    thread = offer.conversation.messages.filter(pk__lt=answers[0].pk).exclude(status__in=Message.NOT_SEEN)
    ours = thread.filter(direction=Message.Direction.OUT).exclude(topic=options.COURTESY)
    since = offer.pk
    is_explicit = any("confirm" in fold(answer.said) or answer.info.quote for answer in answers)
    if not is_explicit:
        their_last = thread.inbound().filter(pk__lt=offer.pk).order_by("pk").last()
        since = their_last.pk if their_last else 0
    return any(_asks_something_else(message, quote) for message in ours.filter(pk__gt=since))


def _asks_something_else(message: Message, quote: Quote) -> bool:
    if message.topic == quote.topic:
        return _invites_a_yes(message.info.aside)
    return bool(message.options) or message.is_automatic or _invites_a_yes(message.text)


def _invites_a_yes(text: str) -> bool:
    said = [sentence for sentence in sentences(fold(text)) if not ASKS_TO_CONFIRM.search(sentence)]
    return any(intents.asks(sentence) or OFFERS_SOMETHING.search(sentence) for sentence in said)


def _follows(answer: Message, offer: Message) -> bool:
    """Returns whether they wrote the answer after the offer left.

    Ids give the order. The clock only rules out an answer that came while the offer was still in the outbox, or that
    was recovered later, and it is not asked if it has been set back since the offer left.
    """
    assert offer.attempted_at
    clock_was_set_back = answer.created_at <= timezone.now() < offer.attempted_at
    if clock_was_set_back and not answer.info.recovered:
        return answer.pk > offer.pk
    # A recovered message's time has whole seconds only.
    return answer.pk > offer.pk and answer.created_at >= offer.attempted_at.replace(microsecond=0)


def _chose_confirm(message: Message, quote: Quote, offers: list[Message]) -> bool:
    """The id alone proves nothing, because the model may give it to an option of its own."""
    choice = message.info.choice
    if choice is None or choice.option_id != summaries.confirm_id(quote):
        return False
    return choice.offer_id in {offer.pk for offer in offers}


def _is_a_bare_yes(message: Message) -> bool:
    return message.kind == Kind.TEXT and message.info.choice is None and intents.is_a_bare_yes(message.text)


def _has_words(message: Message) -> bool:
    """Typed or spoken. Choosing an option is not among them: it means what we made it mean."""
    is_theirs = message.kind == Kind.TEXT or bool(message.info.transcript)
    return is_theirs and message.info.choice is None and bool(message.said.strip())


def _is_courtesy(message: Message) -> bool:
    return message.kind == Kind.REACTION or intents.of_message(message) == intents.Intent.THANKS
