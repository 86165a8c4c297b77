"""Answers whatever needs no model, and says when the rest does."""

import dataclasses
from datetime import timedelta
from enum import StrEnum

from django.utils import timezone
from django.utils.translation import gettext as _

from common import clock
from conversations import options
from conversations.context import TurnContext
from conversations.models import Conversation, Message, Reason, Turn
from conversations.turns import episode, handoffs, menu
from conversations.wording import intents
from conversations.wording.intents import Intent
from conversations.workers import pools
from skills_app import registry
from skills_app.tools import Call, ErrorType, Json, Mode, Staged

MOST_TRIES = 3  # claims of one conversation with no commit, before it goes to a person
# The turns of a worker that died come back together, and then any of them, or none, may have been the cause.
MOST_TRIES_IN_A_CROWD = 10
CROWD = 4
FLOOD_TURNS = 20
FLOOD_TURNS_WITH_TAPS = 100  # ordering by buttons takes a turn for every tap
FLOOD_PERIOD = timedelta(minutes=5)
FLOOD_MUTE = timedelta(hours=1)
# With no model to try something else, these leave the customer's tap unanswered.
TOOL_FAULTS = (ErrorType.TIMEOUT, ErrorType.TOOL_FAILURE, ErrorType.CIRCUIT_OPEN, ErrorType.RATE_LIMITED)
CONFIRMATIONS = {Intent.OPT_OUT: "opted_out", Intent.OPT_IN: "opted_in", Intent.STOP_OFFERS: "offers_off"}
Kind = Message.Kind


class Route(StrEnum):
    """How a turn was answered. When its messages ask for different routes, the one listed first here is taken."""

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
    conversation = ctx.conversation
    now = timezone.now()
    if conversation.state == Conversation.State.HUMAN:
        return Route.STAFF
    if not ctx.pending or ctx.client.blocked:
        return Route.NOTHING
    if conversation.state != Conversation.State.BOT and clock.is_ahead(conversation.muted_until, longest=FLOOD_MUTE):
        return Route.FLOOD
    if keeps_crashing(conversation):
        handoffs.hand_off(ctx, Reason.TOOL_FAILURE, _("Answering this message crashed several times."))
        return Route.CRASHED
    if ctx.earlier and _is_flooding(conversation):
        tried = _("The bot answered too many times in 5 minutes and has stopped. The other side may be a bot too.")
        handoffs.hand_off(ctx, Reason.NO_PROGRESS, tried, silently=True)
        ctx.mute(until=now + FLOOD_MUTE)
        return Route.FLOOD
    return None


def keeps_crashing(conversation: Conversation) -> bool:
    return conversation.attempts > (MOST_TRIES_IN_A_CROWD if pools.TURNS.busy >= CROWD else MOST_TRIES)


def route(ctx: TurnContext, media: dict[int, list[Json]]) -> Route:
    """Stages the fixed replies and runs the tapped calls. AGENT means that something is left for the model.

    Opt-outs and choices are each answered, whatever else came with them. Then one route is taken for the rest.
    """
    by_route: dict[Route, list[Message]] = {}
    for message in ctx.pending:
        by_route.setdefault(_classify(ctx, message, readable=message.pk in media), []).append(message)

    if Route.CONSENT in by_route:
        ctx.say(CONFIRMATIONS[intents.of_message(by_route[Route.CONSENT][-1])])
    if ctx.business.paused and by_route.keys() - {Route.CONSENT, Route.NOTHING}:
        if ctx.conversation.state == Conversation.State.BOT:
            handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, _("The bot is paused."))
        return Route.PAUSED
    if Route.STALE in by_route:
        ctx.say("stale_option")
    _act_on_choices(ctx, by_route.get(Route.ACTION, []))

    if (Route.AGENT in by_route or Route.UNREADABLE in by_route) and (call := registry.interception(ctx)):
        run_directly(ctx, call)
        return Route.ACTION
    if ctx.effects.awaits_wording:
        return Route.AGENT
    chosen = next(one for one in Route if one in by_route)
    _give_fixed_reply(ctx, chosen)
    return chosen


def act_while_with_staff(ctx: TurnContext) -> None:
    """The bot is silent, but a tap such as Confirm is the customer's own act, and is carried out."""
    if ctx.client.blocked or keeps_crashing(ctx.conversation):
        return
    taps = []
    for message in ctx.pending:
        if choice := options.choice_with_staff(message, ctx.earlier):
            message.record_choice(choice)
            taps.append(message)
    _act_on_choices(ctx, taps)


