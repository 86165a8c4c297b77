"""What a turn keeps of itself, for "Why?", the dashboard and the list of gaps."""

import dataclasses

from django.conf import settings
from django.utils import timezone

from common.text import words
from conversations import memory
from conversations.context import TurnContext
from conversations.models import Message, Turn
from conversations.models.turns import RecordedCall
from conversations.turns.agent import Reply
from conversations.turns.review import facts
from conversations.wording import intents
from knowledge import findings
from skills_app import registry
from skills_app.tools import Outcome

LONGEST_RESULT = 6000
LONGEST_QUESTION = 500
FEWEST_WORDS_OF_A_QUESTION = 3
SHARE_OF_WORDS_IN_A_REPEAT = 0.7
# Calling one of these does not mean that the customer's question was answered.
TOOLS_THAT_ANSWER_NOTHING = ("load_skill_guide", "create_ticket")


def fill(turn: Turn, ctx: TurnContext, reply: Reply) -> None:
    """The commit saves it."""
    turn.last_message_id = ctx.last_message_id
    turn.backend = reply.backend
    turn.failure = reply.failure
    turn.blocks = reply.blocks
    turn.guides = {name: guide.label for name, guide in ctx.guides.items()}
    turn.passages = findings.passages_shown(ctx)
    turn.figures = facts.keep_what_was_vouched_for(ctx)
    turn.memory = memory.of_this_turn(ctx)

    usage = reply.budget.usage
    for name, count in dataclasses.asdict(usage).items():
        setattr(turn, name, count)
    turn.model = settings.ANTHROPIC_MODEL if usage.model_calls else ""
    turn.cost = usage.cost(turn.model)
    turn.add_checks(ctx.checks)

    turn.calls = [_recorded(call) for call in ctx.calls]
    turn.tool_errors = sum(call.is_error for call in ctx.calls)
    used_other_tools = any(call.tool not in TOOLS_THAT_ANSWER_NOTHING for call in ctx.calls)
    if findings.found_no_answer(ctx, used_other_tools=used_other_tools, is_a_question=intents.is_a_question(ctx.text)):
        turn.unanswered_question = ctx.text[:LONGEST_QUESTION]
    if reply.backend:
        turn.repeated_question = _asked_again(ctx)[:LONGEST_QUESTION]

    customer_began_waiting = min([turn.started_at, *(message.created_at for message in ctx.pending)])
    turn.total_ms = int((timezone.now() - customer_began_waiting).total_seconds() * 1000)


def _recorded(call: Outcome) -> RecordedCall:
    return RecordedCall(
        tool=call.tool,
        arguments=call.arguments,
        result=registry.as_text(call)[:LONGEST_RESULT],
        is_error=call.is_error,
        ms=call.ms,
        replayed=call.replayed,
        had_last_word=call.had_last_word,
    )


def _asked_again(ctx: TurnContext) -> str:
    """A pending message that is much like one which we have answered in this episode, or nothing."""
    last_reply_id = max((message.pk for message in ctx.earlier if not message.inbound), default=0)
    answered = [_words_of(message) for message in ctx.earlier if message.inbound and message.pk < last_reply_id]
    for message in ctx.pending:
        now = _words_of(message)
        if len(now) < FEWEST_WORDS_OF_A_QUESTION:
            continue
        if any(len(now & before) >= SHARE_OF_WORDS_IN_A_REPEAT * len(now | before) for before in answered):
            return message.said
    return ""


def _words_of(message: Message) -> set[str]:
    return set() if message.kind == Message.Kind.BUTTON else set(words(message.said))
