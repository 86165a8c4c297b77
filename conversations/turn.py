"""One run over a conversation's unanswered messages, from its claim to its commit."""

import dataclasses
import time
from datetime import datetime, timedelta

import structlog
from django.conf import settings
from django.db import Error, transaction
from django.db.models import Q
from django.utils import timezone, translation

from conversations import agent, downloads, episode, leases, outbox, router, sending, staff_calls, vision, wakeups
from conversations.agent import Draft
from conversations.context import TurnContext, scope_of
from conversations.models import Business, Conversation, Message, Reason, Turn
from conversations.review import grounding, promises
from conversations.router import Route
from skills_app import guides, registry
from skills_app.tools import Staged
from skills_app.waiting import release_connection

# A customer who never stops typing is answered once this many drafts were overtaken and this long has passed.
MOST_OVERTAKEN, LONGEST_BURST = 2, timedelta(seconds=8)
LONGEST_STORED_RESULT = 6000
Outcome = Turn.Outcome
log = structlog.get_logger()


def run(lease: leases.Lease) -> None:
    """Answers, then sends. If this raises or the process dies, the lease runs out and another worker starts again."""
    with structlog.contextvars.bound_contextvars(conversation=lease.pk):
        try:
            with leases.kept(lease):
                overtaken = 0
                while (outcome := _attempt(lease, overtaken)) == Outcome.OVERTAKEN:
                    overtaken += 1
        except Error:
            raise
        except Exception:
            log.exception("turn_crashed")
            Conversation.objects.filter(pk=lease.pk, lease=lease.token).update(lease=None, lease_until=timezone.now())
            return
        if outcome == Outcome.ANSWERED:
            sending.flush(lease.pk)


def load(conversation: Conversation) -> TurnContext:
    earlier, pending, newest = episode.load(conversation)
    under_way = any(message.inbound for message in earlier)
    return TurnContext(
        scope=scope_of(conversation.pk),
        guides=guides.active(pinned=conversation.guide_versions if under_way else None, drafts=conversation.use_drafts),
        sandbox=conversation.sandbox,
        conversation=conversation,
        business=Business.current(),
        earlier=earlier,
        pending=pending,
        last_message_id=newest,
        lease=conversation.lease,
    )


def _attempt(lease: leases.Lease, overtaken: int) -> str | None:
    turn = Turn(conversation_id=lease.pk)
    conversation = Conversation.objects.select_related("client").filter(pk=lease.pk, lease=lease.token).first()
    if conversation is None:
        return None
    ctx = load(conversation)
    with structlog.contextvars.bound_contextvars(turn=str(turn.uuid)), translation.override(ctx.business.language):
        draft = _decide(ctx, turn)
        if turn.route in (Route.AGENT, Route.GREETING) and conversation.channel != Conversation.Channel.SCENARIO:
            release_connection()
            waited = (timezone.now() - ctx.pending[-1].created_at).total_seconds()
            time.sleep(max(0, settings.BURST_SECONDS - max(0, waited)))
        long_burst = bool(ctx.pending) and timezone.now() - ctx.pending[0].created_at > LONGEST_BURST
        outcome = _commit(ctx, _record(ctx, turn, draft), draft, insist=overtaken >= MOST_OVERTAKEN and long_burst)
        log.info(
            "turn", route=turn.route, outcome=outcome, backend=turn.backend, failure=turn.failure, ms=turn.total_ms
        )
        return outcome


def _decide(ctx: TurnContext, turn: Turn) -> Draft:
    conversation = ctx.conversation
    if conversation.trouble:
        staff_calls.tell_staff(ctx, Reason(conversation.trouble["reason"]), conversation.trouble["tried"])
        conversation.refresh_from_db(fields=["state"])
    with_files = (Message.Kind.MEDIA, Message.Kind.CONTACT, Message.Kind.STICKER)
    if conversation.attempts <= router.MOST_TRIES and any(m.kind in with_files for m in ctx.earlier + ctx.pending):
        downloads.fetch_pending(conversation.pk, ctx.business.language)
        for message in ctx.pending:
            message.refresh_from_db(fields=["details"])
    writes = registry.resume(ctx)
    if reason := router.stopped(ctx):
        turn.route = reason
        return Draft()
    ctx.text = _text(ctx)
    media = vision.blocks(ctx.pending)
    turn.route = router.route(ctx, media)
    if turn.route != Route.AGENT:
        return Draft()
    ctx.text = _text(ctx)  # a chosen option may stand for a question
    started = time.monotonic()
    draft = agent.answer(ctx, writes=writes, media=media)
    turn.agent_ms = int((time.monotonic() - started) * 1000)
    return draft


def _text(ctx: TurnContext) -> str:
    said = (m.details.get("choice", {}).get("ask") or m.said for m in ctx.pending if m.kind != Message.Kind.REACTION)
    return "\n".join(filter(None, said))


