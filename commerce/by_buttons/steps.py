"""Takes one step: find or browse, quantity, and more or done. checkout.py has the steps after those."""

import functools
import math
from collections.abc import Callable
from decimal import Decimal

from commerce import catalogue, quantities
from commerce.by_buttons import browsing, checkout, state
from commerce.by_buttons.choosing import Dish
from commerce.by_buttons.state import Action, Awaited, CartLine, Step
from commerce.catalogue import product_prices, tags, wording
from commerce.for_model import seen
from commerce.models import Product
from commerce.orders import errors, estimates
from commerce.orders.estimates import Request
from commerce.orders.in_words import summaries
from commerce.quantities import Quantity
from common.units import WrittenQuantity
from conversations.context import TurnContext
from conversations.models import Business
from skills_app.tools import Staged

MOST_LINES = 50
USUAL_FRACTIONS = (Decimal("0.25"), Decimal("0.5"), Decimal(1))


def take(ctx: TurnContext, step: Step) -> Staged:
    """Prices and stock may have changed since a button was sent, so any step may find the cart no longer valid."""
    try:
        return HANDLERS[step.action](ctx, step)
    except errors.UnknownProduct as error:
        return state.after(ctx.business.say("cart_product_gone"), take(ctx, step.without(error.sku).then(Action.CART)))
    except (errors.QuantityNotSold, errors.NotAStep) as error:
        sku = error.sku if isinstance(error, errors.NotAStep) else error.product.sku
        was_being_added = step.action in (Action.ADD, Action.ADD_CHOSEN) and step.sku == sku
        return _ask_quantity(ctx, step if was_being_added else step.without(sku), _product(sku), again=True)
    except errors.WrongOptions as error:
        notice = ctx.business.say("options_changed", product=error.product.label)
        return state.after(notice, take(ctx, step.without_line(error.key).then(Action.CART)))


def _take_next(ctx: TurnContext, step: Step) -> Staged:
    """For what they typed, such as "3 fardos de yerba". If it can be only one product, they need not pick it."""
    if not step.wanted:
        return _cart(ctx, step)
    query, step = step.wanted[0], step.but(wanted=step.wanted[1:])
    result = catalogue.search(query, limit=1, client=ctx.client)
    if result.match == "none":
        return state.after(ctx.business.say("cart_not_found", product=query), take(ctx, step.then(Action.TAKE_NEXT)))
    if result.total == 1 and result.match == "all_terms":
        return take(ctx, step.then(Action.PICK, sku=result.products[0].sku, query=query))
    return browsing.found(ctx, step.then(Action.FIND, query=query))


def _pick(ctx: TurnContext, step: Step) -> Staged:
    product = _product(step.sku)
    if money := wording.sum_of_money(step.query):
        return _offer_its_worth(ctx, step, product, money)
    query = wording.of_query(step.query)
    number = query.count or query.measure
    said = WrittenQuantity(number, query.measure).of(is_measured=product.is_fractional) if number else None
    if said:
        return take(ctx, step.then(Action.ADD, sku=product.sku, quantity=str(said)))
    return _ask_quantity(ctx, step, product)


def _offer_its_worth(ctx: TurnContext, step: Step, product: Product, money: wording.Sum) -> Staged:
    """A sum of money is never taken for a quantity. They are shown what it buys, and tap that or type another."""
    business = ctx.business
    quantity = product_prices.quantity_for(
        money.amount, product, category_id=ctx.client.category_id, currency=business.currency
    )
    offered = [quantity] if quantity else []
    if not money.is_certain and not product.is_fractional:
        offered.append(quantities.exact(money.amount))
    if not offered:
        return _ask_quantity(ctx, step, product, again=True)
    worth = business.say(
        "cart_worth", total=business.money(money.amount), quantity=_shown(ctx.business, product, quantity)
    )
    lines = [
        tags.line(product, ctx.client.category_id, business),
        worth if quantity else "",
        business.say("cart_how_much"),
    ]
    return state.message(lines, _ways_to_add(ctx.business, step, product, offered), Awaited.QUANTITY)


def _photo(ctx: TurnContext, step: Step) -> Staged:
    product = _product(step.sku)
    if product.has_photo:
        ctx.stage(tags.photo(product, ctx.client.category_id, ctx.business))
    return _ask_quantity(ctx, step, product, offer_photo=False)


def _ask_quantity(
    ctx: TurnContext, step: Step, product: Product, *, again: bool = False, offer_photo: bool = True
) -> Staged:
    business = ctx.business
    if product.is_sold_out_for_now or (product.stock is not None and product.stock < product.minimum):
        return _sold_out(ctx, step, product)
    shown = functools.partial(_shown, business, product)
    lines = [business.say("cart_bad_quantity") if again else "", tags.line(product, ctx.client.category_id, business)]
    if product.minimum != product.step:
        lines.append(business.say("cart_minimum", quantity=shown(product.minimum)))
    if product.step not in (1, quantities.FINEST_STEP) or (again and product.step == 1):
        lines.append(business.say("cart_steps", quantity=shown(product.step)))
    if again and product.stock is not None:
        lines.append(business.say("cart_stock", quantity=shown(product.stock)))
    lines.append(business.say("cart_how_much"))
    choices = _ways_to_add(ctx.business, step, product, _suggested(product))
    if product.has_photo and offer_photo:
        choices.append((business.say("cart_photo"), step.then(Action.PHOTO, sku=product.sku)))
    return state.message(lines, choices, Awaited.QUANTITY)


