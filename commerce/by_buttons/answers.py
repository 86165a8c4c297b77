"""Answers about delivery, ways of paying and offers, from the settings and with no model."""

import re

from commerce import delivery, quantities
from commerce.for_model import terms
from commerce.models import DeliveryOption, PaymentMethod, Promotion
from commerce.orders.in_words import handover, summaries
from common.text import join_filled, plain
from conversations.context import TurnContext
from conversations.models import Business
from conversations.turns import menu_backend

TOOL = "answer_from_settings"
TOPICS = {
    "delivery": re.compile(
        r"\b(?:envios?|envian|flete|repart\w+|delivery|entregan?|entregas|mandan|llegan|a domicilio|retir\w+|minim[oa]"
        r"|deliver|shipping|ship|pick ?up|minimum|frete)\b"
    ),
    "payment": re.compile(
        r"\b(?:(?:formas?|medios?|metodos?) de pago|como (?:se )?(?:pago|paga|puedo pagar|abono)|pagar con|aceptan"
        r"|efectivo|tarjetas?|transferencia|debito|credito"
        r"|payment methods?|how (?:do|can) i pay|pay (?:by|with)|cash|cards?)\b"
    ),
}


def topic_of(ctx: TurnContext) -> str:
    """Empty if it asks about neither, if there is no such setting, or if a document answers it better."""
    offered = terms.open_to(ctx)
    for topic, pattern in TOPICS.items():
        names = [one.name for one in offered.methods]
        if topic == "delivery":
            names = [name for one in offered.deliveries for name in (one.name, *one.places)]
        if names and pattern.search(plain(ctx.text)) and not menu_backend.asks_for_more_than(ctx, pattern, names):
            return topic
    return ""


def text(ctx: TurnContext, topic: str) -> str:
    business = ctx.business
    offered = terms.open_to(ctx)
    if topic == "delivery":
        return "\n".join([business.say("about_delivery"), *deliveries(offered.deliveries, business)])
    return "\n".join([business.say("about_payment"), *(_method(method, business) for method in offered.methods)])


def deliveries(offered: list[DeliveryOption], business: Business) -> list[str]:
    return [_delivery(option, business) for option in offered]


def offer(promotion: Promotion, business: Business) -> str:
    """Such as "• Cervezas por 24: 15% de descuento en Cervezas; llevando 24 o más"."""
    items = [item for item in terms.items_named(promotion) if item.product]
    if promotion.kind == Promotion.Kind.BUNDLE and promotion.price:
        parts = " + ".join(f"{quantities.show(item.quantity, business.locale)} × {item}" for item in items)
        deal = [business.say("offer_bundle", goods=parts, total=business.money(promotion.price))]
    else:
        goods = join_filled(", ", [promotion.section, *map(str, items)]) or business.say("offer_whole_order")
        saving = f"{promotion.buy}x{promotion.pay}"
        if promotion.percent:
            saving = business.say("about_discount", percent=summaries.percent(promotion.percent, business))
        elif promotion.price:
            saving = business.say("offer_bundle", goods=promotion.buy, total=business.money(promotion.price))
        deal = [business.say("offer_on", saving=saving, goods=goods)]
    if promotion.from_quantity:
        deal.append(business.say("offer_from", quantity=quantities.show(promotion.from_quantity, business.locale)))
    if promotion.ends:
        deal.append(business.say("offer_until", day=handover.day_in_words(promotion.ends, business.reply_language)))
    return f"• *{promotion.name}*: {'; '.join(deal)}"


def _delivery(option: DeliveryOption, business: Business) -> str:
    parts = [business.money(option.price) if option.price else business.say("quote_free")]
    if option.price and option.free_from:
        parts.append(business.say("about_free_from", total=business.money(option.free_from)))
    if option.minimum:
        parts.append(business.say("about_minimum", total=business.money(option.minimum)))
    if option.within_km:
        parts.append(business.say("about_distance", km=quantities.show(option.within_km, business.locale)))
    if option.minutes:
        parts.append(business.say("about_minutes", minutes=option.minutes))
    if option.is_scheduled and (dates := delivery.next_dates(option, business, most=1)):
        parts.append(business.say("about_next_date", day=handover.day_in_words(dates[0], business.reply_language)))
    where = option.pickup_address if option.is_pickup else ", ".join(option.places)
    name = f"{option.name} ({where})" if where else option.name
    return f"• {name}: {'; '.join(parts)}"


def _method(method: PaymentMethod, business: Business) -> str:
    parts = [business.say(f"about_{method.timing}")]
    if method.pickup_only:
        parts = [business.say("about_pickup_only")]
    if method.percent:
        key = "about_discount" if method.percent < 0 else "about_surcharge"
        parts.append(business.say(key, percent=summaries.percent(method.percent, business)))
    return f"• {method.name}: {'; '.join(parts)}"
