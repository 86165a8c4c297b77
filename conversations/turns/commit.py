"""The end of a turn: under the conversation's lock, its replies enter the outbox, become a draft or are thrown away."""

import dataclasses

from django.db import transaction

from conversations import transitions
from conversations.context import TurnContext
from conversations.models import Conversation, Message, Turn
from conversations.outbound import outbox
from conversations.sending import sender
from conversations.transitions import drafts
from conversations.turns.agent import Reply
from conversations.turns.router import Route
from conversations.wording import intents
from skills_app import writes
from skills_app.tools import Staged

Author = Message.Author
Outcome = Turn.Outcome


def commit(ctx: TurnContext, turn: Turn, reply: Reply, *, insist: bool) -> sender.Claim | None:
    """Sets the turn's outcome, which stays empty if its lease was lost. Returns the first message to send.

    With `insist`, a newer message from the customer does not hold the reply back, unless it would be a draft.
    """
    to_send, to_approve = _staged(ctx, reply)
    replies = _rows(ctx, to_send, Author.BOT, turn)
    with transaction.atomic():
        try:
            conversation = Conversation.lock(turn.conversation_id)
        except Conversation.DoesNotExist:  # the client was erased meanwhile
            return None
        if conversation.lease != ctx.lease:
            return None
        if conversation.state == Conversation.State.HUMAN:
            replies, to_approve = _notices(ctx, turn), []
        newer = Message.objects.news_for_turn(conversation.pk, after=ctx.last_message_id)
        has_replies = bool(replies or to_approve)
        turn.outcome = _outcome(conversation, turn, newer, has_replies=has_replies, insist=insist and not to_approve)
        if turn.outcome == Outcome.ANSWERED and to_approve:
            turn.outcome = Outcome.DRAFTED
        turn.save()
        if turn.outcome == Outcome.OVERTAKEN:
            transitions.turn_overtaken(conversation)
            return None
        if turn.outcome == Outcome.DRAFTED:
            drafts.create(ctx, turn, to_approve)
        _finish(ctx, conversation, turn, replies, more_pending=any(message.pending for message in newer))
        return sender.claim(conversation) if replies else None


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
        drafted_since=ctx.pending[0].created_at if turn.outcome == Outcome.DRAFTED else None,
        agent_answered=turn.outcome == Outcome.ANSWERED and _has_read_everything(ctx.pending, turn),
    )
    transitions.turn_finished(conversation, end)
    if ctx.calls or ctx.writes:
        writes.forget(ctx.scope)


def _has_read_everything(pending: list[Message], turn: Turn) -> bool:
    """The menu backend reads only the pending messages, so not one whose draft was discarded."""
    return turn.route == Route.AGENT and (turn.backend != "menu" or pending[0].turn_id is not None)


def _staged(ctx: TurnContext, reply: Reply) -> tuple[list[Staged], list[Staged]]:
    """The reply's text and then what the tools staged: those to send now, and those that wait for approval."""
    staged = list(ctx.effects.staged)
    text = reply.text
    to_approve = []
    if not ctx.sandbox and ctx.business.wants_approval():
        to_approve = [message for message in staged if message.needs_approval]
        staged = [message for message in staged if not message.needs_approval]
        if reply.by_model:
            to_approve = _led_by(Staged(text, by_model=True), to_approve)
            text = ""
    if text and reply.by_model:
        staged = [message for message in staged if not message.until_worded]
    if notice := ctx.handoff_notice:
        # The text, whole, and the notice become one message.
        staged.remove(notice)
        lead = text or ctx.handoff_lead
        return [dataclasses.replace(notice, text=f"{lead}\n\n{notice.text}".strip()), *staged], to_approve
    return _led_by(Staged(text), staged), to_approve


def _led_by(first: Staged, staged: list[Staged]) -> list[Staged]:
    adds_something = first.text and first.text not in [message.text for message in staged]
    return [first, *staged] if adds_something else staged


def _notices(ctx: TurnContext, turn: Turn) -> list[Message]:
    """All that may go out while a person has the chat: the fixed outcome of the customer's own tap."""
    return _rows(ctx, [message for message in ctx.effects.staged if message.with_staff], Author.SYSTEM, turn)


def _rows(ctx: TurnContext, staged: list[Staged], author: str, turn: Turn) -> list[Message]:
    by_author = [(author, message) for message in staged]
    return outbox.rows_of_a_turn(ctx.conversation, by_author, business=ctx.business, turn=turn)
