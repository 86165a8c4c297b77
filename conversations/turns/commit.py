"""The end of a turn: under the conversation's lock, its replies enter the outbox or are thrown away."""

import dataclasses
from typing import Any

from django.db import transaction
from django.utils import timezone

from conversations import hot_path
from conversations.context import TurnContext
from conversations.models import Conversation, Message, Turn
from conversations.outbound import outbox, sending
from conversations.receiving import intents
from conversations.turns import router
from conversations.turns.review import promises
from conversations.workers import wakeups
from skills_app import registry
from skills_app.tools import Staged

Outcome, State = Turn.Outcome, Conversation.State
NEWER = """SELECT pending, kind FROM conversations_message WHERE conversation_id = %s AND id > %s
           AND (pending OR kind = 'handback' OR (author = 'staff' AND direction = 'out'))"""


def commit(ctx: TurnContext, turn: Turn, text: str, *, insist: bool) -> sending.Claim | None:
    """Sets the turn's outcome, which stays empty if its lease was lost. Returns the first message to send.

    With `insist`, a newer message from the customer does not hold the reply back.
    """
    replies = _replies(ctx, text, turn)
    with transaction.atomic():
        held = hot_path.select(
            Conversation, "id = %s AND lease = %s FOR NO KEY UPDATE", turn.conversation_id, ctx.lease
        )
        if not held:
            return None
        conversation = held[0]
        newer = hot_path.values(NEWER, conversation.pk, ctx.last_message_id)
        customer_wrote = any(pending and kind != Message.Kind.REACTION for pending, kind in newer)
        staff_acted = not all(pending for pending, _ in newer)
        speaks = bool(replies) and conversation.state != State.HUMAN
        handed_back = conversation.state != State.HUMAN and (staff_acted or turn.route == router.Route.STAFF)
        if handed_back or (speaks and customer_wrote and not insist):
            turn.outcome = Outcome.OVERTAKEN
            turn.save()
            conversation.set(attempts=1)
            return None
        turn.outcome = Outcome.ANSWERED if speaks else Outcome.SILENT
        turn.save()
        _close(ctx, conversation, turn, replies if speaks else [], more=any(pending for pending, _ in newer))
        return sending.claim(conversation) if speaks else None


def _close(ctx: TurnContext, conversation: Conversation, turn: Turn, replies: list[Message], *, more: bool) -> None:
    seen = "conversation_id = %s AND pending AND id <= %s"
    answered = hot_path.update(Message, {"pending": False, "turn": turn.pk}, seen, conversation.pk, ctx.last_message_id)
    changes = _carried_over(ctx)
    if replies:
        changes |= outbox.as_latest(Message.objects.bulk_create(replies)[-1])
    if conversation.state == State.BOT:
        changes["unread"] = 0
    elif answered and not conversation.waiting_since and intents.needs_a_reply(ctx.pending):
        changes |= {"waiting_since": ctx.pending[0].created_at, "reminded_at": None}
    if conversation.trouble == ctx.conversation.trouble:
        changes["trouble"] = {}
    else:
        more = True
    conversation.set(**changes, ready_at=timezone.now() if more else None, lease=None, lease_until=None, attempts=0)
    if ctx.calls or ctx.writes:
        registry.forget_writes(ctx.scope)
    if more:
        wakeups.conversations()


def _replies(ctx: TurnContext, text: str, turn: Turn) -> list[Message]:
    staged = list(ctx.effects.staged)
    notice = ctx.handoff_notice
    if notice:  # one message tells the customer, and only once
        staged.remove(notice)
        lead = promises.without(text, ref=notice.about.ref) or ctx.handoff_lead
        staged.insert(0, dataclasses.replace(notice, text=f"{lead}\n\n{notice.text}".strip()))
    elif text and all(text != message.text for message in staged):
        staged.insert(0, Staged(text))
    common: dict[str, Any] = {"business": ctx.business, "author": Message.Author.BOT, "turn": turn}
    return [
        row
        for one in staged
        for row in outbox.rows(ctx.conversation, one.text, offered=one.options, topic=one.topic, **common)
    ]


def _carried_over(ctx: TurnContext) -> dict[str, object]:
    """What this turn leaves on the conversation for the next."""
    versions = {name: guide.version_id for name, guide in ctx.guides.items() if guide.version_id}
    changes: dict[str, object] = {"guide_versions": versions}
    if ctx.episode_ends_after is not None:
        changes = {"guide_versions": {}, "episode_after": ctx.episode_ends_after}
    if ctx.muted_until:
        changes["muted_until"] = ctx.muted_until
    return changes
