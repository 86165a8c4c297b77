"""What we tell a customer must be true when it leaves, and not only when it was queued.

Whoever queues a kind of message that can go out of date declares a check for its topic. The check runs under the
conversation's lock, just before the message is sent and when a draft that holds it is approved.
"""

from collections.abc import Callable

from django.core.exceptions import ObjectDoesNotExist

from conversations.models import Conversation, Message

Check = Callable[[Conversation, Message], bool]
_CHECKS: dict[str, Check] = {}


def check_of(topic_prefix: str) -> Callable[[Check], Check]:
    """Declares a function that says whether such a message still holds. If not, it may queue one that does."""

    def declare(check: Check) -> Check:
        _CHECKS[topic_prefix] = check
        return check

    return declare


def still_holds(conversation: Conversation, message: Message) -> bool:
    checks = (check for prefix, check in _CHECKS.items() if message.topic.startswith(prefix))
    try:
        return all(check(conversation, message) for check in checks)
    except (ObjectDoesNotExist, ValueError):
        return True  # an installed skill uses the same topic, such as "order:W-17", for a record of its own
