"""Gets a reply from a backend, has it reviewed, and turns every failure into a handoff."""

import dataclasses
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from conversations import channels, prompt
from conversations.context import TurnContext
from conversations.models import Conversation, Reason
from conversations.outbound import formatting
from conversations.turns import availability, episode, handoffs, menu_backend
from conversations.turns.review import grounding, promises
from skills_app.backends.base import Backend, Budget, Failure, Prompt, Result
from skills_app.tools import Json

CORRECTION = (
    "[Automatic check, not from the customer. Your last message was NOT sent, nor were its options, because these have "
    "no source in the catalogue, a quote, an order, a passage or a staff message: {figures}. Look them up with a tool, "
    "or write the message again without them. Do not mention this check. Your calls so far: {calls}]"
)


# Why staff are called, by what went wrong. Any other failure is technical.
HANDOFF_REASONS: dict[str, Reason] = {
    Failure.REFUSAL: Reason.OUT_OF_SCOPE,
    Failure.CAP: Reason.NO_PROGRESS,
    "empty": Reason.NO_PROGRESS,
    "ungrounded": Reason.NO_PROGRESS,
}


@dataclass
class Draft:
    text: str = ""
    backend: str = ""
    failure: str = ""
    budget: Budget = field(default_factory=Budget)
    blocks: list[Json] = field(default_factory=list)  # each reply that the review stopped, with its figures


def backend(name: str) -> Backend[TurnContext]:
    """Imported when used: the web process needs neither SDK, and MCP is an extra."""
    if name == "cli":
        from skills_app.backends.cli import Cli

        return Cli()
    from skills_app.backends.messages_api import MessagesApi

    return MessagesApi()


def answer(ctx: TurnContext, *, media: dict[int, list[Json]]) -> Draft:
    """Asks the model, gives it one chance to correct a figure with no source, and makes its promise of a person true.

    If the model is down, the menu backend answers. After any other failure the customer gets a person.
    """
    draft = Draft(backend=availability.backend_name(ctx.business))
    if draft.backend == "menu":
        return _without_model(ctx, draft)
    channels.of(ctx.conversation).show_typing(ctx.pending[-1])
    model = backend(draft.backend)
    given = prompt.build(ctx, media=media)
    result = model.run(given, ctx, draft.budget)
    if result.failure == Failure.REJECTED and media:  # most likely a file that the API cannot read
        given = dataclasses.replace(given, messages=episode.transcript(ctx.earlier, ctx.pending, {}))
        result = model.run(given, ctx, draft.budget)

    unfounded = _review(ctx, given, result, draft)
    if unfounded:
        result = model.run(_with_correction(ctx, given, result, unfounded), ctx, draft.budget)
        unfounded = _review(ctx, given, result, draft)
    if unfounded:
        tried = _("The bot twice gave figures with no source: %(figures)s.") % {"figures": ", ".join(unfounded)}
        return _give_up(ctx, draft, "ungrounded", tried)

    if result.failure == Failure.OUTAGE:
        model_is_down = availability.model_failed()
        if model_is_down:
            draft.failure = result.failure
            return _without_model(ctx, draft)
    else:
        availability.model_answered()

    said_nothing = not result.text and not ctx.has_spoken
    if result.failure or said_nothing:
        failure = result.failure or "empty"
        tried = _("The model gave no usable answer (%(failure)s).") % {"failure": failure}
        return _give_up(ctx, draft, failure, tried)
    draft.text = formatting.to_whatsapp(result.text) or result.text
    _keep_promises(ctx, draft)
    return draft


def _without_model(ctx: TurnContext, draft: Draft) -> Draft:
    _drop_models_messages(ctx)
    draft.backend = "menu"
    menu_backend.answer(ctx)
    return draft


def _review(ctx: TurnContext, given: Prompt, result: Result, draft: Draft) -> list[str]:
    """Returns the figures that have no source. If there are any, the model's staged messages are dropped."""
    if result.failure:
        return []
    staged = [message for message in ctx.effects.staged if message.by_model]
    bodies = [message.text for message in staged]
    titles = [option["title"] for message in staged for option in message.options]
    text = "\n".join([result.text, *bodies, *titles])
    unfounded = grounding.unfounded(text, ctx, given)
    if unfounded:
        draft.blocks.append({"draft": text.strip(), "figures": unfounded})
        _drop_models_messages(ctx)
    return unfounded


def _with_correction(ctx: TurnContext, given: Prompt, result: Result, unfounded: list[str]) -> Prompt:
    calls = [{"tool": call.tool, "arguments": call.arguments, "result": call.result} for call in ctx.calls]
    correction = CORRECTION.format(figures=prompt.quoted(unfounded), calls=prompt.quoted(calls))
    more = [
        {"role": "assistant", "content": [{"type": "text", "text": result.text or "[options]"}]},
        {"role": "user", "content": [{"type": "text", "text": correction}]},
    ]
    return dataclasses.replace(given, messages=[*given.messages, *more])


def _keep_promises(ctx: TurnContext, draft: Draft) -> None:
    if handoffs.handed_off(ctx):
        return
    said = "\n".join([draft.text, *(message.text for message in ctx.effects.staged if message.by_model)])
    if ctx.conversation.state == Conversation.State.BOT and promises.a_person(said):
        tried = _("The bot told the customer that a person would answer: “%(text)s”") % {"text": said[:500]}
        handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, tried)


def _give_up(ctx: TurnContext, draft: Draft, failure: str, tried: str) -> Draft:
    _drop_models_messages(ctx)
    draft.failure = failure
    if not handoffs.handed_off(ctx):
        # A model that tried to hand off and then said nothing has done nothing to apologise for.
        meant_to_hand_off = failure == "empty" and any(call.tool == handoffs.TOOL for call in ctx.calls)
        draft.text = "" if meant_to_hand_off else ctx.business.say("apology")
        handoffs.hand_off(ctx, HANDOFF_REASONS.get(failure, Reason.TOOL_FAILURE), tried)
    return draft


def _drop_models_messages(ctx: TurnContext) -> None:
    ctx.effects.staged = [message for message in ctx.effects.staged if not message.by_model]
