"""A draft's beginning and its ends. The caller holds the conversation's lock. escalations.approving sends one."""

from django.contrib.auth.models import User

from conversations.context import TurnContext, draft_scope_of, scope_of
from conversations.events import DraftDropped
from conversations.models import Conversation, Draft, Turn
from conversations.transitions import unanswered
from skills_app import writes
from skills_app.tools import Staged


def create(ctx: TurnContext, turn: Turn, messages: list[Staged]) -> Draft:
    """The turn's writes are kept with it, so that a turn which replaces it does not make them twice."""
    conversation = ctx.conversation
    writes.forget(draft_scope_of(conversation.pk))  # of a draft that outlived the retention period
    kept = writes.move(ctx.scope, to=draft_scope_of(conversation.pk))
    asked_at = ctx.pending[0].created_at
    draft = Draft(
        conversation=conversation,
        turn=turn,
        writes=[{"tool": write.tool, "result": write.result} for write in kept],
        asked_at=asked_at,
        reminded=conversation.drafts.filter(asked_at=asked_at, reminded=True).exists(),
    )
    draft.messages = messages
    draft.save()
    return draft


def pending(conversation: Conversation) -> Draft | None:
    """A chat that has one is always waiting, so most chats cost no query."""
    return conversation.drafts.pending().first() if conversation.waiting_since else None


def replace(draft: Draft) -> None:
    """What it answered is unanswered again. Otherwise a "thanks" that followed would be all that got a reply."""
    asked = draft.turn.messages.inbound()
    asked.filter(pk__in=[message.pk for message in asked if unanswered.was_for_the_model(message)]).update(pending=True)
    writes.move(draft_scope_of(draft.conversation_id), to=scope_of(draft.conversation_id))
    draft.status = Draft.Status.REPLACED
    draft.save(update_fields=["status"])


def end(draft: Draft, status: Draft.Status, user: User | None) -> None:
    """For every end but being replaced."""
    writes.forget(draft_scope_of(draft.conversation_id))
    draft.status = status
    draft.user = user
    draft.save(update_fields=["status", "user", "edited_text"])
    if status in (Draft.Status.DISCARDED, Draft.Status.TAKEN_OVER):
        DraftDropped(draft).announce()
