"""What a customer has written and has had no answer to."""

from conversations.models import Conversation, Message
from conversations.wording import intents
from skills_app import registry

MOST_READ = 80
Author = Message.Author


def messages(conversation: Conversation) -> list[Message]:
    """Theirs since our last answer, oldest first, without the taps that were carried out while staff had the chat."""
    found: list[Message] = []
    cut_short: set[int | None] = set()  # turns whose reply did not leave whole
    for message in conversation.messages.order_by("-pk")[:MOST_READ]:
        if message.inbound:
            if not _is_a_tap_that_needs_nobody(message):
                found.insert(0, message)
        elif message.status in Message.NOT_SEEN:
            if message.turn_id and not message.info.retried:
                cut_short.add(message.turn_id)
        elif _is_an_answer(message) and message.turn_id not in cut_short:
            break
    return found


def needs_a_reply(conversation: Conversation) -> bool:
    return intents.needs_a_reply(messages(conversation))


def was_for_the_model(message: Message) -> bool:
    """Of a turn's messages, these are the ones that the router did not answer by itself."""
    if choice := message.info.choice:
        return not (choice.stale or choice.call or choice.reply is not None)
    return intents.of_message(message) not in intents.ABOUT_CONSENT


def _is_an_answer(message: Message) -> bool:
    """News, such as that an order is on its way, answers nothing. Staff may say that nothing needs answering."""
    if message.direction == Message.Direction.NOTE:
        return message.kind == Message.Kind.DISMISSAL
    return message.author == Author.STAFF or (message.author == Author.BOT and not message.unprompted)


def _is_a_tap_that_needs_nobody(message: Message) -> bool:
    choice = message.info.choice
    return bool(choice and choice.call and registry.works_with_staff(choice.call.tool))