def _ways_to_add(business: Business, step: Step, product: Product, offered: list[Quantity]) -> list[tuple[str, Step]]:
    return [
        (_shown(business, product, one), step.then(Action.ADD, sku=product.sku, quantity=str(one))) for one in offered
    ]


def _shown(business: Business, product: Product, quantity: Quantity) -> str:
    return quantities.with_measure(quantity, quantities.measure_of(product.unit), business.locale)


def _suggested(product: Product) -> list[Decimal | int]:
    usual: list[Decimal | int] = [one for one in USUAL_FRACTIONS if one >= product.minimum and not one % product.step]
    if len(usual) < 2:
        least = quantities.exact(math.ceil(Decimal(product.minimum) / product.step) * product.step)
        usual = [least * times for times in (1, 2, 3)]
    return [one for one in usual if product.stock is None or one <= product.stock] or [product.minimum]


def _add(ctx: TurnContext, step: Step) -> Staged:
    dish = Dish.of(ctx, step, _product(step.sku))
    if dish.product.is_sold_out_for_now:
        return _sold_out(ctx, step, dish.product)
    return _ask_about(ctx, step, dish) if dish.groups else _add_chosen(ctx, step)


def _choose(ctx: TurnContext, step: Step) -> Staged:
    return _ask_about(ctx, step, Dish.of(ctx, step, _product(step.sku)))


def _ask_about(ctx: TurnContext, step: Step, dish: Dish) -> Staged:
    if not dish.can_be_made:
        return _sold_out(ctx, step, dish.product)
    if step.action == Action.ASK_NOTE:
        return dish.ask_note()
    return dish.ask_count() if step.action == Action.ASK_COUNT else dish.next_question()


def _add_chosen(ctx: TurnContext, step: Step) -> Staged:
    cart = {line.wanted.key: line for line in step.cart}
    line = CartLine(step.sku, step.quantity, step.options, step.note)
    key = line.wanted.key
    if key in cart:
        line = line._replace(quantity=str(Decimal(cart[key].quantity) + Decimal(step.quantity)))
    elif len(cart) >= MOST_LINES:
        return state.after(ctx.business.say("cart_full"), _cart(ctx, step.but(wanted=())))
    added = step.then(Action.TAKE_NEXT, cart=tuple((cart | {key: line}).values()))
    try:
        estimates.estimate(ctx.client, Request(items=added.items), ctx.business)  # raises if that much is not sold
    except errors.WrongOptions:
        estimates.estimate(ctx.client, Request(items=step.items), ctx.business)  # raises if an older line is at fault
        if not step.options:  # the options of an older line need it too
            return _ask_quantity(ctx, step, _product(step.sku), again=True)
        again = step.then(Action.CHOOSE, sku=step.sku, quantity=step.quantity, note=step.note)
        return state.after(ctx.business.say("options_ran_out"), _choose(ctx, again))
    return take(ctx, added)


def _sold_out(ctx: TurnContext, step: Step, product: Product) -> Staged:
    notice = ctx.business.say("cart_sold_out", product=product.label)
    return state.after(notice, take(ctx, step.then(Action.TAKE_NEXT)))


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
    lines = [say("cart_which")]
    for number, line in numbered:
        lines += [f"{number}. {line.described(ctx.business.locale)}", *line.details]
    choices = [(f"{number}. {line.name}", step.then(Action.REMOVE, sku=line.key)) for number, line in numbered]
    return state.message(lines, [*choices, (say("cart_show"), step.then(Action.CART))], Awaited.PRODUCT)


def _remove(ctx: TurnContext, step: Step) -> Staged:
    left = step.without_line(step.sku).then(Action.CART)
    return take(ctx, left) if left.cart else state.after(ctx.business.say("cart_empty"), take(ctx, left))


def _product(sku: str) -> Product:
    product = Product.objects.filter(active=True).by_sku([sku.upper()]).get(sku.upper())
    if product is None:
        raise errors.UnknownProduct(sku)
    return product


HANDLERS: dict[str, Callable[[TurnContext, Step], Staged]] = {
    Action.BROWSE: browsing.start,
    Action.OPEN: browsing.section,
    Action.LIST: browsing.listed,
    Action.FIND: browsing.found,
    Action.TAKE_NEXT: _take_next,
    Action.VARIANTS: browsing.variants,
    Action.PICK: _pick,
    Action.PHOTO: _photo,
    Action.OFFERS: browsing.offers,
    Action.ADD: _add,
    Action.CHOOSE: _choose,
    Action.ASK_COUNT: _choose,
    Action.ASK_NOTE: _choose,
    Action.ADD_CHOSEN: _add_chosen,
    Action.CART: _cart,
    Action.ASK_REMOVAL: _ask_removal,
    Action.REMOVE: _remove,
    Action.ASK_DELIVERY: checkout.ask_delivery,
    Action.DELIVER: checkout.deliver,
    Action.ASK_LOCATION: checkout.ask_location,
    Action.QUOTE: checkout.quote,
}
