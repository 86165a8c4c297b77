"""The prices, terms and totals that are true for this customer now, as evidence for the review of a reply."""

import re
from collections.abc import Iterator
from decimal import Decimal

from commerce import catalogue
from commerce.catalogue import listing, product_prices, tags
from commerce.for_model import owing, records, results, seen, terms
from commerce.models import Account, Order, Payment, Product, Quote, SoldLine
from commerce.orders import estimates, quotes
from commerce.orders.errors import CannotQuote
from commerce.orders.estimates import Estimate
from commerce.payments.accounts import unpaid
from commerce.pricing.offers import Kind, Offer
from conversations.context import TurnContext
from conversations.evidence import Amount, Discount, Evidence, Sort, Subject
from conversations.money import rounded
from conversations.prompt import quoted
from conversations.turns.review import figures, grounding

MOST_PRODUCTS_SEEN = 200
MOST_ORDERS = 40
MOST_CHARGES = 40
MOST_PAYMENTS = 5
MAY_BE_A_REF = re.compile(r"(?<![\d.,])[0-9]{3,9}(?![.,]?\d)")


def about_selling(ctx: TurnContext, text: str) -> Evidence:
    """`text` is the reply and what it answers. It may name products and orders that the model was never shown."""
    quote = quotes.current(ctx.conversation)
    accounts = list(ctx.client.accounts.all())
    orders = _orders(ctx, text) if accounts else []  # whoever has ordered has an account
    priced = list(_estimates(ctx))
    # What a cancelled order came to is no longer given, unless the model was shown it as cancelled.
    shown_as_cancelled = seen.CANCELLED_ORDERS.recall(ctx)
    standing = [one for one in orders if one.status != Order.Status.CANCELLED or one.ref in shown_as_cancelled]
    sales: list[tuple[Quote | Order, list[SoldLine]]] = [(one.quote, list(one.lines)) for one in priced]
    sales += [(sale, list(sale.lines.all())) for sale in ([quote] if quote else []) + standing]
    offered = terms.open_to(ctx)

    named = catalogue.named_in(text)
    ids = [*seen.SEARCHED_PRODUCTS.recall(ctx), *seen.OFFERED_PRODUCTS.recall(ctx)][:MOST_PRODUCTS_SEEN]
    ids += [line.product_id for _sale, lines in sales for line in lines if line.product_id]
    ids += [item.product_id for one in offered.promotions for item in terms.items_named(one) if item.product_id]
    has_figures = any(figure.is_amount or figure.is_discount for figure in figures.find(text))
    products = catalogue.load([*ids, *named] if has_figures else named)  # the others matter only for their prices

    evidence = Evidence()
    listed = listing.of(products, category_id=ctx.client.category_id)
    for product in {product for one in listed for product in one.variants or [one.product]}:
        _add_product(evidence, product, ctx)
    option_prices = {choice.price for one in listed for group in one.groups for choice in group.choices}
    evidence.amounts += [
        Amount(rounded(price, ctx.business.currency), least=Decimal(0)) for price in option_prices if price
    ]
    for option in offered.deliveries:
        _add_amounts(evidence, [option.price, option.minimum, option.free_from])
    for method in offered.methods:
        subject = Subject(Sort.PAYMENT_METHOD, method.name)
        evidence.discounts.append(Discount(subject, abs(method.percent), is_surcharge=method.percent > 0))
    for promotion in offered.promotions:
        _add_offer(evidence, promotion.as_offer())
    for sale, lines in sales:
        _add_sale(evidence, sale, lines)
    if percent := terms.least_deposit():
        evidence.discounts.append(Discount(percent=percent))
        _add_amounts(evidence, [rounded(sale.total * percent / 100, sale.currency) for sale, _lines in sales])
    for estimate in priced:
        _add_amounts(evidence, list(results.basket_figures(ctx, estimate).values()))
        _add_amounts(evidence, [one for line in estimate.lines for one in results.line_figures(ctx, line).values()])

    evidence.records += records.of_products(ctx, [one for one in listed if one.product.pk in named], text)
    evidence.records += records.of_sales(ctx, quote, orders, priced)
    for account in accounts:
        _add_account(evidence, account, ctx)
    for charge in ctx.conversation.charges.filter(pk__in=seen.CHARGES.recall(ctx)[:MOST_CHARGES]):
        _add_amounts(evidence, [charge.total, charge.due, charge.amount_paid])
        evidence.add(grounding.as_evidence(grounding.figures_in([charge.concept])))
        evidence.records.append(quoted(results.charge(ctx.business, charge)))
    return evidence


