"""The pages that the inbox and the simulator share."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from common.permissions import require_user
from conversations.models import Conversation, Turn

MOST_OVERTAKEN_SHOWN = 10


def why(request: HttpRequest, pk: int) -> HttpResponse:
    """The tools, passages and cost behind a reply."""
    turn = get_object_or_404(Turn, pk=pk, conversation__in=Conversation.objects.visible_to(require_user(request)))
    # Drafts that a newer message overtook led to this reply too, and may have made its writes.
    before = turn.conversation.turns.filter(pk__lt=turn.pk, started_at__lte=turn.started_at).order_by("-pk")
    turns = [turn]
    for earlier in before[:MOST_OVERTAKEN_SHOWN]:
        if earlier.outcome != Turn.Outcome.OVERTAKEN:
            break
        turns.append(earlier)
    return render(request, "conversations/why.html", {"turns": turns})
