"""A conversation as staff see it, in the inbox and the simulator."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from common.permissions import require_user
from conversations.models import Conversation, Message, Turn

PAGE = 30
MOST = 5000


def simulator_address(user: User) -> str:
    return f"simulator:{user.pk}"


def visible_to(user: User) -> QuerySet[Conversation]:
    """Those who may not read the inbox still see their own simulator chats."""
    conversations = Conversation.objects.exclude(channel=Conversation.Channel.SCENARIO)
    if user.has_perm("conversations.view_conversation"):
        return conversations
    return conversations.filter(sandbox=True, address=simulator_address(user))


def latest(conversation: Conversation, count: int = PAGE) -> tuple[list[Message], bool]:
    """Oldest first, and whether there are earlier ones."""
    rows = conversation.messages.select_related("user").prefetch_related("attachments").order_by("-pk")
    messages = list(rows[: count + 1])
    return messages[:count][::-1], len(messages) > count


def why(request: HttpRequest, pk: int) -> HttpResponse:
    turn = get_object_or_404(Turn, pk=pk, conversation__in=visible_to(require_user(request)))
    # Drafts that a newer message overtook led to this reply too, and may have made its writes.
    before = turn.conversation.turns.filter(pk__lt=turn.pk, started_at__lte=turn.started_at).order_by("-pk")[:10]
    turns = [turn]
    for earlier in before:
        if earlier.outcome != Turn.Outcome.OVERTAKEN:
            break
        turns.append(earlier)
    return render(request, "conversations/why.html", {"turns": turns})