def _record(ctx: TurnContext, turn: Turn, draft: Draft) -> Turn:
    usage, notes = draft.budget.usage, ctx.effects.notes
    for name, value in dataclasses.asdict(usage).items():
        setattr(turn, name, value)
    turn.last_message_id, turn.backend, turn.failure = ctx.last_message_id, draft.backend, draft.failure
    turn.model = settings.ANTHROPIC_MODEL if usage.model_calls else ""
    turn.cost, turn.blocks = usage.cost(turn.model), draft.blocks
    turn.guides = {name: guide.label for name, guide in ctx.guides.items()}
    turn.calls = [
        {**dataclasses.asdict(call), "result": registry.as_text(call)[:LONGEST_STORED_RESULT]} for call in ctx.calls
    ]
    turn.tool_errors = sum(call.is_error for call in ctx.calls)
    turn.passages = list({passage["text"]: passage for passage in notes.get("passages", [])}.values())
    turn.figures = grounding.stored(ctx.effects.sources)
    used_other_tools = any(call.tool not in ("load_skill_guide", "create_ticket") for call in ctx.calls)
    if notes.get("gap", notes.get("unmatched") and not used_other_tools):
        turn.unanswered_question = ctx.text[:500]
    since = min([turn.started_at, *(message.created_at for message in ctx.pending)])
    turn.total_ms = int((timezone.now() - since).total_seconds() * 1000)
    return turn


def _replies(ctx: TurnContext, draft: Draft) -> list[Message]:
    staged, text = list(ctx.effects.staged), draft.text
    notice = next((message for message in staged if message.topic.startswith("handoff")), None)
    if notice:  # one message tells the customer, and only once
        staged.remove(notice)
        rest = promises.without(text, ref=notice.topic.partition(":")[2]) or ctx.effects.notes.get("handoff_lead", "")
        staged.insert(0, dataclasses.replace(notice, text=f"{rest}\n\n{notice.text}".strip()))
    elif text and all(text != message.text for message in staged):
        staged.insert(0, Staged(text))
    return [
        row
        for one in staged
        for row in outbox.rows(
            ctx.conversation,
            one.text,
            business=ctx.business,
            offered=one.options,
            author=Message.Author.BOT,
            topic=one.topic,
        )
    ]


def _commit(ctx: TurnContext, turn: Turn, draft: Draft, *, insist: bool) -> str | None:
    replies = _replies(ctx, draft)
    with transaction.atomic():
        conversation = Conversation.objects.select_for_update(no_key=True).filter(pk=turn.conversation_id).first()
        if conversation is None or conversation.lease != ctx.lease:
            return None
        news = Q(pending=True) | Q(author=Message.Author.STAFF, direction="out") | Q(kind=Message.Kind.HANDBACK)
        newer = list(conversation.messages.filter(news, pk__gt=ctx.last_message_id).values_list("pending", "kind"))
        customer_wrote = any(pending and kind != Message.Kind.REACTION for pending, kind in newer)
        staff_acted = not all(pending for pending, _ in newer)
        taken = conversation.state == Conversation.State.HUMAN
        released = turn.route == Route.STAFF and not taken
        if released or (replies and not taken and (staff_acted or (customer_wrote and not insist))):
            turn.outcome = Outcome.OVERTAKEN
            turn.save()
            conversation.set(attempts=1)
            return turn.outcome
        turn.outcome = Outcome.ANSWERED if replies and not taken else Outcome.SILENT
        turn.save()
        answered = conversation.messages.filter(pending=True, pk__lte=ctx.last_message_id).update(
            pending=False, turn=turn
        )
        changes = _carried_over(ctx)
        if turn.outcome == Outcome.ANSWERED:
            for reply in replies:
                reply.turn = turn
            Message.objects.bulk_create(replies)
            changes |= outbox.as_latest(replies[-1])
        if conversation.state == Conversation.State.BOT:
            changes["unread"] = 0
        elif answered and not conversation.waiting_since and router.needs_a_reply(ctx.pending):
            changes |= {"waiting_since": ctx.pending[0].created_at, "reminded_at": None}
        if conversation.trouble == ctx.conversation.trouble:
            changes["trouble"] = {}
        more = any(pending for pending, _ in newer) or "trouble" not in changes
        conversation.set(**changes, ready_at=timezone.now() if more else None, lease=None, lease_until=None, attempts=0)
        registry.forget_writes(ctx.scope)
        if more:
            wakeups.conversations()
    return turn.outcome


def _carried_over(ctx: TurnContext) -> dict[str, object]:
    """What this turn leaves on the conversation for the next."""
    notes = ctx.effects.notes
    versions = {name: guide.version_id for name, guide in ctx.guides.items() if guide.version_id}
    changes: dict[str, object] = {"guide_versions": versions}
    if "episode_after" in notes:
        changes = {"guide_versions": {}, "episode_after": notes["episode_after"]}
    if "muted_until" in notes:
        changes["muted_until"] = datetime.fromisoformat(notes["muted_until"])
    return changes
