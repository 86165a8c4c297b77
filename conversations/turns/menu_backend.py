"""Answers with no model, for a business with no API key and for everybody during an outage.

It knows nothing about any business. Each skill recognises its own requests in a `without_model` hook, and every fact
in a reply comes from a tool.
"""

import dataclasses
import itertools
import re
from datetime import date, timedelta

from babel.dates import format_skeleton, get_day_names
from django.utils.text import capfirst

from common.text import join_filled, plain, words
from conversations import hours, options
from conversations.context import NEVER_WAIT, TurnContext
from conversations.models import Business, Reason
from conversations.outbound import formatting
from conversations.turns import handoffs, menu, router
from conversations.wording import intents
from knowledge import findings, language, passages
from knowledge.search import search
from skills_app import registry
from skills_app.tools import Call, Staged

LONGEST_QUERY = 2000
DAYS_TOLD_AHEAD = 45  # of closed dates and special hours
TICKETS = re.compile(
    r"\b(mis?|my|estado|status)\b.*\b(reclamos?|tickets?|consultas?|requests?|complaints?)\b|^tickets?$"
)
HOURS = re.compile(
    r"\b(?:horarios?|(?:a|hasta) que hora (?:abren|cierran|atienden|estan)|abren|abris|cierran|cerras|atienden"
    r"|abiertos?|feriados?|opening hours|hours|open|close|closed)\b"
)
# Words that ask, and say nothing of what about. They would count against a passage that lacks them.
ASKING = re.compile(
    r"\b(?:hago|hacen?|hacer|haces|puedo|pueden?|podes|quiero|necesito|saber|sale|cuesta|cobran|precio|costo"
    r"|hoy|manana|ahora|lunes|martes|miercoles|jueves|viernes|sabados?|domingos?"
    r"|want|need|know|cost|today|tomorrow|now|time)\b"
)


def answer(ctx: TurnContext) -> None:
    """Stages the reply, under a line that says that no model wrote it."""
    if intents.wants_a_person(ctx.text):
        handoffs.hand_off(ctx, Reason.CLIENT_REQUESTED)
    elif intents.of(ctx.text) == intents.Intent.OPT_OUT:  # it may answer a question, but now no model can tell
        router.run_directly(ctx, Call("opt_out"))
    elif call := _agreed_call(ctx) or _tickets_call(ctx) or registry.call_without_model(ctx):
        router.run_directly(ctx, call)
    elif HOURS.search(plain(ctx.text)) and _has_hours(ctx.business) and not asks_for_more_than(ctx, HOURS, []):
        ctx.stage(Staged(_opening_hours(ctx.business)))
    else:
        _answer_from_documents(ctx)
    if staged := ctx.effects.staged:
        if menu.answers_an_offer(ctx) and not any(one.about.kind in NEVER_WAIT for one in staged):
            _add_the_stop_button(ctx)
        if staged[0].file:
            staged.insert(0, Staged(""))
        marked = join_filled("\n", [ctx.business.say("without_model"), staged[0].text])
        staged[0] = dataclasses.replace(staged[0], text=marked)


def asks_for_more_than(ctx: TurnContext, topic: re.Pattern[str], names: list[str]) -> bool:
    """Whether a question about a setting has words that the setting's names lack, and a document has them all."""
    known = set(words(" ".join(names))).union(*language.STOP_WORDS.values())
    others = set(words(ASKING.sub("", topic.sub("", plain(ctx.text))))) - known
    return bool(others) and ctx.offers("knowledge") and search(_query(ctx.text), limit=1).match == "all_terms"


def _add_the_stop_button(ctx: TurnContext) -> None:
    """Patterns may take "no me manden la lista" for a request for it, so whatever we answer has a way to stop."""
    stop = options.stop_offers(ctx.business)
    last = ctx.effects.staged[-1]
    if last.file:
        ctx.stage(Staged(ctx.business.say("pick_one"), [stop]))
    elif stop not in last.options:
        ctx.effects.staged[-1] = dataclasses.replace(last, options=[*last.options, stop])


