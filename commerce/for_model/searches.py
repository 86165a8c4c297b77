"""A search of the catalogue for one customer, and its result."""

from decimal import Decimal
from typing import NamedTuple

from commerce import catalogue
from commerce.catalogue import FoundProducts, sections
from commerce.for_model import results, seen
from conversations.context import TurnContext
from skills_app.tools import Json

MOST_SECTIONS = 60


class SearchFilters(NamedTuple):
    section: str
    max_price: Decimal | None
    page: int  # from 1
    limit: int

    def remaining(self, found: FoundProducts) -> int:
        return max(0, found.total - self.page * self.limit)


def run(ctx: TurnContext, query: str, filters: SearchFilters) -> FoundProducts:
    found = catalogue.search(
        query,
        limit=filters.limit,
        offset=(filters.page - 1) * filters.limit,
        section=filters.section,
        max_price=filters.max_price,
        client=ctx.client,
    )
    seen.SEARCHED_PRODUCTS.keep(ctx, [product.pk for product in found.products])
    return found


def for_model(ctx: TurnContext, found: FoundProducts, filters: SearchFilters) -> Json:
    remaining = filters.remaining(found)
    products = [results.product(ctx, product) for product in found.products]
    return {"match": found.match, "products": products, "more": remaining > 0, "remaining": remaining}


def section_counts() -> dict[str, int]:
    """The largest, if there are many."""
    counted = sorted(((name, count) for name, count in sections.counts().items() if name), key=lambda one: -one[1])
    return dict(counted[:MOST_SECTIONS])
