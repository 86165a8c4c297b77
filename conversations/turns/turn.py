"""One run over a conversation's unanswered messages, from its claim to its commit."""

import time
from datetime import timedelta

import structlog
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone, translation

from common.text import join_filled
from conversations.context import TurnContext, current_business
from conversations.models import Client, Conversation, Message, Turn
from conversations.receiving import downloads
from conversations.sending import sender
from conversations.turns import agent, episode, handoffs, record, router, vision
from conversations.turns.agent import Reply
from conversations.turns.commit import commit
from conversations.turns.router import Route
from conversations.workers import leases
from conversations.workers.claims import Backoff
from skills_app import faults, shared_reads, writes
from skills_app.waiting import release_connection

# A customer who never stops typing is answered once this many drafts were overtaken and this long has passed.
MOST_OVERTAKEN = 2
LONGEST_BURST = timedelta(seconds=8)
# About two minutes in all. After that, a database that is away or busy counts like a crash.
MOST_PASSING_FAULTS = 16
AFTER_A_PASSING_FAULT = Backoff(first=timedelta(seconds=0.5), longest=timedelta(seconds=8))
KINDS_WITH_FILES = (Message.Kind.MEDIA, Message.Kind.CONTACT, Message.Kind.STICKER)
log = structlog.get_logger()


def run(lease: leases.Lease) -> None:
    """Answers, then sends. If this raises or the process dies, the lease runs out and another worker starts again."""
    with structlog.contextvars.bound_contextvars(conversation=lease.pk):
        try:
            with leases.kept(lease):
                first_reply = _answer(lease)
        except Error:
            raise  # giving the lease back would need the database too
        except Exception:
            log.exception("turn_crashed")
            leases.give_back(lease)
            return
        sender.carry_on(first_reply)


def _answer(lease: leases.Lease) -> sender.Claim | None:
    """Starts again whenever something newer overtakes the reply, and after a passing fault of the database."""
    times_overtaken = 0
    passing_faults = 0
    while True:
        turn = Turn(conversation_id=lease.pk)
        try:
            first_reply = _attempt(turn, lease, times_overtaken, is_first=not (times_overtaken or passing_faults))
        except Error as error:
            passing_faults += 1
            if not faults.is_passing(error) or passing_faults > MOST_PASSING_FAULTS:
                raise
            log.warning("turn_interrupted", error=type(error.__cause__).__name__)
            connection.close()
            time.sleep(AFTER_A_PASSING_FAULT.after(passing_faults).total_seconds())
            continue
        if turn.outcome != Turn.Outcome.OVERTAKEN:
            return first_reply
        times_overtaken += 1


def _attempt(turn: Turn, lease: leases.Lease, times_overtaken: int, *, is_first: bool) -> sender.Claim | None:
    conversation = Conversation.objects.still_leased(lease.pk, lease.token)
    if conversation is None:
        return None
    conversation.client = Client.objects.by_id(conversation.client_id)
    with (
        shared_reads.since(lease.claimed_at if is_first else time.monotonic()),
        structlog.contextvars.bound_contextvars(turn=str(turn.uuid)),
        translation.override(current_business().language),
    ):
        ctx = episode.load(conversation)
        if last := episode.ended_by_silence(ctx):
            conversation.episode_after = last.pk  # in this copy only, until the turn commits
            ctx = episode.load(conversation)
            ctx.end_episode(after=last.pk)
        replaces_a_draft = any(message.turn_id for message in ctx.pending)
        if not is_first or conversation.attempts > 1 or replaces_a_draft:
            ctx.writes = writes.resume(ctx)
        reply = _decide(ctx, turn)
        if turn.route in (Route.AGENT, Route.GREETING) and conversation.channel != Conversation.Channel.SCENARIO:
            _wait_for_more_messages(ctx.pending)
        record.fill(turn, ctx, reply)
        first_reply = commit(ctx, turn, reply, insist=_has_waited_enough(ctx.pending, times_overtaken))
        log.info(
            "turn", route=turn.route, outcome=turn.outcome, backend=turn.backend, failure=turn.failure, ms=turn.total_ms
        )
        return first_reply


def _decide(ctx: TurnContext, turn: Turn) -> Reply:
    """Makes a requested handoff, fetches files, and lets the router try before the agent."""
    if request := ctx.conversation.requested_handoff:
        handoffs.hand_off(ctx, request.reason, request.tried, silently=True)
        ctx.conversation.refresh_from_db(fields=["state"])
    _download_files(ctx)
    if reason := router.stopped(ctx):
        turn.route = reason
        if reason == Route.STAFF:
            router.act_while_with_staff(ctx)
        return Reply()
    ctx.text = _what_they_said(ctx.pending)
    media = vision.blocks(ctx.pending, earlier=ctx.earlier)
    turn.route = router.route(ctx, media)
    if turn.route != Route.AGENT:
        return Reply()
    ctx.text = _what_they_said(ctx.pending)  # again, because the router has by now resolved the options that they chose
    started = time.monotonic()
    reply = agent.answer(ctx, media=media)
    turn.agent_ms = int((time.monotonic() - started) * 1000)
    return reply


def _download_files(ctx: TurnContext) -> None:
    """Not for a turn that keeps crashing: one of the files may be the cause."""
    has_files = any(message.kind in KINDS_WITH_FILES for message in ctx.earlier + ctx.pending)
    if has_files and not router.keeps_crashing(ctx.conversation):
        downloads.fetch_pending(ctx.conversation, ctx.business.language)
        for message in ctx.pending:
            message.refresh_from_db(fields=["details"])


def _what_they_said(pending: list[Message]) -> str:
    """An option that carries a question stands for that question."""
    texts = []
    for message in pending:
        if message.kind != Message.Kind.REACTION:
            choice = message.info.choice
            texts.append(choice.question_for_agent if choice and choice.question_for_agent else message.said)
    return join_filled("\n", texts)


def _wait_for_more_messages(pending: list[Message]) -> None:
    """People write in bursts. One that arrives in this pause overtakes the reply, and all get a single answer."""
    release_connection()
    since_their_last = max(0, (timezone.now() - pending[-1].created_at).total_seconds())
    time.sleep(max(0, settings.BURST_SECONDS - since_their_last))


def _has_waited_enough(pending: list[Message], times_overtaken: int) -> bool:
    if times_overtaken < MOST_OVERTAKEN or not pending:
        return False
    return timezone.now() - pending[0].created_at > LONGEST_BURST
