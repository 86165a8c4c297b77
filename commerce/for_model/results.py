"""Products and sales as the model reads them in a tool's result."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal

from commerce import quantities
from commerce.catalogue import product_prices, tags
from commerce.catalogue.how_sold import selling_hours
from commerce.catalogue.listing import Listed
from commerce.for_model import option_groups, seen, variants
from commerce.models import Charge, Order, Product, Quote, SoldLine
from commerce.models.catalogue import what_adds_to
from commerce.orders.estimates import Estimate
from commerce.payments import deposits
from commerce.pricing import picks
from common.text import join_filled
from conversations import hours, money
from conversations.context import TurnContext
from conversations.models import Business
from skills_app.tools import Json

LONGEST_DESCRIPTION = 400
# How many a pack holds, as its name says: "caja x12" or "12 x 900 ml". The "x 5" of "bolsa x 5 kg" is a size.
PIECES = re.compile(r"(?i)\b(\d{1,3}) ?[x×] ?\d|\b[x×] ?(\d{1,3})(?: ?(?:u|un|unid|unidades))?$")


def amount(business: Business, value: Decimal, currency: str | None = None) -> str:
    return money.show(value, currency or business.currency, business.locale)


def products(ctx: TurnContext, found: list[Listed]) -> Json:
    """With this customer's prices. A section that they all have is given once."""
    rows = [_product(ctx, listed) for listed in found]
    shared = {}
    for key in ("section", "subsection"):
        if len(rows) > 1 and rows[0].get(key) and all(row.get(key) == rows[0][key] for row in rows):
            shared[key] = rows[0][key]
    return shared | {"products": [{key: value for key, value in row.items() if key not in shared} for row in rows]}


def _product(ctx: TurnContext, listed: Listed) -> Json:
    """Without what is empty, is usual, or is already in its name."""
    business = ctx.business
    product = listed.product
    tag = tags.of(product, ctx.client.category_id, business)
    brand, unit = what_adds_to(listed.name, product.brand, product.unit)
    optional = {
        "brand": brand,
        "unit": unit,
        "on_offer_at": business.money(tag.sale_price) if tag.sale_price else "",
        "prices": [
            {"from_quantity": quantities.as_json(least), "unit_price": business.money(price)}
            for least, price in tag.volume_prices
        ],
        "step": None if product.step == quantities.usual_step(product.unit) else quantities.as_json(product.step),
        "minimum": None if product.minimum == product.step else quantities.as_json(product.minimum),
        "section": product.section,
        "subsection": product.subsection,
        "description": product.description[:LONGEST_DESCRIPTION],
        "has_photo": product.has_photo,
        "when": "; ".join(when_it_is_sold(product, business)),
        "option_groups": option_groups.ids(listed.groups),
    }
    row: Json = {"sku": product.sku, "name": listed.name, "price": business.money(tag.price)}
    row |= {name: value for name, value in optional.items() if value}
    if listed.variants:  # each has its own stock
        return row | variants.of(ctx, listed)
    return row if product.stock is None else row | {"stock": quantities.as_json(product.stock)}


def quote(business: Business, quote: Quote) -> Json:
    amends = {"amends": quote.amends_id} if quote.amends_id else {}
    return {"quote_ref": quote.ref, **amends, **_sale(business, quote, quote.lines.all())}


def order(ctx: TurnContext, order: Order) -> Json:
    """For an order that the model is being shown."""
    seen.keep_order(ctx, order)
    return order_as_it_is(ctx.business, order)


def order_as_it_is(business: Business, order: Order) -> Json:
    return {
        "order_ref": order.ref,
        "status": order.status,
        "paid": order.is_paid,
        "left_to_pay": amount(business, order.due, order.currency),
        "placed_on": str(order.created_at.astimezone(business.zone).date()),
        "quote_ref": order.quote_id,
        **_sale(business, order, order.lines.all()),
        **_progress(business, order),
    }


def past_order(business: Business, order: Order) -> Json:
    """With no amounts, because its prices are no longer true."""
    return {
        "order_ref": order.ref,
        "placed_on": str(order.created_at.astimezone(business.zone).date()),
        "items": [_item(line) for line in order.lines.all()],
        **({"address": order.address} if order.address else {}),
    }


def charge(business: Business, charge: Charge) -> Json:
    optional = {
        "concept": charge.concept,
        "due_on": charge.due_on,
        "has_pdf": bool(charge.pdf),
        "voided": charge.is_void,
    }
    return {
        "charge": charge.reference,
        "total": amount(business, charge.total, charge.currency),
        "left_to_pay": amount(business, charge.due, charge.currency),
        "paid": charge.is_paid,
        **{name: value for name, value in optional.items() if value},
    }


def estimate(ctx: TurnContext, estimate: Estimate) -> Json:
    """A sale's figures, and those that a customer asks about while deciding."""
    result = _sale(ctx.business, estimate.quote, estimate.lines)
    for item, line in zip(result["items"], estimate.lines, strict=True):
        if pieces := pieces_in(line.name):
            item["pieces"] = pieces
        item |= {name: amount(ctx.business, value) for name, value in line_figures(ctx, line).items()}
    return result | {name: amount(ctx.business, value) for name, value in basket_figures(ctx, estimate).items()}


def line_figures(ctx: TurnContext, line: SoldLine) -> dict[str, Decimal]:
    figures = {}
    if pieces := pieces_in(line.name):
        figures["price_of_a_piece"] = money.rounded(line.unit_price / pieces, ctx.business.currency)
    if by_volume := _saved_by_volume(ctx, line):
        figures["saved_by_volume"] = by_volume
    return figures


