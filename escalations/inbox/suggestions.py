"""Suggested replies and summaries. Staff ask in the inbox, a worker calls the model, and the inbox's poll shows it."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from conversations.models import Conversation
from conversations.outbound.from_staff import ReplyRefused
from conversations.turns import assistance
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from escalations.models import Suggestion
from skills_app import breakers

TIME_TO_WRITE = timedelta(seconds=60)
SUGGESTIONS = Queue(Suggestion, "due_at", counts_attempts=True, longest_pause=TIME_TO_WRITE)
MOST_ATTEMPTS = 2
MOST_A_MINUTE = 10  # for each user
KEPT = timedelta(hours=24)


@transaction.atomic
def ask(conversation_id: int, *, user: User, kind: str) -> None:
    """It takes the place of the user's last one in this chat. Asking again while one is being written does nothing."""
    conversation = Conversation.lock(conversation_id)
    if conversation.state != Conversation.State.HUMAN:
        raise ReplyRefused("not_allowed", _("Take the chat first."))
    theirs = conversation.suggestions.filter(user=user)
    if theirs.filter(kind=kind).exclude(due_at=None).exists():
        return
    newest = conversation.messages.without_notes().aggregate(id=Max("pk"))["id"]
    if newest is None:
        raise ReplyRefused("not_allowed", _("This chat has no messages."))
    if not breakers.within_limit(f"suggestions:{user.pk}", MOST_A_MINUTE):
        raise ReplyRefused("rate_limited", _("You can ask %(most)s times a minute.") % {"most": MOST_A_MINUTE})
    theirs.delete()
    theirs.create(
        user=user,
        conversation=conversation,
        kind=kind,
        language=translation.get_language() or "",
        last_message_id=newest,
    )
    write_due.run_soon()


@chore("write_suggestions", every=timedelta(seconds=5))
def write_due() -> None:
    while claimed := SUGGESTIONS.claim(Suggestion.objects.order_by("due_at"), hold=TIME_TO_WRITE):
        [suggestion] = claimed
        with translation.override(suggestion.language):
            written = _write(suggestion)
        SUGGESTIONS.postpone(suggestion, None, text=written.text, problem=written.problem, turn=written.turn)
    Suggestion.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def _write(suggestion: Suggestion) -> assistance.Written:
    if suggestion.attempts > MOST_ATTEMPTS:
        return assistance.Written(problem=_("It could not be written. Try again."))
    if suggestion.kind == Suggestion.Kind.SUMMARY:
        return assistance.summarise(suggestion.conversation)
    return assistance.suggest_reply(suggestion.conversation)
