"""The tools of the orders skill that only show the catalogue."""

from decimal import Decimal
from typing import NamedTuple

from django.utils.text import slugify

from commerce import catalogue
from commerce.by_buttons import state, steps
from commerce.by_buttons.state import Action
from commerce.catalogue import FoundProducts, listing, price_list, sections, tags
from commerce.for_model import option_groups, results, seen
from conversations.context import TurnContext
from skills_app.tools import ErrorType, Json, Staged, StagedFile, ToolError, skill_tool, text_parameter

MOST_PRODUCTS = 20
MOST_QUERIES = 40
MOST_FOR_A_LINE = 4
SECTION = text_parameter("Only this section or subsection of the catalogue.", 100, nullable=True)
MOST_SECTIONS = 60


class SearchFilters(NamedTuple):
    section: str
    max_price: Decimal | None
    page: int  # from 1
    limit: int

    def remaining(self, found: FoundProducts) -> int:
        return max(0, found.total - self.page * self.limit)


@skill_tool(
    {
        "query": {
            "type": "string",
            "maxLength": 300,
            "description": "A name, brand, code or section, with its size. Empty lists everything, and the sections.",
        },
        "more_queries": {
            "type": "array",
            "items": {"type": "string", "maxLength": 300},
            "maxItems": MOST_QUERIES,
            "description": "The other lines of a shopping list. Each gets its best few.",
        },
        "section": SECTION,
        "max_price": {"anyOf": [{"type": "number", "minimum": 0, "maximum": 10**12}, {"type": "null"}]},
        "page": {"type": "integer", "minimum": 1, "maximum": 1000},
    },
    per_minute=60,
)
def search_products(
    ctx: TurnContext,
    query: str = "",
    more_queries: list[str] | None = None,
    section: str | None = None,
    max_price: float | None = None,
    page: int = 1,
) -> Json:
    """Finds products, with this customer's `price` for one `unit`. It tolerates typos and missing accents. With no
    `step`, what is sold by the kg, litre or metre comes in any fraction, and the rest in whole units. With no `stock`,
    it is available. `remaining` says how many more there are, on later pages."""
    limit = MOST_FOR_A_LINE if more_queries else MOST_PRODUCTS
    filters = SearchFilters(section or "", None if max_price is None else Decimal(str(max_price)), page, limit)
    queries = [query, *(more_queries or [])]
    found = [_search(ctx, one, filters) for one in queries]
    if ctx.direct:
        ctx.stage(steps.take(ctx, state.so_far(ctx).then(Action.FIND if query else Action.BROWSE, query=query)))
    products = [product for one in found for product in one.products]
    listed = {one.product.pk: one for one in listing.of(products, category_id=ctx.client.category_id)}
    result, *others = (_result(ctx, one, listed, filters) for one in found)
    if others:
        result["other_queries"] = [{"query": text, **one} for text, one in zip(queries[1:], others, strict=True)]
    if groups := option_groups.lines_for(list(listed.values()), ctx.business):
        result["option_groups"] = groups
    if not query.strip() or (section and not found[0].total):
        result["sections"] = _section_counts()
    return result


@skill_tool({"sku": text_parameter("Of a product that has a photo.", 64)}, last_word=True, per_minute=10)
def send_product_photo(ctx: TurnContext, sku: str) -> Json:
    """Sends a product's photo, with its name and this customer's price under it."""
    found = catalogue.load(catalogue.with_sku(sku))
    if not found:
        raise ToolError(ErrorType.NOT_FOUND, "No product has this SKU. Use search_products.")
    product = found[0]
    if not product.has_photo:
        raise ToolError(ErrorType.NOT_FOUND, "This product has no photo. Say so, and describe it instead.")
    seen.SEARCHED_PRODUCTS.keep(ctx, [product.pk])
    ctx.stage(tags.photo(product, ctx.client.category_id, ctx.business))
    return {"sent": True}


@skill_tool({"section": SECTION}, external=True, last_word=True, timeout=25, per_minute=5)
def send_price_list(ctx: TurnContext, section: str | None = None) -> Json:
    """Sends the price list as a PDF at this customer's prices: all of it, or one section."""
    business = ctx.business
    [ranking] = catalogue.rank([""], most=price_list.MOST_PRODUCTS, section=section or "")
    if not 0 < ranking.total <= price_list.MOST_PRODUCTS:
        if ctx.direct:
            ctx.say("price_list_too_long" if ranking.total else "products_none")
        advice = "That list would be empty, or too long. Ask which section they want."
        raise ToolError(ErrorType.NOT_FOUND, advice, sections=_section_counts())
    path = price_list.stored(catalogue.load(ranking.ids), ctx.client.category_id, business)
    title = business.say("price_list_title")
    file = StagedFile(path=path, url="", content_type="application/pdf", name=f"{slugify(title)}.pdf")
    ctx.stage(Staged(title if ctx.direct else "", file=file))
    return {"sent": True, "products": ranking.total}


def _search(ctx: TurnContext, query: str, filters: SearchFilters) -> FoundProducts:
    found = catalogue.search(
        query,
        limit=filters.limit,
        offset=(filters.page - 1) * filters.limit,
        section=filters.section,
        max_price=filters.max_price,
        client=ctx.client,
        by_family=True,
    )
    seen.SEARCHED_PRODUCTS.keep(ctx, [product.pk for product in found.products])
    return found


def _result(ctx: TurnContext, found: FoundProducts, listed: dict[int, listing.Listed], filters: SearchFilters) -> Json:
    remaining = filters.remaining(found)
    shown = results.products(ctx, [listed[product.pk] for product in found.products])
    return {"match": found.match, **shown, **({"remaining": remaining} if remaining else {})}


def _section_counts() -> dict[str, int]:
    """The largest, if there are many."""
    counted = sorted(((name, count) for name, count in sections.counts().items() if name), key=lambda one: -one[1])
    return dict(counted[:MOST_SECTIONS])
