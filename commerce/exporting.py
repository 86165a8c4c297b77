"""CSV exports that import back unchanged, and whose text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from commerce.importing.product_columns import Tier
from commerce.models import Line, Order, Price, Product
from common.text import one_line
from conversations.models import Business

PRODUCT_COLUMNS = ["sku", "name", "brand", "unit", "price", "minimum", "stock", "active"]
ORDER_COLUMNS = (
    "order,date,status,paid,client,phone,delivery,address,"
    "sku,product,quantity,unit_price,line_total,delivery_price,order_total,currency"
)
STARTS_A_FORMULA = ("=", "+", "-", "@")


def products(chosen: QuerySet[Product]) -> str:
    """With a column for each category or quantity that some product has a price for."""
    special = Price.objects.filter(product__in=chosen).values_list(
        "product", "category__name", "from_quantity", "amount"
    )
    amounts = {(pk, Tier(category or "", quantity)): amount for pk, category, quantity, amount in special}
    tiers = sorted({tier for _pk, tier in amounts})
    rows = (
        [*values, *(amounts.get((pk, tier)) for tier in tiers)]
        for pk, *values in chosen.order_by("sku").values_list("pk", *PRODUCT_COLUMNS)
    )
    return _csv([*PRODUCT_COLUMNS, *(tier.header for tier in tiers)], rows)


def orders(chosen: QuerySet[Order]) -> str:
    """A row for each line of each order."""
    zone = Business.current().zone
    loaded = chosen.select_related("quote", "conversation__client").prefetch_related("quote__lines")
    rows = (_order_row(order, line, zone) for order in loaded for line in order.quote.lines.all())
    return _csv(ORDER_COLUMNS.split(","), rows)


def _order_row(order: Order, line: Line, zone: ZoneInfo) -> list[object]:
    quote = order.quote
    client = order.conversation.client
    return [
        order.ref,
        f"{order.created_at.astimezone(zone):%Y-%m-%d %H:%M}",
        order.status,
        order.paid_at is not None,
        str(client),
        client.phone,
        quote.delivery_name,
        quote.address,
        line.sku,
        line.name,
        line.quantity,
        line.unit_price,
        line.total,
        quote.delivery_price,
        quote.total,
        quote.currency,
    ]


def _csv(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return value
    # A spreadsheet that splits on semicolons or tabs would start a new cell after one.
    text = re.sub(r";(?=\s*[-=+@])", ";'", one_line(value))
    # The import drops one leading apostrophe, so a text that has its own gets another.
    return f"'{text}" if text.startswith((*STARTS_A_FORMULA, "'")) else text
