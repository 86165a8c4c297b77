"""The end of a turn: under the conversation's lock, its replies enter the outbox or are thrown away."""

import dataclasses

from django.db import transaction

from conversations import transitions
from conversations.context import TurnContext
from conversations.models import Conversation, Message, Turn
from conversations.outbound import outbox, sending
from conversations.receiving import intents
from conversations.turns.router import Route
from skills_app import registry
from skills_app.tools import Staged

Outcome = Turn.Outcome


def commit(ctx: TurnContext, turn: Turn, text: str, *, insist: bool) -> sending.Claim | None:
    """Sets the turn's outcome, which stays empty if its lease was lost. Returns the first message to send.

    With `insist`, a newer message from the customer does not hold the reply back.
    """
    replies = _replies(ctx, text, turn)
    with transaction.atomic():
        try:
            conversation = Conversation.lock(turn.conversation_id)
        except Conversation.DoesNotExist:  # the client was erased meanwhile
            return None
        if conversation.lease != ctx.lease:
            return None
        if conversation.state == Conversation.State.HUMAN:
            replies = _notices(ctx, turn)
        newer = Message.objects.news_for_turn(conversation.pk, after=ctx.last_message_id)
        turn.outcome = _outcome(conversation, turn, newer, has_replies=bool(replies), insist=insist)
        turn.save()
        if turn.outcome == Outcome.OVERTAKEN:
            transitions.turn_overtaken(conversation)
            return None
        if turn.outcome == Outcome.SILENT:
            replies = []
        _finish(ctx, conversation, turn, replies, more_pending=any(message.pending for message in newer))
        return sending.claim(conversation) if replies else None


def _outcome(conversation: Conversation, turn: Turn, newer: list[Message], *, has_replies: bool, insist: bool) -> str:
    if conversation.state == Conversation.State.HUMAN:
        return Outcome.ANSWERED if has_replies else Outcome.SILENT
    # The chat is the bot's now, but staff had it at some point, and this turn has not seen what they said.
    staff_acted = any(not message.pending for message in newer)
    if staff_acted or turn.route == Route.STAFF:
        return Outcome.OVERTAKEN
    if not has_replies:
        return Outcome.SILENT
    customer_wrote = any(message.kind != Message.Kind.REACTION for message in newer)
    return Outcome.OVERTAKEN if customer_wrote and not insist else Outcome.ANSWERED


def _finish(
    ctx: TurnContext, conversation: Conversation, turn: Turn, replies: list[Message], *, more_pending: bool
) -> None:
    # None are left to mark if staff have replied meanwhile, and then staff owe nothing more.
    answered = Message.objects.mark_answered(conversation.pk, up_to=ctx.last_message_id, turn_id=turn.pk)
    may_need_staff = answered and conversation.state != Conversation.State.BOT
    owed = [message for message in ctx.pending if message.pk not in ctx.served]
    outbox.store(replies)
    end = transitions.TurnEnd(
        last_reply=replies[-1] if replies else None,
        guide_versions={name: guide.version_id for name, guide in ctx.guides.items() if guide.version_id},
        episode_ends_after=ctx.episode_ends_after,
        muted_until=ctx.muted_until,
        needs_staff_since=owed[0].created_at if may_need_staff and intents.needs_a_reply(owed) else None,
        handoff_made=ctx.conversation.requested_handoff,
        more_pending=more_pending,
    )
    transitions.turn_finished(conversation, end)
    if ctx.calls or ctx.writes:
        registry.forget_writes(ctx.scope)


def _replies(ctx: TurnContext, text: str, turn: Turn) -> list[Message]:
    """The model's text and then what the tools staged, as unsaved messages."""
    staged = list(ctx.effects.staged)
    if notice := ctx.handoff_notice:
        # The text, whole, and the notice become one message.
        staged.remove(notice)
        lead = text or ctx.handoff_lead
        staged.insert(0, dataclasses.replace(notice, text=f"{lead}\n\n{notice.text}".strip()))
    elif text and text not in [message.text for message in staged]:
        staged.insert(0, Staged(text))
    return _rows(ctx, staged, Message.Author.BOT, turn)


def _notices(ctx: TurnContext, turn: Turn) -> list[Message]:
    """All that may go out while a person has the chat: the fixed outcome of the customer's own tap."""
    return _rows(ctx, [message for message in ctx.effects.staged if message.with_staff], Message.Author.SYSTEM, turn)


def _rows(ctx: TurnContext, staged: list[Staged], author: str, turn: Turn) -> list[Message]:
    replies = []
    for message in staged:
        if message.file:
            replies.append(outbox.file_row(ctx.conversation, message.file, message.text, author=author, turn=turn))
            continue
        replies += outbox.rows(
            ctx.conversation,
            message.text,
            business=ctx.business,
            author=author,
            offered=message.options,
            topic=message.topic,
            turn=turn,
        )
    return replies
