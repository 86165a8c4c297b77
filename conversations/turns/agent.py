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
from conversations.transitions import unanswered
from conversations.turns import availability, episode, handoffs, menu_backend
from conversations.turns.review import facts, verdict
from conversations.turns.review.verdict import Verdict
from conversations.wording import intents
from conversations.workers import pools
from skills_app.backends.base import Backend, Budget, CallFailed, ModelFailure, Prompt, Result, seconds_for_checks
from skills_app.tools import Json, Mode

LONGEST_QUOTE = 500
MOST_TURNS_WITH_TYPING = 20  # in one worker. In a larger burst, showing "typing…" would delay the answers themselves.
CORRECTION = (
    "[Automatic check, not from the customer. Your last message was NOT sent, nor were any options that you gave it. "
    "{problems} Write the whole message again, and do not mention this check. If it had options, call the tool "
    "that gave them again. Repeat no other call: these were made, and they stand: {calls}{still_going}]"
)
STILL_GOING = " The tools' own messages will still be sent, so write only what goes with them, or nothing: {texts}"
UNFOUNDED = (
    "These figures are not among those that the catalogue, the settings, a tool, a passage or staff now give, and do "
    "not follow from the other figures in your message: {figures}. Look them up, and use price_items for any sum."
)
UNTRUE = "The facts do not support {quote}: {why} Look it up, make it happen with a tool, or leave it out."
PROMISED = (
    "{quote} promises that a person will answer or find out, and nobody was called. Call escalate_to_human, or answer "
    "without that promise."
)

# A turn's failures besides the backends' own. They are stored in Turn.failure.
EMPTY = "empty"  # the model said nothing
UNGROUNDED = "ungrounded"  # the review stopped its reply twice
# Why staff are called, by what went wrong. Any other failure is technical.
HANDOFF_REASONS: dict[str, Reason] = {
    ModelFailure.REFUSAL: Reason.OUT_OF_SCOPE,
    ModelFailure.CAP: Reason.NO_PROGRESS,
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
    """Imported when used: the web process needs neither SDK."""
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
    given = prompt.build(ctx, episode.transcript(ctx.earlier, ctx.pending, media))
    staged_before = len(ctx.effects.staged)
    result, found = reviewed(dataclasses.replace(ctx, mode=Mode.MODEL), reply, given, has_files=bool(media))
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
    if result.failure == ModelFailure.REJECTED and has_files:  # most likely a file that the API cannot read
        given = dataclasses.replace(given, messages=episode.transcript(ctx.earlier, ctx.pending, {}))
        result = model.run(given, ctx, reply.budget)

    found = _review(ctx, reply, given, result)
    if found.needs_correcting:
        result, found = _second_try(ctx, reply, model, given, result, found)
    if found.is_false:
        _hold_back(ctx, reply, result, found)
    elif found.unchecked:
        return _as_an_outage(found.unchecked), found
    return result, found


def _without_model(ctx: TurnContext, reply: Reply) -> Reply:
    reply.backend = "menu"
    if not _fixed_words_will_do(ctx):
        menu_backend.answer(ctx)
    return reply


def _fixed_words_will_do(ctx: TurnContext) -> bool:
    """Whether the model was asked only to word the result of a tap, which its tool has also put in fixed words."""
    if not ctx.effects.awaits_wording:
        return False
    return not intents.needs_a_reply([message for message in ctx.pending if unanswered.was_for_the_model(message)])


def _review(ctx: TurnContext, reply: Reply, given: Prompt, result: Result) -> Verdict:
    if result.failure:
        return Verdict()
    return verdict.on(_models_words(ctx, result), ctx, given, deadline=reply.budget.deadline + seconds_for_checks())


def _as_an_outage(error: CallFailed) -> Result:
    """For a reply that no model could check, and that is therefore not sent."""
    failure = ModelFailure.RATE_LIMITED if error.failure == ModelFailure.RATE_LIMITED else ModelFailure.OUTAGE
    return Result(failure=failure, cause=join_filled(": ", ["the checker", error.cause or error.failure]))


def _second_try(
    ctx: TurnContext, reply: Reply, model: Backend[TurnContext], given: Prompt, first: Result, found: Verdict
) -> tuple[Result, Verdict]:
    _hold_back(ctx, reply, first, found)
    result = model.run(_with_correction(ctx, given, first, found), ctx, reply.budget)
    if first.text and not found.is_false and not _models_words(ctx, result):
        # Only its promise was wanting, and a handoff makes that true without losing what else it said.
        return first, Verdict() if facts.a_person_was_called(ctx) else found
    return result, _review(ctx, reply, given, result)


def _models_words(ctx: TurnContext, result: Result) -> str:
    lines = [result.text]
    for message in ctx.effects.staged:
        if message.by_model:
            lines += [message.text, *(option["title"] for option in message.options)]
    return "\n".join(lines).strip()


def _hold_back(ctx: TurnContext, reply: Reply, result: Result, found: Verdict) -> None:
    """Keeps the reply for "Why?", and drops the messages that the model staged with it."""
    problems = [problem.model_dump() for problem in found.problems]
    reply.blocks.append(StoppedReply(draft=_models_words(ctx, result), figures=found.figures, problems=problems))
    _drop_models_messages(ctx)


def _with_correction(ctx: TurnContext, given: Prompt, result: Result, found: Verdict) -> Prompt:
    problems = []
    if found.figures:
        problems.append(UNFOUNDED.format(figures=prompt.quoted(found.figures)))
    for problem in found.problems:
        wording = UNTRUE if problem.kind == "untrue" else PROMISED
        problems.append(wording.format(quote=prompt.quoted(problem.quote), why=prompt.quoted(problem.why)))
    calls = [{"tool": call.tool, "arguments": call.arguments, "result": call.result} for call in ctx.calls]
    texts = ctx.effects.texts_to_send
    still_going = STILL_GOING.format(texts=prompt.quoted(texts)) if texts else ""
    correction = CORRECTION.format(problems=" ".join(problems), calls=prompt.quoted(calls), still_going=still_going)
    more = [
        {"role": "assistant", "content": [{"type": "text", "text": result.text or "[options]"}]},
        {"role": "user", "content": [{"type": "text", "text": correction}]},
    ]
    return dataclasses.replace(given, messages=[*given.messages, *more])


def _give_up(ctx: TurnContext, reply: Reply, failure: str, tried: str) -> Reply:
    _drop_models_messages(ctx)
    reply.failure = failure
    if not handoffs.handed_off(ctx) and not _fixed_words_will_do(ctx):
        # A model that tried to hand off and then said nothing has done nothing to apologise for.
        meant_to_hand_off = failure == EMPTY and any(call.tool == handoffs.TOOL for call in ctx.calls)
        reply.text = "" if meant_to_hand_off else ctx.business.say("apology")
        handoffs.hand_off(ctx, HANDOFF_REASONS.get(failure, Reason.TOOL_FAILURE), tried)
    return reply


def _drop_models_messages(ctx: TurnContext) -> None:
    ctx.effects.staged = [message for message in ctx.effects.staged if not message.by_model]
