"""The deliveries, payment methods and offers that are open to this customer, for the model's prompt."""

from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from commerce import delivery, quantities
from commerce.models import DeliveryOption, PaymentMethod, Promotion, PromotionItem, Shop
from commerce.orders.checks import addresses
from commerce.orders.in_words import summaries
from conversations.context import TurnContext, current_business
from conversations.models import Business
from skills_app.shared_reads import shared

DATES_SHOWN = 3
MOST_OFFERS = 20
MOST_PRODUCTS_NAMED = 8
TIMINGS = {"upfront": "paid in advance", "on_delivery": "paid on delivery or pickup", "on_account": "on account"}


class Terms(NamedTuple):
    deliveries: list[DeliveryOption]
    methods: list[PaymentMethod]
    promotions: list[Promotion]


@shared
def for_everybody() -> str:
    business = current_business()
    terms = _open_to(None, business)
    listed = _text(terms, business)
    if percent := least_deposit():
        share = summaries.percent(percent, business)
        listed += f"\nThey may pay a deposit of {share} or more of an order, and the rest later."
    return f"# Selling\n{listed}" if listed else ""


@shared
def least_deposit() -> Decimal | None:
    return Shop.current().least_deposit


def for_their_category(ctx: TurnContext) -> str:
    """What this customer has besides."""
    terms = open_to(ctx)
    methods = [method for method in terms.methods if method.category_ids]
    promotions = [promotion for promotion in terms.promotions if promotion.category_ids]
    listed = _text(Terms([], methods, promotions), ctx.business)
    return f"Only for their category:\n{listed}" if listed else ""


def about_their_pin(ctx: TurnContext, pin: str) -> str:
    """For a business that has zones by distance."""
    offered = _terms().deliveries
    km = addresses.km_from_the_shop(pin) if any(option.within_km for option in offered) else None
    if km is None:
        return ""
    codes = [option.code for option in addresses.options_reaching(km, offered)]
    return f"The location that they sent is {km:.1f} km from the shop. Deliveries by distance that reach it: {codes}."


def open_to(ctx: TurnContext) -> Terms:
    return _open_to(ctx.client.category_id, ctx.business)


def items_named(promotion: Promotion) -> list[PromotionItem]:
    items = list(promotion.items.all())
    return items if promotion.kind == Promotion.Kind.BUNDLE else items[:MOST_PRODUCTS_NAMED]


def _open_to(category_id: int | None, business: Business) -> Terms:
    terms = _terms()
    today = business.now().date()
    promotions = [one for one in terms.promotions if one.is_for(category_id) and one.runs_on(today) and _has_goods(one)]
    return Terms(terms.deliveries, [one for one in terms.methods if one.is_for(category_id)], promotions)


def _has_goods(promotion: Promotion) -> bool:
    """One whose products have been deleted applies to nothing, so it must not be announced."""
    offer = promotion.as_offer()
    return bool(offer.skus or offer.section or offer.whole_order)


def _text(terms: Terms, business: Business) -> str:
    offers = [_offer(promotion, business) for promotion in terms.promotions[:MOST_OFFERS]]
    if len(terms.promotions) > MOST_OFFERS:
        offers.append("- And others, which price_items shows.")
    sections = {
        "Delivery options:": [_delivery(option, business) for option in terms.deliveries],
        "Payment methods:": [_method(method, business) for method in terms.methods],
        "Offers, which prices and quotes apply by themselves:": offers,
    }
    return "\n".join(line for heading, lines in sections.items() if lines for line in [heading, *lines])


@shared
def _terms() -> Terms:
    yesterday = timezone.now().date() - timedelta(days=1)  # it may still be today where the business is
    not_over = Promotion.objects.filter(Q(ends=None) | Q(ends__gte=yesterday), active=True)
    not_over = not_over.filter(sale_of=None)  # a sale price is shown beside its product
    return Terms(list(DeliveryOption.objects.all()), list(PaymentMethod.objects.all()), list(not_over.with_items()))


def _delivery(option: DeliveryOption, business: Business) -> str:
    parts = [f"- {option.code}: {option.name}, {business.money(option.price)}"]
    if option.free_from:
        parts.append(f"free from {business.money(option.free_from)}")
    if option.minimum:
        parts.append(f"minimum order {business.money(option.minimum)}")
    if option.needs_address:
        parts.append("needs an address")
    if option.is_pickup and option.pickup_address:
        parts.append(f"collected at [{option.pickup_address}]")
    if option.places:
        parts.append(f"covers [{', '.join(option.places)}]")
    if option.within_km:
        parts.append(f"goes up to {option.within_km.normalize():f} km from the shop, which only a location pin shows")
    if option.minutes:
        parts.append(f"takes about {option.minutes} minutes, or goes at a time that they name")
    if option.is_scheduled:
        dates = delivery.next_dates(option, business, most=DATES_SHOWN)
        parts.append(f"next dates [{', '.join(_date(day, option, business) for day in dates)}]")
    if option.slots:
        parts.append(f"slots [{'; '.join(option.slots)}]")
    if option.cutoff:
        parts.append(f"cut-off {option.cutoff:%H:%M}")
    return ", ".join(parts)


def _date(day: date, option: DeliveryOption, business: Business) -> str:
    if option.slots and business.schedule.special_hours_on(day):
        return f"{day:%A %Y-%m-%d} (only {'; '.join(delivery.open_slots(option, day, business))})"
    return f"{day:%A %Y-%m-%d}"


def _method(method: PaymentMethod, business: Business) -> str:
    parts = [f"- {method.code}: {method.name}", TIMINGS[method.timing]]
    if method.percent:
        effect = "off" if method.percent < 0 else "surcharge on"
        parts.append(f"{summaries.percent(method.percent, business)} {effect} the goods")
    if method.pickup_only:
        parts.append("only for pickup")
    return ", ".join(parts)


def _offer(promotion: Promotion, business: Business) -> str:
    offer = promotion.as_offer()
    items = list(promotion.items.all())
    if promotion.kind == Promotion.Kind.BUNDLE:
        parts = " + ".join(f"{quantities.as_json(item.quantity)} of {_product(item)}" for item in items)
        deal = f"{parts} for {business.money(offer.price)}"
    else:
        targets = [_product(item) for item in items_named(promotion)]
        if len(items) > MOST_PRODUCTS_NAMED:
            targets.append("others")
        if offer.section:
            targets.append(f"the section {offer.section}")
        what = f"{offer.buy}x{offer.pay}"
        if offer.percent:
            what = f"{summaries.percent(offer.percent, business)} off"
        elif offer.price:
            what = f"any {offer.buy} for {business.money(offer.price)}"
        deal = f"{what} on {', '.join(targets) or 'the whole order'}"
        if offer.from_quantity:
            deal += f", from a quantity of {quantities.as_json(offer.from_quantity)}"
    until = f", until {promotion.ends}" if promotion.ends else ""
    return f"- {promotion.name}: {deal}{until}"


def _product(item: PromotionItem) -> str:
    return f"{item.product.label} ({item.product.sku})" if item.product else "a product that is no longer sold"
