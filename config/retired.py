"""What earlier releases offered and the product no longer uses. Only common/old_names.py leads here."""

from typing import Any

from conversations import options
from conversations.models import Message


def resolve_option(message: Message, earlier: list[Message], *, episode_after: int) -> dict[str, Any] | None:
    choice = options.choice_in(message, earlier, episode_after=episode_after)
    return choice.stored() if choice else None