def basket_figures(ctx: TurnContext, estimate: Estimate) -> dict[str, Decimal]:
    priced = estimate.priced
    goods = priced.total - priced.delivery_price
    savings = [saving.amount for saving in priced.savings] + [_saved_by_volume(ctx, line) for line in estimate.lines]
    figures = {
        "goods_to_pay": goods,
        "total_saved": sum(savings, Decimal(0)) - min(Decimal(0), priced.payment_adjustment),
        "short_of_the_minimum": priced.shortfall,
        "short_of_free_delivery": priced.short_of_free_delivery,
    }
    if len(estimate.lines) == 1 and goods != estimate.lines[0].total:
        figures["final_unit_price"] = money.rounded(goods / estimate.lines[0].quantity, ctx.business.currency)
    return {name: value for name, value in figures.items() if value}


def _sale(business: Business, sale: Quote | Order, lines: Iterable[SoldLine]) -> Json:
    def shown(value: Decimal) -> str:
        return amount(business, value, sale.currency)

    result: Json = {
        "items": [_item(line) | {"unit_price": shown(line.unit_price), "total": shown(line.total)} for line in lines],
        "subtotal": shown(sale.subtotal),
        "delivery": sale.delivery_code or None,
        "delivery_price": shown(sale.delivery_price) if sale.delivery_code else None,
        "address": sale.address or None,
        "total": shown(sale.total),
    }
    if sale.payment_adjustment:
        name = "payment_discount" if sale.payment_adjustment < 0 else "payment_surcharge"
        result[name] = shown(abs(sale.payment_adjustment))
    optional = {
        "savings": [{"offer": saving.name, "amount": shown(saving.amount)} for saving in sale.savings],
        "payment": sale.payment_code,
        "discount_not_given_on_money_paid_in_another_way": shown(sale.discount_lost) if sale.discount_lost else "",
        "delivery_date": sale.delivery_date,
        "delivery_slot": sale.delivery_slot,
        "due_at": _moment(business, sale.due_at) if sale.due_at else "",
        "takes_minutes": None if sale.due_at else sale.minutes,
        "customers_note": sale.note,
        "deposit": shown(deposit) if (deposit := deposits.awaited(sale)) else "",
        "pays_with": shown(sale.pays_with) if sale.pays_with else "",
        "change": "" if sale.change is None else shown(sale.change),
    }
    return result | {name: value for name, value in optional.items() if value}


def _progress(business: Business, order: Order) -> Json:
    facts: Json = {"placed_at": _moment(business, order.created_at)} if order.due_at or order.left_at else {}
    facts |= {name: value for name, value in (("carrier", order.carrier), ("tracking", order.tracking)) if value}
    if order.left_at:
        facts["left_at"] = _moment(business, order.left_at)
    if order.due_at and order.status not in Order.FINAL:
        minutes = round((order.due_at - business.now()) / timedelta(minutes=1))
        facts["minutes_late" if minutes < 0 else "minutes_until_due"] = abs(minutes)
    return facts


def _moment(business: Business, moment: datetime) -> str:
    return f"{moment.astimezone(business.zone):%Y-%m-%d %H:%M}"


def when_it_is_sold(product: Product, business: Business) -> list[str]:
    """Empty for one that is sold whenever the business is open."""
    limits = limits_in_words(selling_hours.of(product))
    if product.is_sold_out_for_now and product.sold_out_until:
        limits.append(f"sold out until {_moment(business, product.sold_out_until)}")
    return limits


def limits_in_words(limits: selling_hours.Limits) -> list[str]:
    windows = [join_filled(" ", [", ".join(one.days), hours.shown(one.shifts)]) for one in limits.windows]
    only = [f"only for {' or '.join(windows)}"] if windows else []
    return only + ([f"needs {limits.notice_hours} hours of notice"] if limits.notice_hours else [])


def _item(line: SoldLine) -> Json:
    quantity = quantities.as_json(line.quantity)
    item: Json = {"sku": line.sku, "name": line.name, "quantity": quantity}
    brand, unit = what_adds_to(line.name, line.brand, line.unit)
    item |= {name: value for name, value in (("brand", brand), ("unit", unit)) if value}
    if line.picks:
        item["options"] = [{"code": pick.code, "quantity": pick.quantity} for pick in line.picks]
        item["with"] = "; ".join(line.options_in_words)
    if line.note:
        item["note"] = line.note
    if line.asked_quantity:
        item["asked_for_before_weighing"] = quantities.as_json(line.asked_quantity)
    return item


def how_it_is_sold(product: Product, stock: quantities.Quantity | None) -> Json:
    return {
        "step": quantities.as_json(product.step),
        "minimum": quantities.as_json(product.minimum),
        "stock": None if stock is None else quantities.as_json(stock),
    }


def pieces_in(name: str) -> int:
    """How many a pack holds, or 0 if the name is not that of a pack."""
    pack = PIECES.search(name)
    pieces = int(pack[1] or pack[2]) if pack else 0
    return pieces if pieces > 1 else 0


def _saved_by_volume(ctx: TurnContext, line: SoldLine) -> Decimal:
    if line.product is None:
        return Decimal(0)
    currency = ctx.business.currency
    (_minimum, usual), *_volume = product_prices.tiers(
        line.product, category_id=ctx.client.category_id, currency=currency
    )
    unit_price = money.rounded(picks.unit_price(usual, line.picks), currency)
    return money.rounded(unit_price * line.quantity, currency) - line.total
