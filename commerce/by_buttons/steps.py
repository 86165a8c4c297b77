"""Takes one step: find or browse, quantity, more or done, delivery, address, and then the usual summary."""

import dataclasses
import math
from collections.abc import Callable
from decimal import Decimal

from commerce import catalogue, quantities
from commerce.by_buttons import answers, browsing, state
from commerce.by_buttons.state import Action, Awaited, Step
from commerce.catalogue import tags, wording
from commerce.for_model import seen
from commerce.models import DeliveryOption, Product
from commerce.orders import errors, estimates, quotes, summaries
from commerce.orders.estimates import Request
from common.text import join_filled
from conversations.context import TurnContext
from conversations.turns import menu
from conversations.turns.review.reading.quantities import Quantity as Said
from skills_app.tools import Staged

MOST_LINES = 50
USUAL_FRACTIONS = (Decimal("0.25"), Decimal("0.5"), Decimal(1))


def take(ctx: TurnContext, step: Step) -> Staged:
    """Prices and stock may have changed since a button was sent, so any step may find the cart no longer valid."""
    try:
        return HANDLERS[step.action](ctx, step)
    except errors.UnknownProduct as error:
        return _after(ctx.business.say("cart_product_gone"), take(ctx, step.without(error.sku).then(Action.CART)))
    except (errors.QuantityNotSold, errors.NotAStep) as error:
        sku = error.sku if isinstance(error, errors.NotAStep) else error.product.sku
        was_being_added = step.action == Action.ADD and step.sku == sku
        return _ask_quantity(ctx, step if was_being_added else step.without(sku), _product(sku), again=True)


def _take_next(ctx: TurnContext, step: Step) -> Staged:
    """For what they typed, such as "3 fardos de yerba". If it can be only one product, they need not pick it."""
    if not step.wanted:
        return _cart(ctx, step)
    query, step = step.wanted[0], step.but(wanted=step.wanted[1:])
    result = catalogue.search(query, limit=1, client=ctx.client)
    if result.match == "none":
        return _after(ctx.business.say("cart_not_found", product=query), take(ctx, step.then(Action.TAKE_NEXT)))
    if result.total == 1 and result.match == "all_terms":
        return take(ctx, step.then(Action.PICK, sku=result.products[0].sku, query=query))
    return browsing.found(ctx, step.then(Action.FIND, query=query))


def _pick(ctx: TurnContext, step: Step) -> Staged:
    product = _product(step.sku)
    query = wording.of_query(step.query)
    number = query.count or query.measure
    said = Said(number, query.measure, 0).of(is_measured=product.is_fractional) if number else None
    if said:
        return take(ctx, step.then(Action.ADD, sku=product.sku, quantity=str(said)))
    return _ask_quantity(ctx, step, product)


def _ask_quantity(ctx: TurnContext, step: Step, product: Product, *, again: bool = False) -> Staged:
    business = ctx.business
    if product.stock is not None and product.stock < product.minimum:
        return _after(business.say("cart_sold_out", product=product.label), take(ctx, step.then(Action.TAKE_NEXT)))
    measure = quantities.measure_of(product.unit)

    def shown(quantity: Decimal | int) -> str:
        return f"{quantities.show(quantity, business.locale)} {measure}".strip()

    lines = [business.say("cart_bad_quantity") if again else "", tags.line(product, ctx.client.category_id, business)]
    if product.minimum != product.step:
        lines.append(business.say("cart_minimum", quantity=shown(product.minimum)))
    if product.step not in (1, quantities.FINEST_STEP) or (again and product.step == 1):
        lines.append(business.say("cart_steps", quantity=shown(product.step)))
    if again and product.stock is not None:
        lines.append(business.say("cart_stock", quantity=shown(product.stock)))
    lines.append(business.say("cart_how_much"))
    choices = [(shown(one), step.then(Action.ADD, sku=product.sku, quantity=str(one))) for one in _suggested(product)]
    return state.message(lines, choices, Awaited.QUANTITY)


def _suggested(product: Product) -> list[Decimal | int]:
    usual: list[Decimal | int] = [one for one in USUAL_FRACTIONS if one >= product.minimum and not one % product.step]
    if len(usual) < 2:
        least = quantities.exact(math.ceil(Decimal(product.minimum) / product.step) * product.step)
        usual = [least * times for times in (1, 2, 3)]
    return [one for one in usual if product.stock is None or one <= product.stock] or [product.minimum]


def _add(ctx: TurnContext, step: Step) -> Staged:
    cart = dict(step.cart)
    if step.sku not in cart and len(cart) >= MOST_LINES:
        return _after(ctx.business.say("cart_full"), _cart(ctx, step))
    cart[step.sku] = str(Decimal(cart.get(step.sku, 0)) + Decimal(step.quantity))
    added = step.then(Action.TAKE_NEXT, cart=tuple(cart.items()))
    estimates.estimate(ctx.client, Request(items=added.items), ctx.business)  # raises if that much is not sold
    return take(ctx, added)


