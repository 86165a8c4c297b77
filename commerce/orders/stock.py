"""The stock that an order holds."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F

from commerce.models import OrderLine, Product
from commerce.orders.errors import OutOfStock
from commerce.quantities import Quantity


def exchange(old: Sequence[OrderLine], new: Sequence[OrderLine], *, sandbox: bool) -> None:
    """Returns what `old` holds and takes what `new` needs, or raises OutOfStock. It records on `new` what they hold.

    Products are locked in the order of their ids everywhere, so that two orders cannot deadlock.
    """
    ids = [line.product_id for line in [*old, *new] if line.product_id]
    locked = {one.pk: one for one in Product.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")}
    by_sku = {line.sku.upper(): line for line in old}
    taken: dict[int, Quantity] = defaultdict(int)
    for line in new:
        product = locked.get(line.product_id or 0)
        earlier = by_sku.get(line.sku.upper())
        if earlier is None and (product is None or not product.active):  # it went off sale since the quote
            raise OutOfStock(line.name)
        if product is None or product.stock is None:
            line.took_stock = False
        elif sandbox:  # a test order takes nothing, but must be refused like a real one
            line.took_stock = False
            if line.quantity - (earlier.quantity if earlier else 0) > product.stock:
                raise OutOfStock(line.name)
        else:
            line.took_stock = True
            if earlier:
                line.uncounted = earlier.uncounted if earlier.took_stock else earlier.quantity
            taken[product.pk] += line.stock_held
    for line in old:
        if line.product_id:
            taken[line.product_id] -= line.stock_held

    for pk, quantity in taken.items():
        product = locked.get(pk)
        if product is None or product.stock is None or not quantity:
            continue
        if quantity > product.stock:
            raise OutOfStock(product.name)
        Product.objects.filter(pk=pk).update(stock=F("stock") - quantity)


def give_back(lines: Sequence[OrderLine]) -> None:
    exchange(lines, [], sandbox=False)
