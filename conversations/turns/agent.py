"""Gets a reply from a backend, has it reviewed, and turns every failure into a handoff."""

import dataclasses
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from common.text import join_filled
from conversations import channels, prompt
from conversations.context import TurnContext
from conversations.models import Reason
from conversations.models.turns import StoppedReply
from conversations.outbound import formatting
from conversations.turns import availability, episode, handoffs, menu_backend
from conversations.turns.review import verdict
from conversations.turns.review.verdict import Verdict
from conversations.workers import pools
from skills_app.backends.base import Backend, Budget, Failure, Prompt, Result
from skills_app.tools import Json

LONGEST_QUOTE = 500
MOST_TURNS_WITH_TYPING = 20  # in one worker. In a larger burst, showing "typing…" would delay the answers themselves.
CORRECTION = (
    "[Automatic check, not from the customer. Your last message was NOT sent, nor were its options. {problems} Write "
    "the whole message again, and do not mention this check. Your calls so far, which stand: {calls}]"
)
UNFOUNDED = (
    "These are not what the catalogue, the settings, a tool, a passage or staff now give for the thing that you said "
    "them of, or are worked out wrong: {figures}. Look them up, use price_items for any sum, and name each product "
    "as the catalogue does. A figure of the customer's may only be refused."
)
UNTRUE = (
    "Our records do not show that {claims}. Say only what has happened, with the order's number if they have several, "
    "or make it happen with a tool."
)
PROMISED = (
    "You promised a person, or to find out and come back, and nobody was called. Call escalate_to_human, or answer "
    "without that promise."
)

# A turn's failures besides the backends' own. They are stored in Turn.failure.
EMPTY = "empty"  # the model said nothing
UNGROUNDED = "ungrounded"  # the review stopped its reply twice
# Why staff are called, by what went wrong. Any other failure is technical.
HANDOFF_REASONS: dict[str, Reason] = {
    Failure.REFUSAL: Reason.OUT_OF_SCOPE,
    Failure.CAP: Reason.NO_PROGRESS,
    EMPTY: Reason.NO_PROGRESS,
    UNGROUNDED: Reason.NO_PROGRESS,
}


@dataclass
class Reply:
    text: str = ""
    by_model: bool = False  # otherwise its text is a fixed one
    backend: str = ""
    failure: str = ""
    budget: Budget = field(default_factory=Budget)
    blocks: list[StoppedReply] = field(default_factory=list)


def backend(name: str) -> Backend[TurnContext]:
    """Imported when used: the web process needs neither SDK, and MCP is an extra."""
    if name == "cli":
        from skills_app.backends.cli import Cli

        return Cli()
    from skills_app.backends.messages_api import MessagesApi

    return MessagesApi()


def answer(ctx: TurnContext, *, media: dict[int, list[Json]]) -> Reply:
    """Asks the model, gives it one chance to correct what the review finds, and makes its promise of a person true.

    If the model is down or rate-limited, the menu backend answers. After any other failure the customer gets a person.
    """
    reply = Reply(backend=availability.backend_name(ctx.business))
    if reply.backend == "menu":
        return _without_model(ctx, reply)
    if pools.TURNS.busy <= MOST_TURNS_WITH_TYPING and not ctx.business.wants_approval():
        channels.of(ctx.conversation).show_typing(ctx.pending[-1])
    given = prompt.build(ctx, media=media)
    staged_before = len(ctx.effects.staged)
    result, found = reviewed(dataclasses.replace(ctx, called_by_model=True), reply, given, has_files=bool(media))
    if found.is_false:
        tried = _("The bot twice wrote something that the records do not back: “%(text)s”")
        return _give_up(ctx, reply, UNGROUNDED, tried % {"text": reply.blocks[-1]["draft"][:LONGEST_QUOTE]})

    if not availability.model_is_usable(result, scope=ctx.scope):
        reply.failure = result.failure or ""
        _drop_models_messages(ctx)
        a_tool_has_answered = len(ctx.effects.staged) > staged_before
        return reply if a_tool_has_answered else _without_model(ctx, reply)

    said_nothing = not result.text and not ctx.has_spoken
    if result.failure or said_nothing:
        failure = result.failure or EMPTY
        tried = _("The model gave no usable answer (%(failure)s).") % {
            "failure": join_filled(": ", [failure, result.cause])
        }
        return _give_up(ctx, reply, failure, tried)
    reply.text = formatting.to_whatsapp(result.text) or result.text
    reply.by_model = True
    if found.promises_a_person:
        tried = _("The bot told the customer that a person would answer: “%(text)s”")
        handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, tried % {"text": _models_words(ctx, result)[:LONGEST_QUOTE]})
    return reply


