"""Answers with no model, for a business with no API key and for everybody during an outage.

It knows nothing about any business. Each skill recognises its own requests in a `without_model` hook, and every fact
in a reply comes from a tool.
"""

import dataclasses
import re

from common.text import plain
from conversations import options
from conversations.context import TurnContext
from conversations.models import Reason
from conversations.outbound import formatting
from conversations.receiving import intents
from conversations.turns import handoffs, menu, router
from knowledge import findings, passages
from skills_app import registry
from skills_app.tools import Call, Staged

LONGEST_QUERY = 2000
TICKETS = re.compile(
    r"\b(mis?|my|estado|status)\b.*\b(reclamos?|tickets?|consultas?|requests?|complaints?)\b|^tickets?$"
)


def answer(ctx: TurnContext) -> None:
    """Stages the reply, under a line that says that no model wrote it."""
    if intents.wants_a_person(ctx.text):
        handoffs.hand_off(ctx, Reason.CLIENT_REQUESTED)
    elif call := _agreed_call(ctx) or _tickets_call(ctx) or registry.call_without_model(ctx):
        router.run_directly(ctx, call)
    else:
        _answer_from_documents(ctx)
    if staged := ctx.effects.staged:
        staged[0] = dataclasses.replace(staged[0], text=f"{ctx.business.say('without_model')}\n{staged[0].text}")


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


def _answer_from_documents(ctx: TurnContext) -> None:
    business = ctx.business
    found = findings.passages_in(registry.dispatch("knowledge_search", {"query": ctx.text[:LONGEST_QUERY]}, ctx))
    if not found:
        ctx.stage(Staged(business.say("nothing_found"), menu.main_options(ctx)))
        return
    best = found[0]
    parts = [
        business.say("passage_found", title=passages.own_heading(best["heading"]) or best["title"]),
        formatting.to_whatsapp(best["text"]),
        business.say("person_if_needed"),
    ]
    ctx.stage(Staged("\n\n".join(parts), [menu.person_option(ctx)]))
