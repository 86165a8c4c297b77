"""Whether a message may be sent. It is asked when staff write one, and again at the moment of sending any."""

from datetime import datetime
from enum import StrEnum

from conversations.channels import window
from conversations.models import Conversation, Message

Author = Message.Author


class Decision(StrEnum):
    SEND = "send"
    HOLD = "hold"  # until the customer writes, or the chat is handed back
    BLOCKED = "blocked"
    OPTED_OUT = "opted_out"
    TALKS_OVER_A_PERSON = "talks_over_a_person"
    WINDOW_CLOSED = "window_closed"
    MOMENT_HAS_PASSED = "moment_has_passed"


def decide(message: Message, conversation: Conversation, *, blocked: bool, now: datetime) -> Decision:
    """Returns whether to send the message, hold it or cancel it. It reads nothing but its arguments.

    `blocked` is the client's flag.
    """
    if blocked:
        return Decision.BLOCKED
    if message.unprompted and conversation.opted_out:
        return Decision.OPTED_OUT
    # The bot may still confirm the opt-out itself.
    if message.author == Author.STAFF and window.wants_silence(conversation):
        return Decision.OPTED_OUT

    needs_the_window = message.kind != Message.Kind.TEMPLATE and not window.is_open(conversation, now=now)
    if perishable := message.info.perishable:
        concerns_a_person = message.author == Author.BOT and conversation.state != Conversation.State.BOT
        has_passed = perishable.has_expired(now) or concerns_a_person or needs_the_window
        return Decision.MOMENT_HAS_PASSED if has_passed else Decision.SEND

    # News can wait for a better moment. A reply cannot: by then it would answer nothing.
    if message.author == Author.BOT and conversation.state == Conversation.State.HUMAN:
        return Decision.HOLD if message.unprompted else Decision.TALKS_OVER_A_PERSON
    if needs_the_window:
        return Decision.HOLD if message.unprompted else Decision.WINDOW_CLOSED
    return Decision.SEND
