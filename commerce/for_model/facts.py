"""The prices, terms and totals that are true for this customer now, as evidence for the review of a reply."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from commerce import catalogue, pricing
from commerce.catalogue import tags
from commerce.for_model import happenings, results, seen, subjects, terms
from commerce.models import DeliveryOption, Order, Payment, Product, Quote, SoldLine
from commerce.orders import estimates, quotes
from commerce.orders.errors import CannotQuote
from commerce.orders.estimates import Estimate
from commerce.pricing.offers import Kind, Offer
from conversations.context import TurnContext
from conversations.evidence import Amount, Discount, Evidence

MOST_PRODUCTS_SEEN = 200
MOST_ORDERS = 40
MOST_PAYMENTS = 5


def about_selling(ctx: TurnContext, text: str) -> Evidence:
    """`text` may name products that the model was never shown, whose prices it must not get wrong either."""
    quote = quotes.current(ctx.conversation)
    orders = _orders(ctx, text)
    priced = list(_estimates(ctx))
    sales: list[tuple[Quote | Order, list[SoldLine]]] = [(one.quote, list(one.lines)) for one in priced]
    sales += [(sale, list(sale.lines.all())) for sale in ([quote] if quote else []) + orders]
    offered = terms.open_to(ctx)

    ids = [*seen.SEARCHED_PRODUCTS.recall(ctx), *seen.OFFERED_PRODUCTS.recall(ctx)][:MOST_PRODUCTS_SEEN]
    ids += [line.product_id for _sale, lines in sales for line in lines if line.product_id]
    ids += [item.product_id for one in offered.promotions for item in terms.items_named(one) if item.product_id]
    products = catalogue.load([*ids, *catalogue.named_in(text)])

    evidence = Evidence(awaits_confirmation=quote is not None)
    for product in products:
        _add_product(evidence, product, ctx)
    for option in offered.deliveries:
        _add_delivery(evidence, option)
    for method in offered.methods:
        subject = subjects.payment_method(method)
        evidence.subjects.append(subject)
        evidence.discounts.append(Discount(subject, abs(method.percent), is_surcharge=method.percent > 0))
    for promotion in offered.promotions:
        _add_offer(evidence, promotion.as_offer(), products)
    for sale, lines in sales:
        _add_sale(evidence, sale, lines, products, offered.deliveries)
    for estimate in priced:
        _add_estimate(evidence, estimate, ctx)
    _add_account(evidence, ctx)
    evidence.happened = happenings.of(ctx, text, quote, orders, priced, offered.deliveries)
    return evidence


def _orders(ctx: TurnContext, text: str) -> list[Order]:
    """Their latest, and any that the model was shown or that the text names, newest first."""
    theirs = ctx.conversation.orders.prefetch_related("lines")
    latest = ctx.conversation.orders.values("ref")[:1]
    refs = [*seen.ORDERS.recall(ctx), *happenings.refs_in(text)]
    return list((theirs.filter(ref__in=refs) | theirs.filter(ref__in=latest))[:MOST_ORDERS])


def _estimates(ctx: TurnContext) -> Iterator[Estimate]:
    for request in seen.baskets(ctx):
        try:
            yield estimates.estimate(ctx.client, request, ctx.business)
        except CannotQuote:  # something in it has since run out, so its total is no longer true
            continue


def _add_product(evidence: Evidence, product: Product, ctx: TurnContext) -> None:
    subject = subjects.product(product)
    tiers = pricing.tiers(product, category_id=ctx.client.category_id, currency=ctx.business.currency)
    starts = [Decimal(0), *(Decimal(least) for least, _price in tiers[1:])]
    ends = [*starts[1:], None]
    usual = tiers[0][1]
    if sale_price := tags.of(product, ctx.client.category_id, ctx.business).sale_price:
        evidence.amounts.append(Amount(sale_price, subject, Decimal(0)))
        evidence.discounts.append(Discount(subject, Decimal(round(100 - sale_price / usual * 100))))
    for (_least, price), least, below in zip(tiers, starts, ends, strict=True):
        evidence.amounts.append(Amount(price, subject, least, below))
        if least:
            evidence.discounts.append(Discount(subject, Decimal(round(100 - price / usual * 100)), least=least))


def _add_delivery(evidence: Evidence, option: DeliveryOption) -> None:
    # Pickup has no subject of its own, because "para retirar son $ 9.800" is no price of picking up.
    evidence.amounts.append(Amount(option.price, subjects.SALE if option.is_pickup else subjects.delivery(option)))
    if option.is_pickup and not option.minimum:
        return
    # They can be named even where there is none, so that a document may give one.
    evidence.subjects += [subjects.minimum(option), subjects.free_from(option)]
    if option.minimum:
        evidence.amounts.append(Amount(option.minimum, subjects.minimum(option)))
        evidence.amounts.append(Amount(option.minimum, subjects.least_delivered(option)))
    if option.free_from:
        evidence.amounts.append(Amount(option.free_from, subjects.free_from(option)))
        evidence.free_delivery_from.append(option.free_from)


def _add_offer(evidence: Evidence, offer: Offer, products: list[Product]) -> None:
    covered = [product for product in products if offer.covers(product.sku, product.section)]
    if offer.kind == Kind.BUNDLE:
        evidence.amounts.append(Amount(offer.price, subjects.bundle(offer, covered), least=Decimal(0)))
        return
    on = [subjects.SALE] if offer.whole_order else [subjects.offer(offer), *map(subjects.product, covered)]
    percent = offer.percent if offer.kind == Kind.PERCENT else None
    least = Decimal(offer.from_quantity)
    evidence.discounts += [Discount(subject, percent, offer.buy, offer.pay, least=least) for subject in on]


def _add_sale(
    evidence: Evidence,
    sale: Quote | Order,
    lines: list[SoldLine],
    products: list[Product],
    options: Iterable[DeliveryOption],
) -> None:
    is_order = isinstance(sale, Order)
    goods = sale.total - sale.delivery_price
    totals = [sale.total, sale.subtotal, goods, goods - sale.payment_adjustment, abs(sale.payment_adjustment)]
    totals += [saving.amount for saving in sale.savings]
    if isinstance(sale, Order):
        totals += [sale.due, sale.amount_paid]
    evidence.amounts += [Amount(total, subjects.SALE) for total in totals if total]

    by_id = {product.pk: product for product in products}
    for line in lines:
        subject = subjects.product(by_id.get(line.product_id or 0, line))
        evidence.amounts.append(Amount(line.unit_price, subject, Decimal(line.quantity), is_of_an_order=is_order))
        line_totals = {line.total, goods} if len(lines) == 1 else {line.total}
        evidence.amounts += [Amount(total, subject, is_of_an_order=is_order) for total in line_totals]
    for option in options:
        if option.code == sale.delivery_code and not option.is_pickup:
            evidence.amounts.append(Amount(sale.delivery_price, subjects.delivery(option), is_of_an_order=is_order))
    is_finished = isinstance(sale, Order) and sale.status in Order.FINAL
    if sale.pk and not is_finished:  # what was agreed holds for it, even if the offer has ended
        for offer in sale.offers:
            _add_offer(evidence, offer, [by_id[line.product_id] for line in lines if line.product_id in by_id])
        if sale.payment_percent:
            percent = sale.payment_percent
            evidence.discounts.append(Discount(subjects.SALE, abs(percent), is_surcharge=percent > 0))


def _add_estimate(evidence: Evidence, estimate: Estimate, ctx: TurnContext) -> None:
    figures = results.basket_figures(ctx, estimate).values()
    evidence.amounts += [Amount(value, subjects.SALE) for value in figures]
    for line in estimate.lines:
        own = [*results.line_figures(ctx, line).values(), *(figures if len(estimate.lines) == 1 else [])]
        evidence.amounts += [Amount(value, subjects.product(line.product or line)) for value in own]


def _add_account(evidence: Evidence, ctx: TurnContext) -> None:
    for account in ctx.client.accounts.all():
        on_orders = sum(order.due for order in ctx.conversation.orders.payable().filter(currency=account.currency))
        paid = account.payments.filter(status=Payment.Status.PAID).order_by("-pk")[:MOST_PAYMENTS]
        values = [account.balance, account.balance - on_orders, *(payment.amount for payment in paid)]
        evidence.amounts += [Amount(abs(value), subjects.SALE) for value in values]