def run_directly(ctx: TurnContext, call: Call, mode: Mode = Mode.CODE) -> bool:
    """With no model to read the result, the tool speaks for itself. If it cannot, a person does. True if it worked."""
    direct = dataclasses.replace(ctx, direct=True, mode=mode)
    notice_before = ctx.handoff_notice
    error = registry.dispatch(call.tool, call.arguments, direct).error_type
    if error == ErrorType.TIMEOUT:  # once more, as the model is told to: the whole machine may have stalled
        error = registry.dispatch(call.tool, call.arguments, direct).error_type
    said_nothing = error is None and not ctx.has_spoken
    if error in TOOL_FAULTS and ctx.handoff_notice != notice_before:  # the tool has called a person itself
        return False
    if error in TOOL_FAULTS or said_nothing:
        tried = _("The tool %(tool)s failed (%(error)s).") % {"tool": call.tool, "error": error or "no reply"}
        handoffs.hand_off(direct, Reason.TOOL_FAILURE, tried)
    elif error and not ctx.effects.staged:
        direct.say("stale_option")
    return error is None and not said_nothing


def _classify(ctx: TurnContext, message: Message, *, readable: bool) -> Route:
    """The route that this message would take alone. A choice that it makes is recorded on it."""
    if message.kind == Kind.REACTION:
        return Route.NOTHING
    intent = intents.of_message(message)
    if intent in intents.ABOUT_CONSENT:
        return Route.CONSENT
    if choice := options.choice_in(message, ctx.earlier, episode_after=ctx.conversation.episode_after):
        message.record_choice(choice)
        if choice.stale:
            return Route.STALE
        return Route.ACTION if choice.call or choice.reply is not None else Route.AGENT
    if message.kind == Kind.UNSUPPORTED or (message.kind == Kind.MEDIA and not (readable or _has_words(message))):
        return Route.UNREADABLE
    if message.info.ad:  # the ad says what they came for, even if all that they write is "hola"
        return Route.AGENT
    if message.kind == Kind.STICKER:
        return Route.ACKNOWLEDGEMENT if ctx.earlier else Route.GREETING
    if intent == Intent.ACKNOWLEDGEMENT and not _awaits_an_answer(ctx.earlier, message):
        return Route.ACKNOWLEDGEMENT
    if intent == Intent.GREETING:
        return Route.GREETING
    if intent == Intent.THANKS:
        return Route.THANKS
    return Route.AGENT


def _act_on_choices(ctx: TurnContext, messages: list[Message]) -> None:
    """Once for each option, however many times it was tapped."""
    choices = {choice.option_id: choice for message in messages if (choice := message.info.choice)}
    for option_id, choice in choices.items():
        if choice.reply is not None:
            ctx.stage(Staged(choice.reply))
        elif choice.call:
            mode = Mode.TAP_WITH_STAFF if registry.works_with_staff(choice.call.tool) else Mode.CODE
            if run_directly(ctx, choice.call, mode) and mode == Mode.TAP_WITH_STAFF:
                ctx.served += [one.pk for one in messages if one.info.choice and one.info.choice.option_id == option_id]


def _give_fixed_reply(ctx: TurnContext, chosen: Route) -> None:
    if chosen == Route.UNREADABLE:
        files = [file for message in ctx.pending for file in message.attachments.all()]
        has_audio = any(file.content_type.startswith("audio/") for file in files)
        offered = [options.stop_offers(ctx.business)] if menu.answers_an_offer(ctx) else []
        ctx.stage(Staged(ctx.business.say("unreadable_audio" if has_audio else "unreadable"), offered))
    elif chosen == Route.GREETING:
        greeting = ctx.pending[0]
        if episode.has_gone_quiet(ctx.earlier, greeting) and not registry.anything_unfinished(ctx):
            ctx.end_episode(after=greeting.pk - 1)
        menu.greet(ctx)
    elif chosen == Route.THANKS:
        ctx.stage(Staged(ctx.business.say("thanks"), topic=options.COURTESY))
    elif chosen == Route.ACKNOWLEDGEMENT:
        ctx.stage(Staged(ctx.business.say("acknowledged"), topic=options.COURTESY))


def _has_words(message: Message) -> bool:
    """A transcript or a caption. A document's own file name, which comes as its text, is neither."""
    has_caption = message.text and not any(file.name == message.text for file in message.attachments.all())
    return bool(message.info.transcript or has_caption)


def _awaits_an_answer(earlier: list[Message], message: Message) -> bool:
    """Whether an "ok" answers a notice, a question in our last turn or in what it quotes, or an open offer."""
    if earlier and earlier[-1].may_be_answered_late:
        return True
    ours = [sent.text for sent in options.last_turn(earlier)]
    if quote := message.info.quote:
        ours.append(quote.text)
    return any(intents.asks(text) for text in ours) or options.still_open(earlier) is not None


def _is_flooding(conversation: Conversation) -> bool:
    since = timezone.now() - FLOOD_PERIOD
    if conversation.muted_until:  # handing a chat back sets it to that moment, so the count starts again
        since = max(since, conversation.muted_until)
    answered = conversation.turns.filter(started_at__range=(since, clock.latest_now()), outcome__in=Turn.REPLIED)
    routes = list(answered.values_list("route", flat=True))
    return len(routes) >= FLOOD_TURNS_WITH_TAPS or len(routes) - routes.count(Route.ACTION) >= FLOOD_TURNS
