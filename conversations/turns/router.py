"""Answers whatever needs no model, and says when the rest does."""

import dataclasses
from datetime import timedelta
from enum import StrEnum

from django.utils import timezone
from django.utils.translation import gettext as _

from conversations import options
from conversations.context import TurnContext
from conversations.models import Conversation, Message, Reason, Turn
from conversations.receiving import intents
from conversations.receiving.inbound import intent_of
from conversations.receiving.intents import Intent
from conversations.turns import episode, handoffs, menu
from skills_app import registry
from skills_app.tools import Call, Json, Staged

MOST_TRIES = 3
FLOOD_TURNS, FLOOD_PERIOD, FLOOD_MUTE = 20, timedelta(minutes=5), timedelta(hours=1)
Kind = Message.Kind


class Route(StrEnum):
    AGENT = "agent"
    ACTION = "action"
    STALE = "stale_option"
    CONSENT = "consent"
    UNREADABLE = "unreadable"
    GREETING = "greeting"
    THANKS = "thanks"
    ACKNOWLEDGEMENT = "acknowledgement"
    NOTHING = "nothing"
    STAFF = "staff"
    FLOOD = "flood"
    PAUSED = "paused"
    CRASHED = "crashed"


def stopped(ctx: TurnContext) -> Route | None:
    """Reasons for the bot not to read the messages at all."""
    conversation, now = ctx.conversation, timezone.now()
    if conversation.state == Conversation.State.HUMAN:
        return Route.STAFF
    if not ctx.pending or ctx.client.blocked:
        return Route.NOTHING
    if conversation.muted_until and conversation.muted_until > now:
        return Route.FLOOD
    if conversation.attempts > MOST_TRIES:
        handoffs.hand_off(ctx, Reason.TOOL_FAILURE, _("Answering this message crashed three times."))
        return Route.CRASHED
    if ctx.earlier and _is_flooding(conversation):
        trouble = _("The bot answered 20 times in 5 minutes and has stopped. The other side may be a bot too.")
        handoffs.tell_staff(ctx, Reason.NO_PROGRESS, trouble)
        ctx.note("muted_until", (now + FLOOD_MUTE).isoformat())
        return Route.FLOOD
    return None


def route(ctx: TurnContext, media: dict[int, list[Json]]) -> Route:
    """Stages the fixed replies and runs the tapped calls. AGENT means that something is left for the model."""
    routes = {message: _classify(ctx, message, readable=message.pk in media) for message in ctx.pending}
    found = set(routes.values())
    if consents := [message for message, one in routes.items() if one == Route.CONSENT]:
        ctx.say("opted_out" if intent_of(consents[-1]) == Intent.OPT_OUT else "opted_in")
    if ctx.business.paused and found - {Route.CONSENT, Route.NOTHING}:
        if ctx.conversation.state == Conversation.State.BOT:
            handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, _("The bot is paused."))
        return Route.PAUSED
    if Route.STALE in found:
        ctx.say("stale_option")
    for choice in {
        m.details["choice"]["id"]: m.details["choice"] for m, r in routes.items() if r == Route.ACTION
    }.values():
        if "say" in choice:
            ctx.vouch(choice["say"])
            ctx.stage(Staged(choice["say"]))
        else:
            run_directly(ctx, Call(**choice["call"]))
    if found & {Route.AGENT, Route.UNREADABLE} and (call := registry.interception(ctx)):
        run_directly(ctx, call)
        return Route.ACTION
    chosen = next(one for one in Route if one in found)
    if chosen == Route.UNREADABLE:
        audio = any(a.content_type.startswith("audio/") for m in ctx.pending for a in m.attachments.all())
        ctx.say("unreadable_audio" if audio else "unreadable")
    elif chosen == Route.GREETING:
        _greet(ctx)
    elif chosen in (Route.THANKS, Route.ACKNOWLEDGEMENT):
        key = "thanks" if chosen == Route.THANKS else "acknowledged"
        ctx.stage(Staged(ctx.business.say(key), topic=options.COURTESY))
    return chosen


def run_directly(ctx: TurnContext, call: Call) -> None:
    """With no model to read the result, the tool speaks for itself. If it cannot, a person does."""
    outcome = registry.dispatch(call.tool, call.arguments, dataclasses.replace(ctx, direct=True))
    error = outcome.result["error_type"] if outcome.is_error else None
    if error in ("timeout", "tool_failure", "circuit_open", "rate_limited") or not (error or ctx.has_spoken):
        failed = _("The tool %(tool)s failed (%(error)s).") % {"tool": call.tool, "error": error or "no reply"}
        handoffs.hand_off(ctx, Reason.TOOL_FAILURE, failed)
    elif error and not ctx.effects.staged:
        ctx.say("stale_option")


def needs_a_reply(messages: list[Message]) -> bool:
    """Whether staff owe an answer to these, which they do not to thanks, a reaction or an opt-out."""
    closing = (Intent.THANKS, Intent.OPT_OUT, Intent.OPT_IN)
    return any(m.kind not in (Kind.REACTION, Kind.STICKER) and intent_of(m) not in closing for m in messages)


def _classify(ctx: TurnContext, message: Message, *, readable: bool) -> Route:
    if message.kind == Kind.REACTION:
        return Route.NOTHING
    intent = intent_of(message)
    if intent in (Intent.OPT_OUT, Intent.OPT_IN):
        return Route.CONSENT
    if choice := options.resolve(message, ctx.earlier, episode_after=ctx.conversation.episode_after):
        message.details["choice"] = choice
        message.save(update_fields=["details"])
        return Route.STALE if choice["stale"] else Route.ACTION if {"call", "say"} & set(choice) else Route.AGENT
    if message.kind == Kind.UNSUPPORTED or (message.kind == Kind.MEDIA and not (readable or _has_words(message))):
        return Route.UNREADABLE
    if message.kind == Kind.STICKER:
        return Route.ACKNOWLEDGEMENT if ctx.earlier else Route.GREETING
    if intent == Intent.ACKNOWLEDGEMENT:
        return Route.AGENT if _awaits_an_answer(ctx, message) else Route.ACKNOWLEDGEMENT
    return {Intent.GREETING: Route.GREETING, Intent.THANKS: Route.THANKS}.get(intent, Route.AGENT)


def _has_words(message: Message) -> bool:
    """A transcript or a caption. A document's own file name, which comes as its text, is neither."""
    stem, _dot, extension = message.text.rpartition(".")
    is_file_name = bool(stem) and extension.isalnum() and len(extension) <= 4
    return bool(message.details.get("transcript") or (message.text and not is_file_name))


def _awaits_an_answer(ctx: TurnContext, message: Message) -> bool:
    said = [one.text for one in options.last_turn(ctx.earlier)] + [message.details.get("quote", {}).get("text", "")]
    return any(map(intents.asks, said)) or options.still_open(ctx.earlier) is not None


def _greet(ctx: TurnContext) -> None:
    if episode.has_gone_quiet(ctx.earlier, ctx.pending[0]) and not registry.anything_unfinished(ctx):
        ctx.note("episode_after", ctx.pending[0].pk - 1)
    menu.greet(ctx)


def _is_flooding(conversation: Conversation) -> bool:
    # Handing a chat back sets muted_until to that moment, so the count starts again.
    since = max(filter(None, [timezone.now() - FLOOD_PERIOD, conversation.muted_until]))
    return conversation.turns.filter(started_at__gte=since, outcome=Turn.Outcome.ANSWERED).count() >= FLOOD_TURNS