def _orders(ctx: TurnContext, text: str) -> list[Order]:
    """Their latest, and any that the model was shown or that the text names, newest first."""
    theirs = ctx.conversation.orders.prefetch_related("lines")
    latest = ctx.conversation.orders.values("ref")[:1]
    refs = [*seen.ORDERS.recall(ctx), *map(int, MAY_BE_A_REF.findall(text))]
    return list((theirs.filter(ref__in=refs) | theirs.filter(ref__in=latest))[:MOST_ORDERS])


def _estimates(ctx: TurnContext) -> Iterator[Estimate]:
    for request in seen.baskets(ctx):
        try:
            yield estimates.estimate(ctx.client, request, ctx.business)
        except CannotQuote:  # something in it has since run out, so its total is no longer true
            continue


def _add_amounts(evidence: Evidence, values: list[Decimal | None]) -> None:
    evidence.amounts += [Amount(abs(value)) for value in values if value is not None]


def _add_product(evidence: Evidence, product: Product, ctx: TurnContext) -> None:
    tiers = product_prices.tiers(product, category_id=ctx.client.category_id, currency=ctx.business.currency)
    starts = [Decimal(0), *(Decimal(least) for least, _price in tiers[1:])]
    prices = [
        Amount(price, least=least, below=below)
        for (_least, price), least, below in zip(tiers, starts, [*starts[1:], None], strict=True)
    ]
    if sale_price := tags.of(product, ctx.client.category_id, ctx.business).sale_price:
        prices.append(Amount(sale_price, least=Decimal(0)))
    evidence.amounts += prices
    usual = prices[0].value
    evidence.discounts += [
        Discount(percent=Decimal(round(100 - one.value / usual * 100))) for one in prices[1:] if usual
    ]
    if pieces := results.pieces_in(product.name):
        _add_amounts(evidence, [round(price.value / pieces, 2) for price in prices])
    evidence.add(grounding.as_evidence(grounding.figures_in([product.name, product.description])))


def _add_offer(evidence: Evidence, offer: Offer) -> None:
    if offer.price:
        evidence.amounts.append(Amount(offer.price, least=Decimal(0)))
    else:
        evidence.discounts.append(
            Discount(None, offer.percent if offer.kind == Kind.PERCENT else None, offer.buy, offer.pay)
        )


def _add_sale(evidence: Evidence, sale: Quote | Order, lines: list[SoldLine]) -> None:
    goods = sale.total - sale.delivery_price
    _add_amounts(
        evidence, [sale.total, sale.subtotal, sale.delivery_price, sale.payment_adjustment, sale.discount_lost]
    )
    _add_amounts(evidence, [goods, goods - sale.payment_adjustment, *(saving.amount for saving in sale.savings)])
    _add_amounts(evidence, [value for line in lines for value in (line.unit_price, line.total)])
    _add_amounts(evidence, [pick.price for line in lines for pick in line.picks if pick.price])
    _add_amounts(evidence, [sale.pays_with, sale.change, sale.deposit, sale.deposit and sale.total - sale.deposit])
    if isinstance(sale, Order):
        _add_amounts(evidence, [sale.due, sale.amount_paid])
    if sale.pk:  # what was agreed holds for it, even if the offer has ended
        for offer in sale.offers:
            _add_offer(evidence, offer)
        evidence.discounts.append(Discount(percent=abs(sale.payment_percent)))


def _add_account(evidence: Evidence, account: Account, ctx: TurnContext) -> None:
    earlier = owing.from_before(account, unpaid(ctx.conversation))
    paid = list(account.payments.filter(status=Payment.Status.PAID).order_by("-pk")[:MOST_PAYMENTS])
    _add_amounts(evidence, [account.balance, earlier, *(payment.amount for payment in paid)])
    evidence.records += records.of_account(ctx.business, account, paid)