def _cart(ctx: TurnContext, step: Step) -> Staged:
    say = ctx.business.say
    if not step.cart:
        return browsing.start(ctx, step.then(Action.BROWSE))
    estimate = estimates.estimate(ctx.client, Request(items=step.items), ctx.business)
    seen.SEARCHED_PRODUCTS.keep(ctx, [line.product_id for line in estimate.lines if line.product_id])
    lines = [say("cart_title"), *summaries.priced_lines(estimate.quote, ctx.business, estimate.lines), say("cart_next")]
    choices = [
        (say("cart_done"), step.then(Action.ASK_DELIVERY)),
        (say("cart_more"), step.then(Action.BROWSE)),
        (say("cart_remove"), step.then(Action.ASK_REMOVAL)),
    ]
    return state.message(lines, choices)


def _ask_removal(ctx: TurnContext, step: Step) -> Staged:
    say = ctx.business.say
    estimate = estimates.estimate(ctx.client, Request(items=step.items), ctx.business)
    numbered = list(enumerate(estimate.lines, start=1))
    lines = [say("cart_which"), *(f"{number}. {line.described(ctx.business.locale)}" for number, line in numbered)]
    choices = [(f"{number}. {line.name}", step.then(Action.REMOVE, sku=line.sku)) for number, line in numbered]
    return state.message(lines, [*choices, (say("cart_show"), step.then(Action.CART))], Awaited.PRODUCT)


def _remove(ctx: TurnContext, step: Step) -> Staged:
    left = step.without(step.sku).then(Action.CART)
    return take(ctx, left) if left.cart else _after(ctx.business.say("cart_empty"), take(ctx, left))


def _ask_delivery(ctx: TurnContext, step: Step) -> Staged:
    offered = list(DeliveryOption.objects.all())
    if not offered:
        return Staged(ctx.business.say("cart_needs_a_person"), [menu.person_option(ctx)])
    lines = [ctx.business.say("cart_which_delivery"), *answers.deliveries(offered, ctx.business)]
    choices = [(option.name, step.then(Action.DELIVER, delivery=option.code)) for option in offered]
    return state.message(lines, [*choices, (ctx.business.say("cart_show"), step.then(Action.CART))])


def _deliver(ctx: TurnContext, step: Step) -> Staged:
    """The minimum is checked now, so that nobody types an address for nothing."""
    say = ctx.business.say
    try:
        estimate = estimates.estimate(ctx.client, Request(items=step.items, delivery=step.delivery), ctx.business)
    except (errors.UnknownDelivery, errors.NoDeliveryOptions):
        return _ask_delivery(ctx, step)
    another = (say("cart_other_delivery"), step.then(Action.ASK_DELIVERY, delivery=step.delivery))
    if estimate.priced.shortfall:
        short = say("cart_under_minimum", total=ctx.business.money(estimate.priced.shortfall))
        return state.message([short], [(say("cart_more"), step.then(Action.BROWSE)), another])
    if not (estimate.option and estimate.option.needs_address):
        return _quote(ctx, step)
    if known := ctx.client.delivery_address:
        same = (say("cart_that_address"), step.then(Action.QUOTE, delivery=step.delivery, address=known))
        return state.message([say("cart_known_address", address=known)], [same, another], Awaited.ADDRESS)
    return state.message([say("cart_which_address")], [another], Awaited.ADDRESS)


def _quote(ctx: TurnContext, step: Step) -> Staged:
    request = Request(items=step.items, delivery=step.delivery, address=step.address)
    try:
        return summaries.summary(quotes.create(ctx.lock(), request, ctx.business), ctx.business)
    except (errors.UnderMinimum, errors.AddressNeeded, errors.UnknownDelivery, errors.NoDeliveryOptions):
        return _deliver(ctx, step)
    except errors.AnotherZone:
        return _after(ctx.business.say("cart_another_zone"), _ask_delivery(ctx, step))
    except errors.DateNotOffered:
        return _after(ctx.business.say("cart_no_date"), _ask_delivery(ctx, step))


def _product(sku: str) -> Product:
    product = Product.objects.filter(active=True).by_sku([sku.upper()]).get(sku.upper())
    if product is None:
        raise errors.UnknownProduct(sku)
    return product


def _after(notice: str, message: Staged) -> Staged:
    return dataclasses.replace(message, text=join_filled("\n", [notice, message.text]))


HANDLERS: dict[str, Callable[[TurnContext, Step], Staged]] = {
    Action.BROWSE: browsing.start,
    Action.OPEN: browsing.section,
    Action.LIST: browsing.listed,
    Action.FIND: browsing.found,
    Action.TAKE_NEXT: _take_next,
    Action.PICK: _pick,
    Action.ADD: _add,
    Action.CART: _cart,
    Action.ASK_REMOVAL: _ask_removal,
    Action.REMOVE: _remove,
    Action.ASK_DELIVERY: _ask_delivery,
    Action.DELIVER: _deliver,
    Action.QUOTE: _quote,
}
