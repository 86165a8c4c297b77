"""CSV exports that import back unchanged, and whose text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from commerce.importing import product_columns
from commerce.models import Order, Price, Product
from conversations.models import Business

ORDER_COLUMNS = (
    "order,date,status,paid,client,phone,delivery,address,"
    "sku,product,quantity,unit_price,line_total,delivery_price,order_total,currency"
)


def products(chosen: QuerySet[Product]) -> str:
    rows = Price.objects.filter(product__in=chosen).values_list(
        "product_id", "category__name", "from_quantity", "amount"
    )
    prices = {(pk, category or "", quantity): amount for pk, category, quantity, amount in rows}
    tiers = sorted({key[1:] for key in prices})
    fields = ["sku", "name", "brand", "unit", "price", "minimum", "stock", "active"]
    listed = chosen.order_by("sku").values_list("pk", *fields)
    body = ([*row[1:], *(prices.get((row[0], *tier)) for tier in tiers)] for row in listed)
    return _csv([*fields, *(product_columns.header_of(*tier) for tier in tiers)], body)


def orders(chosen: QuerySet[Order]) -> str:
    """A row for each line of each order."""
    zone = Business.current().zone

    def rows() -> Iterator[list[object]]:
        for order in chosen.select_related("quote", "conversation__client").prefetch_related("quote__lines"):
            quote, client = order.quote, order.conversation.client
            placed = f"{order.created_at.astimezone(zone):%Y-%m-%d %H:%M}"
            head = [order.ref, placed, order.status, bool(order.paid_at), str(client), client.phone]
            for line in quote.lines.all():
                item = [line.sku, line.name, line.quantity, line.unit_price, line.total]
                yield [
                    *head,
                    quote.delivery_name,
                    quote.address,
                    *item,
                    quote.delivery_price,
                    quote.total,
                    quote.currency,
                ]

    return _csv(ORDER_COLUMNS.split(","), rows())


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
    text = re.sub(r";(?=\s*[-=+@])", ";'", " ".join(value.split()))
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) else text
