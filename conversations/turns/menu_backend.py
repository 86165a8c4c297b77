"""Answers with no model, for a business with no API key and for everybody during an outage.

It knows nothing about any business: every fact in its replies comes from a tool.
"""

import re

from common.text import plain
from conversations import options
from conversations.context import TurnContext
from conversations.models import Reason
from conversations.outbound import formatting
from conversations.receiving import intents
from conversations.turns import handoffs, menu, router
from skills_app import registry
from skills_app.backends.base import Budget, Prompt, Result
from skills_app.tools import Call, Staged

TICKETS = re.compile(
    r"\b(mis?|my|estado|status)\b.*\b(reclamos?|tickets?|consultas?|requests?|complaints?)\b|^tickets?$"
)
ORDERS = re.compile(r"\b(mis?|my|estado|status)\b.*\b(pedidos?|compras?|orden(es)?|orders?)\b|^(pedidos|orders)$")
HOW_TO = re.compile(r"\b(como|puedo|how|can)\b(?! (va|viene|esta|is)\b)")
PRICES = re.compile(r"\b(precios?|cuanto (sale|cuesta|vale|esta)n?|productos?|catalogo|prices?|how much|products?)\b")
FILLER = re.compile(
    r"\b(hola|que|cual|es|el|la|los|las|un|una|de|del|lista|ver|hay|tienen|tenes|tienes|venden|quiero|saber|por|favor"
    r"|hi|what|is|are|the|of|a|list|do|does|you|have|sell|cost|please)\b"
)


class Menu:
    def run(self, prompt: Prompt, ctx: TurnContext, budget: Budget) -> Result:
        said, tools = plain(ctx.text), registry.tools(ctx)
        personal = not HOW_TO.search(said)
        if intents.wants_a_person(ctx.text):
            handoffs.hand_off(ctx, Reason.CLIENT_REQUESTED)
        elif call := _agreed_call(ctx):
            router.run_directly(ctx, call)
        elif personal and TICKETS.search(said) and "find_open_tickets" in tools:
            router.run_directly(ctx, Call("find_open_tickets"))
        elif personal and ORDERS.search(said) and "list_orders" in tools:
            router.run_directly(ctx, Call("list_orders"))
        else:
            _look_up(ctx, said)
        return Result(ctx.business.say("without_model"))


def _agreed_call(ctx: TurnContext) -> Call | None:
    offer = options.still_open(ctx.earlier)
    agreed = [option for option in offer.options if option.get("on_yes")] if offer else []
    return Call(**agreed[0]["call"]) if agreed and intents.is_affirmative(ctx.text) else None


def _look_up(ctx: TurnContext, said: str) -> None:
    business = ctx.business
    product = " ".join(FILLER.sub("", PRICES.sub("", said)).split())[:100]
    if product or PRICES.search(said):
        catalogue = registry.tools(ctx).get("search_products") and registry.dispatch(
            "search_products", {"query": product}, ctx
        )
        if catalogue and catalogue.result.get("match") == "all_terms":
            router.run_directly(ctx, Call("search_products", {"query": product}))
            return
    results = registry.dispatch("knowledge_search", {"query": ctx.text[:2000]}, ctx).result.get("results")
    if not results:
        ctx.stage(Staged(business.say("nothing_found"), menu.main_options(ctx)))
        return
    lead = business.say("passage_found", title=results[0]["heading"].rpartition(" › ")[2] or results[0]["title"])
    text = f"{lead}\n\n{formatting.to_whatsapp(results[0]['text'])}\n\n{business.say('person_if_needed')}"
    ctx.stage(Staged(text, [menu.person_option(ctx)]))
