"""The messages that show sections and products."""

from django.db.models import QuerySet

from commerce import catalogue
from commerce.by_buttons import answers, state
from commerce.by_buttons.state import PER_PAGE, Action, Awaited, Step
from commerce.catalogue import sections, tags
from commerce.for_model import seen, terms
from commerce.models import Product, Promotion
from conversations.context import TurnContext
from conversations.models import Business
from skills_app.tools import Staged

MOST_OFFERS = 20
MANY = 50  # with more than these left, typing a name is quicker than paging


def start(ctx: TurnContext, step: Step) -> Staged:
    counts = sections.counts()
    if len(counts) < 2 or sum(counts.values()) <= PER_PAGE:
        return found(ctx, step.then(Action.FIND))
    choices = [(name, step.then(Action.OPEN, section=name)) for name in counts]
    return _groups(ctx, step, ctx.business.say("browse_sections"), choices)


def section(ctx: TurnContext, step: Step) -> Staged:
    counts = sections.subsections(step.section)
    if len(counts) < 2 or sum(counts.values()) <= PER_PAGE:
        return listed(ctx, step.then(Action.LIST, section=step.section))
    choices = [(name, step.then(Action.LIST, section=step.section, subsection=name)) for name in counts]
    return _groups(
        ctx, step, ctx.business.say("browse_subsections", section=_name(ctx.business, step.section)), choices
    )


def listed(ctx: TurnContext, step: Step) -> Staged:
    products = Product.objects.filter(active=True, section=step.section).order_by("name", "brand", "pk")
    if step.subsection is not None:
        products = products.filter(subsection=step.subsection)
    ids = list(products.values_list("pk", flat=True)[step.page * PER_PAGE :][:PER_PAGE])
    heading = f"*{_name(ctx.business, step.subsection or step.section)}*"
    return _products(ctx, step, heading, catalogue.load(ids), products.count())


def found(ctx: TurnContext, step: Step) -> Staged:
    result = catalogue.search(step.query, limit=PER_PAGE, offset=step.page * PER_PAGE, client=ctx.client)
    return _products(ctx, step, ctx.business.say("products_found"), result.products, result.total)


def offers(ctx: TurnContext, step: Step) -> Staged:
    """Those that are running for this customer, and then the products that have a sale price."""
    business = ctx.business
    lines = [answers.offer(promotion, business) for promotion in terms.open_to(ctx).promotions]
    on_sale = list(_sale_prices(ctx.business).values_list("sale_of", flat=True)[: MOST_OFFERS + 1])
    lines += [f"• {tags.line(product, ctx.client.category_id, business)}" for product in catalogue.load(on_sale)]
    heading = business.say("offers_listed" if lines else "offers_none")
    more = business.say("products_more") if len(lines) > MOST_OFFERS else ""
    return state.message([heading, *lines[:MOST_OFFERS], more], _ways_on(ctx, step, 0))


def _sale_prices(business: Business) -> QuerySet[Promotion]:
    return Promotion.objects.running_on(business.now().date()).filter(sale_of__active=True)


def _groups(ctx: TurnContext, step: Step, question: str, groups: list[tuple[str, Step]]) -> Staged:
    shown = groups[step.page * PER_PAGE :][:PER_PAGE]
    choices = [(_name(ctx.business, name), chosen) for name, chosen in shown]
    return state.message([question], choices + _ways_on(ctx, step, len(groups)))


def _products(ctx: TurnContext, step: Step, heading: str, products: list[Product], total: int) -> Staged:
    business = ctx.business
    if not products:
        return state.message([business.say("products_none")], _ways_on(ctx, step, 0))
    seen.SEARCHED_PRODUCTS.keep(ctx, [product.pk for product in products])
    lines = [heading]
    choices = []
    for number, product in enumerate(products, start=1):
        lines.append(f"{number}. {tags.line(product, ctx.client.category_id, business)}")
        choices.append((f"{number}. {product.name}", step.then(Action.PICK, sku=product.sku, query=step.query)))
    if 0 < (remaining := total - (step.page + 1) * PER_PAGE) <= MANY:
        lines.append(business.say("browse_remaining", count=remaining))
    lines.append(business.say("products_more" if remaining > MANY else "browse_pick"))
    return state.message(lines, choices + _ways_on(ctx, step, total), Awaited.PRODUCT)


def _ways_on(ctx: TurnContext, step: Step, total: int) -> list[tuple[str, Step]]:
    say = ctx.business.say
    choices = []
    if total > (step.page + 1) * PER_PAGE:
        choices.append((say("browse_more"), step.but(page=step.page + 1)))
    is_the_whole_catalogue = step.action == Action.BROWSE or (step.action == Action.FIND and not step.query)
    if not is_the_whole_catalogue:
        choices.append((say("browse_all"), step.then(Action.BROWSE)))
    elif terms.open_to(ctx).promotions or _sale_prices(ctx.business).exists():
        choices.append((say("browse_offers"), step.then(Action.OFFERS)))
    if step.cart or step.wanted:
        choices.append((say("cart_show"), step.then(Action.TAKE_NEXT)))
    return choices


def _name(business: Business, section: str) -> str:
    return section or business.say("browse_others")
