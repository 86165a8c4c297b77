"""The stock that an order holds: that of its lines, and of the products that their options stand for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import F

from commerce.models import OrderLine, Product
from commerce.models.lines import Holding
from commerce.orders.errors import OutOfStock


def exchange(old: Sequence[OrderLine], new: Sequence[OrderLine], *, sandbox: bool) -> None:
    """Returns what `old` holds and takes what `new` needs, or raises OutOfStock. It records on `new` what they hold.

    Products are locked in the order of their ids everywhere, so that two orders cannot deadlock.
    """
    needs = [line.needs for line in new]
    before = by_product(holding for line in old for holding in line.holdings)
    after = by_product(need for of_a_line in needs for need in of_a_line)
    ids = sorted(pk for pk in {*before, *after} if pk)
    locked = {one.pk: one for one in Product.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")}
    old_skus = {line.sku.upper() for line in old}
    if deleted := next((line for line in new if not line.product_id and line.sku.upper() not in old_skus), None):
        raise OutOfStock(deleted.name)
    for pk in ids:
        product = locked.get(pk)
        if not before[pk] and (product is None or not product.active):  # it went off sale since the quote
            raise OutOfStock(after[pk][0].name)
        if product and product.stock is not None:
            _take(product, before[pk], after[pk], sandbox=sandbox)
    for line, holdings in zip(new, needs, strict=True):
        line.holdings = holdings


def give_back(lines: Sequence[OrderLine]) -> None:
    exchange(lines, [], sandbox=False)


def by_product(holdings: Iterable[Holding]) -> dict[int | None, list[Holding]]:
    """By the product's id. One that has none gives an empty list."""
    found = defaultdict(list)
    for holding in holdings:
        found[holding.product_id].append(holding)
    return found


def _take(product: Product, before: list[Holding], after: list[Holding], *, sandbox: bool) -> None:
    """For a product whose stock is tracked. A test order takes nothing, but must be refused like a real one."""
    if sandbox:
        more = sum(one.quantity for one in after) - sum(one.quantity for one in before)
    else:
        _mark_as_taken(after, before)
        more = sum(one.held for one in after) - sum(one.held for one in before)
    if more > (product.stock or 0):
        raise OutOfStock(product.name)
    if more and not sandbox:
        Product.objects.filter(pk=product.pk).update(stock=F("stock") - more)


def _mark_as_taken(after: list[Holding], before: list[Holding]) -> None:
    """What was never counted is shared among them. The last keeps any that is over, in case it grows again."""
    uncounted = sum(one.uncounted if one.took_stock else one.quantity for one in before)
    for holding in after:
        holding.took_stock = True
        holding.uncounted = uncounted if holding is after[-1] else min(uncounted, holding.quantity)
        uncounted -= holding.uncounted
