"""The messages that show sections and products."""

from django.db.models import QuerySet

from commerce import catalogue
from commerce.by_buttons import answers, state
from commerce.by_buttons.state import PER_PAGE, Action, Awaited, Step
from commerce.catalogue import listing, sections, tags
from commerce.catalogue.finding import one_of_each_family
from commerce.catalogue.listing import Listed
from commerce.for_model import seen, terms
from commerce.models import Product, Promotion
from commerce.models.catalogue import family_of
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
    families = {pk: family_of(*its) for pk, *its in products.values_list("pk", "variant_of", "brand", "section")}
    ids = list(one_of_each_family(families, families))
    heading = f"*{_name(ctx.business, step.subsection or step.section)}*"
    return _products(ctx, step, heading, _listed(ctx, catalogue.load(ids[step.page * PER_PAGE :][:PER_PAGE])), len(ids))


def found(ctx: TurnContext, step: Step) -> Staged:
    offset = step.page * PER_PAGE
    result = catalogue.search(step.query, limit=PER_PAGE, offset=offset, client=ctx.client, by_family=True)
    rows = _listed(ctx, result.products)
    if result.total == 1 and rows and rows[0].variants:
        return variants(ctx, step.then(Action.VARIANTS, sku=rows[0].product.sku, query=step.query))
    return _products(ctx, step, ctx.business.say("products_found"), rows, result.total)


def variants(ctx: TurnContext, step: Step) -> Staged:
    """Those in stock that the query finds. If it finds none of them, all that are in stock."""
    family = next(iter(_listed(ctx, catalogue.load(catalogue.with_sku(step.sku)))), None)
    if family is None:
        return _products(ctx, step, "", [], 0)
    [asked_for] = catalogue.rank([step.query], most=len(family.variants), within={one.pk for one in family.variants})
    offered = [one for one in family.in_stock if one.pk in asked_for.ids] or family.in_stock or [family.product]
    rows = [Listed(one, family.groups, []) for one in offered[step.page * PER_PAGE :][:PER_PAGE]]
    return _products(ctx, step, f"*{family.label}*", rows, len(offered))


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


def _products(ctx: TurnContext, step: Step, heading: str, rows: list[Listed], total: int) -> Staged:
    business = ctx.business
    if not rows:
        return state.message([business.say("products_none")], _ways_on(ctx, step, 0))
    seen.SEARCHED_PRODUCTS.keep(ctx, [row.product.pk for row in rows])
    lines = [heading]
    choices = []
    for number, row in enumerate(rows, start=1):
        lines.append(f"{number}. {_line(ctx, row)}")
        title = row.product.variant if step.action == Action.VARIANTS and row.product.variant else row.name
        action = Action.VARIANTS if row.variants else Action.PICK
        choices.append((f"{number}. {title}", step.then(action, sku=row.product.sku, query=step.query)))
    if 0 < (remaining := total - (step.page + 1) * PER_PAGE) <= MANY:
        lines.append(business.say("browse_remaining", count=remaining))
    lines.append(business.say("products_more" if remaining > MANY else "browse_pick"))
    return state.message(lines, choices + _ways_on(ctx, step, total), Awaited.PRODUCT)


def _listed(ctx: TurnContext, products: list[Product]) -> list[Listed]:
    return listing.of(products, category_id=ctx.client.category_id)


def _line(ctx: TurnContext, row: Listed) -> str:
    """A product with variants has the lowest price of those that are in stock."""
    business = ctx.business
    if not row.variants:
        return tags.line(row.product, ctx.client.category_id, business)
    priced = (tags.of(variant, ctx.client.category_id, business) for variant in row.in_stock)
    prices = {tag.sale_price or tag.price for tag in priced}
    if not prices:
        return f"{row.label} ({business.say('product_sold_out')})"
    lowest = business.money(min(prices))
    return f"{row.label}: {business.say('product_from', price=lowest) if len(prices) > 1 else lowest}"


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