def reviewed(ctx: TurnContext, reply: Reply, given: Prompt, *, has_files: bool = False) -> tuple[Result, Verdict]:
    """What the model writes, after one correction if it needs one. `reply` gets the cost, and whatever was stopped."""
    model = backend(reply.backend)
    result = model.run(given, ctx, reply.budget)
    if result.failure == Failure.REJECTED and has_files:  # most likely a file that the API cannot read
        given = dataclasses.replace(given, messages=episode.transcript(ctx.earlier, ctx.pending, {}))
        result = model.run(given, ctx, reply.budget)

    found = _review(ctx, given, result)
    if found.needs_correcting:
        result, found = _second_try(ctx, reply, model, given, result, found)
    if found.is_false:
        _hold_back(ctx, reply, result, found)
    return result, found


def _without_model(ctx: TurnContext, reply: Reply) -> Reply:
    reply.backend = "menu"
    menu_backend.answer(ctx)
    return reply


def _review(ctx: TurnContext, given: Prompt, result: Result) -> Verdict:
    return Verdict() if result.failure else verdict.on(_models_words(ctx, result), ctx, given)


def _second_try(
    ctx: TurnContext, reply: Reply, model: Backend[TurnContext], given: Prompt, first: Result, found: Verdict
) -> tuple[Result, Verdict]:
    _hold_back(ctx, reply, first, found)
    result = model.run(_with_correction(ctx, given, first, found), ctx, reply.budget)
    if first.text and not found.is_false and not _models_words(ctx, result):
        result = first  # only its promise was wanting, and a handoff makes that true without losing what else it said
    return result, _review(ctx, given, result)


def _models_words(ctx: TurnContext, result: Result) -> str:
    lines = [result.text]
    for message in ctx.effects.staged:
        if message.by_model:
            lines += [message.text, *(option["title"] for option in message.options)]
    return "\n".join(lines).strip()


def _hold_back(ctx: TurnContext, reply: Reply, result: Result, found: Verdict) -> None:
    """Keeps the reply for "Why?", and drops the messages that the model staged with it."""
    stopped = StoppedReply(
        draft=_models_words(ctx, result),
        figures=found.figures,
        claims=list(found.claims),
        promise=found.promises_a_person,
    )
    reply.blocks.append(stopped)
    _drop_models_messages(ctx)


def _with_correction(ctx: TurnContext, given: Prompt, result: Result, found: Verdict) -> Prompt:
    problems = []
    if found.figures:
        problems.append(UNFOUNDED.format(figures=prompt.quoted(found.figures)))
    if found.claims:
        problems.append(UNTRUE.format(claims=", or that ".join(found.claims)))
    if found.promises_a_person:
        problems.append(PROMISED)
    calls = [{"tool": call.tool, "arguments": call.arguments, "result": call.result} for call in ctx.calls]
    correction = CORRECTION.format(problems=" ".join(problems), calls=prompt.quoted(calls))
    more = [
        {"role": "assistant", "content": [{"type": "text", "text": result.text or "[options]"}]},
        {"role": "user", "content": [{"type": "text", "text": correction}]},
    ]
    return dataclasses.replace(given, messages=[*given.messages, *more])


def _give_up(ctx: TurnContext, reply: Reply, failure: str, tried: str) -> Reply:
    _drop_models_messages(ctx)
    reply.failure = failure
    if not handoffs.handed_off(ctx):
        # A model that tried to hand off and then said nothing has done nothing to apologise for.
        meant_to_hand_off = failure == EMPTY and any(call.tool == handoffs.TOOL for call in ctx.calls)
        reply.text = "" if meant_to_hand_off else ctx.business.say("apology")
        handoffs.hand_off(ctx, HANDOFF_REASONS.get(failure, Reason.TOOL_FAILURE), tried)
    return reply


def _drop_models_messages(ctx: TurnContext) -> None:
    ctx.effects.staged = [message for message in ctx.effects.staged if not message.by_model]
