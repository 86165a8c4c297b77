"""The products that go in the prompt unasked, so that a price question needs no search."""

import itertools

from commerce import catalogue, quantities
from commerce.catalogue import listing, tags
from commerce.catalogue.listing import Listed
from commerce.for_model import option_groups, results, seen, variants
from commerce.orders import requests
from conversations.context import TurnContext
from conversations.prompt import quoted
from knowledge import findings

BUDGET = 6000  # characters, of both lists together
MOST_FOR_A_MESSAGE = 45
MOST_FOR_ONE_THING = 10
MOST_CARRIED = 25
MOST_THINGS = 30  # that one message may ask for
FOR_THE_MESSAGE = (
    "Products that a search for the customer's message found, at their prices (SKU | product | price). Use them only "
    "if they are what is being asked for. There may be others: search before saying that we have none."
)
FROM_EARLIER = "Products that came up earlier in this chat, at their prices now:"


def text(ctx: TurnContext) -> str:
    found = _for_the_message(ctx)
    earlier = [*seen.SEARCHED_PRODUCTS.recall(ctx), *seen.OFFERED_PRODUCTS.recall(ctx)]
    carried = [pk for pk in dict.fromkeys(earlier) if pk not in found][:MOST_CARRIED]
    seen.OFFERED_PRODUCTS.keep(ctx, found)
    lines: dict[int, str] = {}
    room = BUDGET
    products = catalogue.each_family_once(catalogue.load(found + carried))
    candidates = listing.of(products, category_id=ctx.client.category_id)
    for one in candidates:
        described = line(ctx, one)
        room -= len(described) + 1
        if room < 0:
            break
        lines[one.product.pk] = described
    parts = []
    for heading, ids in ((FOR_THE_MESSAGE, found), (FROM_EARLIER, carried)):
        if listed := [lines[pk] for pk in ids if pk in lines]:
            parts += [heading, *listed]
    return "\n".join(parts + option_groups.lines_for(candidates[: len(lines)], ctx.business))


def _for_the_message(ctx: TurnContext) -> list[int]:
    """The best for each thing that they name, then the second best for each, and so on."""
    ads = [message.info.ad.headline for message in ctx.pending if message.info.ad]
    chosen = [choice.option_id for message in ctx.pending if (choice := message.info.choice)]  # an id is often a SKU
    things = requests.things_named("\n".join([ctx.text, *ads]))[:MOST_THINGS]
    rankings = []
    if things:
        rankings = catalogue.rank(things, most=MOST_FOR_ONE_THING, client=ctx.client, by_family=True, cautiously=True)
    if any(ranking.match == "all_terms" for ranking in rankings):
        findings.record_answered_elsewhere(ctx)
    by_place = itertools.zip_longest(*(ranking.ids for ranking in rankings))
    ids = [pk for sku in chosen for pk in catalogue.with_sku(sku)] + [pk for place in by_place for pk in place if pk]
    return list(dict.fromkeys(ids))[:MOST_FOR_A_MESSAGE]


def line(ctx: TurnContext, listed: Listed) -> str:
    """Such as `YER-01 | "Yerba 1 kg · Del Monte" | $ 1.200; $ 1.100 from 10; 3 in stock`."""
    business = ctx.business
    product = listed.product
    tag = tags.of(product, ctx.client.category_id, business)
    notes = [business.money(tag.price)]
    if tag.sale_price:
        notes.append(f"on offer at {business.money(tag.sale_price)}")
    notes += [f"{business.money(amount)} from {quantities.as_json(least)}" for least, amount in tag.volume_prices]
    if product.step == quantities.FINEST_STEP:
        notes.append("any fraction")
    elif product.step != 1:
        notes.append(f"in steps of {quantities.as_json(product.step)}")
    if product.minimum != product.step:
        notes.append(f"minimum {quantities.as_json(product.minimum)}")
    if listed.variants:
        notes.append(quoted(variants.of(ctx, listed)))
    elif product.stock is not None:
        notes.append(f"{quantities.as_json(product.stock)} in stock" if product.stock else "sold out")
    notes += results.when_it_is_sold(product, business)
    if product.has_photo:
        notes.append("has a photo")
    if listed.groups:
        notes.append(f"option groups {option_groups.ids(listed.groups)}")
    return f"{product.sku} | {quoted(listed.label)} | {'; '.join(notes)}"