def _agreed_call(ctx: TurnContext) -> Call | None:
    """The call of an open option that a typed yes may stand for, such as Confirm."""
    offer = options.still_open(ctx.earlier)
    if offer is None or not intents.is_affirmative(ctx.text):
        return None
    return next((Call(**option["call"]) for option in offer.options if option.get("on_yes")), None)


def _tickets_call(ctx: TurnContext) -> Call | None:
    """Tried before the skills' hooks, so that "mi reclamo por el pedido" is about the complaint."""
    asks_for_theirs = TICKETS.search(plain(ctx.text)) and not intents.asks_how(ctx.text)
    return Call("find_open_tickets") if asks_for_theirs and ctx.offers("ticketing") else None


def _opening_hours(business: Business) -> str:
    locale = business.reply_language
    schedule = business.schedule
    names = get_day_names("wide", locale=locale)
    closed = business.say("hours_closed")
    lines = [business.say("hours")]
    for weekday, shifts in enumerate(schedule.week if any(schedule.week) else []):
        lines.append(f"• {capfirst(names[weekday])}: {hours.shown(shifts) or closed}")
    for days, shifts in _unusual_days(business):
        when = " – ".join(format_skeleton("MMMMd", day, locale=locale) for day in dict.fromkeys([days[0], days[-1]]))
        lines.append(f"• {when}: {hours.shown(shifts) or closed}")
    if opening := schedule.next_opening(business.now()):
        day_name = f"{names[opening.weekday()]} {opening.day}"
        lines.append(business.say("hours_next", day=day_name, time=f"{opening:%H:%M}"))
    return "\n".join(lines)


def _unusual_days(business: Business) -> list[tuple[list[date], list[hours.Shift]]]:
    """The runs of coming days that are closed dates or have special hours, each with its hours."""
    schedule = business.schedule

    def unusual_hours(day: date) -> list[hours.Shift] | None:
        return schedule.shifts_on(day) if schedule.is_closed_date(day) or schedule.special_hours_on(day) else None

    days = [business.now().date() + timedelta(days=ahead) for ahead in range(hours.DAYS_SEARCHED)]
    runs = [(list(run), shifts) for shifts, run in itertools.groupby(days, unusual_hours) if shifts is not None]
    return [(run, shifts) for run, shifts in runs if run[0] <= days[DAYS_TOLD_AHEAD]]


def _has_hours(business: Business) -> bool:
    return any(business.schedule.week) or bool(_unusual_days(business))


def _query(text: str) -> str:
    return ASKING.sub("", plain(text))[:LONGEST_QUERY].strip()


def _answer_from_documents(ctx: TurnContext) -> None:
    """A passage that has only half of the question is most likely about something else."""
    business = ctx.business
    found = findings.strong_passages_in(registry.dispatch("knowledge_search", {"query": _query(ctx.text) or "?"}, ctx))
    stop = [options.stop_offers(business)] if any(message.is_an_offer for message in ctx.earlier) else []
    if not found:
        offered = menu.main_options(ctx)
        if not any(map(_calls_a_person, offered)):
            offered.append(menu.person_option(ctx))
        if stop:  # in a longer list, it would be out of sight
            offered = [*(first for first in offered[:1] if not _calls_a_person(first)), menu.person_option(ctx), *stop]
        ctx.stage(Staged(business.say("nothing_found"), offered))
        return
    best = found[0]
    parts = [
        business.say("passage_found", title=passages.own_heading(best["heading"]) or best["title"]),
        formatting.to_whatsapp(best["text"]),
        business.say("person_if_needed"),
    ]
    ctx.stage(Staged("\n\n".join(parts), [menu.person_option(ctx), *stop]))


def _calls_a_person(option: options.Option) -> bool:
    return bool(option.get("call", {}).get("tool") == handoffs.TOOL)
