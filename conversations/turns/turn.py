"""One run over a conversation's unanswered messages, from its claim to its commit."""

import dataclasses
import itertools
import time
from datetime import timedelta

import structlog
from django.conf import settings
from django.db import Error
from django.utils import timezone, translation

from common.text import join_filled
from conversations import hot_path
from conversations.context import TurnContext, scope_of
from conversations.models import Business, Client, Conversation, Message, Turn
from conversations.outbound import sending
from conversations.receiving import downloads
from conversations.turns import agent, episode, handoffs, router, vision
from conversations.turns.agent import Draft
from conversations.turns.commit import commit
from conversations.turns.review import grounding
from conversations.turns.router import Route
from conversations.workers import leases
from knowledge import findings
from skills_app import guides, registry, shared_reads
from skills_app.waiting import release_connection

# A customer who never stops typing is answered once this many drafts were overtaken and this long has passed.
MOST_OVERTAKEN, LONGEST_BURST = 2, timedelta(seconds=8)
LONGEST_STORED_RESULT = 6000
log = structlog.get_logger()
_business = shared_reads.shared(Business.current)


def run(lease: leases.Lease) -> None:
    """Answers, then sends. If this raises or the process dies, the lease runs out and another worker starts again."""
    with structlog.contextvars.bound_contextvars(conversation=lease.pk):
        try:
            with leases.kept(lease):
                for overtaken in itertools.count():
                    turn = Turn(conversation_id=lease.pk)
                    first_reply = _attempt(turn, lease, overtaken)
                    if turn.outcome != Turn.Outcome.OVERTAKEN:
                        break
        except Error:
            raise
        except Exception:
            log.exception("turn_crashed")
            leases.give_back(lease)
            return
        sending.carry_on(first_reply)


def load(conversation: Conversation) -> TurnContext:
    earlier, pending, newest = episode.load(conversation)
    under_way = any(message.inbound for message in earlier)
    return TurnContext(
        scope=scope_of(conversation.pk),
        guides=guides.active(pinned=conversation.guide_versions if under_way else None, drafts=conversation.use_drafts),
        sandbox=conversation.sandbox,
        conversation=conversation,
        business=_business(),
        earlier=earlier,
        pending=pending,
        last_message_id=newest,
        lease=conversation.lease,
    )


def _attempt(turn: Turn, lease: leases.Lease, overtaken: int) -> sending.Claim | None:
    held = hot_path.select(Conversation, "id = %s AND lease = %s", lease.pk, lease.token)
    if not held:
        return None
    conversation = held[0]
    (conversation.client,) = hot_path.select(Client, "id = %s", conversation.client_id)
    with (
        shared_reads.since(time.monotonic() if overtaken else lease.claimed_at),
        structlog.contextvars.bound_contextvars(turn=str(turn.uuid)),
        translation.override(_business().language),
    ):
        ctx = load(conversation)
        if overtaken or conversation.attempts > 1:
            ctx.writes = registry.resume(ctx)
        draft = _decide(ctx, turn)
        if turn.route in (Route.AGENT, Route.GREETING) and conversation.channel != Conversation.Channel.SCENARIO:
            release_connection()
            waited = (timezone.now() - ctx.pending[-1].created_at).total_seconds()
            time.sleep(max(0, settings.BURST_SECONDS - max(0, waited)))
        long_burst = bool(ctx.pending) and timezone.now() - ctx.pending[0].created_at > LONGEST_BURST
        _record(ctx, turn, draft)
        first_reply = commit(ctx, turn, draft.text, insist=overtaken >= MOST_OVERTAKEN and long_burst)
        log.info(
            "turn", route=turn.route, outcome=turn.outcome, backend=turn.backend, failure=turn.failure, ms=turn.total_ms
        )
        return first_reply


def _decide(ctx: TurnContext, turn: Turn) -> Draft:
    conversation = ctx.conversation
    if request := conversation.requested_handoff:
        handoffs.hand_off_silently(ctx, request.reason, request.tried)
        conversation.refresh_from_db(fields=["state"])
    with_files = (Message.Kind.MEDIA, Message.Kind.CONTACT, Message.Kind.STICKER)
    if conversation.attempts <= router.MOST_TRIES and any(m.kind in with_files for m in ctx.earlier + ctx.pending):
        downloads.fetch_pending(conversation, ctx.business.language)
        for message in ctx.pending:
            message.refresh_from_db(fields=["details"])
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
    draft = agent.answer(ctx, media=media)
    turn.agent_ms = int((time.monotonic() - started) * 1000)
    return draft


def _text(ctx: TurnContext) -> str:
    """What the customer said. An option that carries a question stands for that question."""
    texts = []
    for message in ctx.pending:
        if message.kind != Message.Kind.REACTION:
            choice = message.info.choice
            texts.append(choice.question_for_agent if choice and choice.question_for_agent else message.said)
    return join_filled("\n", texts)


def _record(ctx: TurnContext, turn: Turn, draft: Draft) -> None:
    usage = draft.budget.usage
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
    turn.passages = findings.passages_shown(ctx)
    turn.figures = grounding.stored(ctx.effects.sources)
    used_other_tools = any(call.tool not in ("load_skill_guide", "create_ticket") for call in ctx.calls)
    if findings.found_no_answer(ctx, used_other_tools=used_other_tools):
        turn.unanswered_question = ctx.text[:500]
    since = min([turn.started_at, *(message.created_at for message in ctx.pending)])
    turn.total_ms = int((timezone.now() - since).total_seconds() * 1000)
