"""CSV exports that import back unchanged, and whose text never becomes a formula."""

import re
from collections.abc import Callable, Iterator
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from commerce.importing.price_lists.price_headers import Tier
from commerce.models import Account, OptionGroup, Order, OrderLine, Price, Product
from common import csv_files
from conversations.models import Business, Client

PRODUCT_COLUMNS = ["sku", "name", "brand", "unit", "price", "minimum", "stock", "active", "section", "step"]
# These come after the prices, and only if some product has them.
OPTIONAL_PRODUCT_COLUMNS = ["subsection", "description", "other_names", "barcode", "photo_url", "variant_of", "variant"]
GROUP_COLUMNS = ["section", "least", "most", "repeats", "free", "pricing"]
CLIENT_COLUMNS = ["phone", "name", "company", "email", "tax_id", "delivery_address"]
ORDER_COLUMNS = (
    "order,date,status,paid,client,phone,delivery,address,"
    "sku,product,quantity,unit_price,line_total,delivery_price,order_total,currency"
)
Value = Callable[[Order, OrderLine], object]
# These come last, and only if some order has them.
OPTIONAL_ORDER_COLUMNS: dict[str, Value] = {
    "options": lambda order, line: "; ".join(line.options_in_words),
    "line_note": lambda order, line: line.note,
    "carrier": lambda order, line: order.carrier,
    "tracking": lambda order, line: order.tracking,
}


def products(chosen: QuerySet[Product]) -> str:
    """With a column for each category or quantity that some product has a price for.

    The stock is given a second time, at the end, so that an import can tell an edited figure from an old one.
    """
    special = Price.objects.filter(product__in=chosen).values_list(
        "product", "category__name", "from_quantity", "amount"
    )
    amounts = {(pk, Tier(category or "", quantity)): amount for pk, category, quantity, amount in special}
    tiers = sorted({tier for _pk, tier in amounts})
    optional = [name for name in OPTIONAL_PRODUCT_COLUMNS if chosen.exclude(**{name: ""}).exists()]
    of_the_stock = {"stock when exported": "stock"}
    if chosen.filter(stock_version__gt=0).exists():
        of_the_stock["stock version"] = "stock_version"
    rows = (
        [
            *(product[name] for name in PRODUCT_COLUMNS),
            *(amounts.get((product["pk"], tier)) for tier in tiers),
            *(product[name] for name in (*optional, *of_the_stock.values())),
        ]
        for product in chosen.order_by("sku").values("pk", *PRODUCT_COLUMNS, *optional, "stock_version")
    )
    return csv_files.table([*PRODUCT_COLUMNS, *(tier.header for tier in tiers), *optional, *of_the_stock], rows)


def option_groups() -> str:
    """A row for each option."""
    rows = []
    for group in OptionGroup.objects.prefetch_related("products", "options__product"):
        skus = sorted(product.sku for product in group.products.all())
        listed = "".join(f"{sku} | " for sku in skus) if re.search("[,;]", "".join(skus)) else ", ".join(skus)
        terms = [group.name, listed, *(getattr(group, name) for name in GROUP_COLUMNS)]
        rows += [
            [*terms, one.code, one.name, one.price, one.product and one.product.sku] for one in group.options.all()
        ]
    return csv_files.table(["group", "products", *GROUP_COLUMNS, "code", "option", "price", "sku"], rows)


def clients() -> str:
    """Those who have a phone, which is what an import knows them by. It does not read `owes now`."""
    real = Client.objects.exclude(phone=None).exclude(conversation__sandbox=True).order_by("pk")
    accounts = Account.objects.filter(currency=Business.current().currency)
    balances = {pk: rest for pk, *rest in accounts.values_list("client", "opening", "balance")}
    rows = (
        [*values, *balances.get(pk, ["", ""])]
        for pk, *values in real.values_list("pk", *CLIENT_COLUMNS, "category__name")
    )
    return csv_files.table([*CLIENT_COLUMNS, "category", "opening balance", "owes now"], rows)


def orders(chosen: QuerySet[Order]) -> str:
    """A row for each line of each order. Programs read it, so its columns and its words never change."""
    zone = Business.current().zone
    lines = list(_lines_of(chosen))
    optional = {name: value for name, value in OPTIONAL_ORDER_COLUMNS.items() if any(value(*one) for one in lines)}
    rows = ([*_order_row(*one, zone), *(value(*one) for value in optional.values())] for one in lines)
    return csv_files.table([*ORDER_COLUMNS.split(","), *optional], rows)


def orders_for_staff(chosen: QuerySet[Order]) -> str:
    """The same with more columns, in the reader's language."""
    zone = Business.current().zone
    columns: list[tuple[str, Value]] = [
        (_("order"), lambda order, line: order.ref),
        (_("date of the order"), lambda order, line: f"{order.created_at.astimezone(zone):%Y-%m-%d %H:%M}"),
        (_("status"), lambda order, line: order.get_status_display()),
        (_("client"), lambda order, line: str(order.conversation.client)),
        (_("phone"), lambda order, line: order.conversation.client.phone),
        (_("delivery"), lambda order, line: order.delivery_name),
        (_("delivery address"), lambda order, line: order.address),
        (_("delivery date"), lambda order, line: order.delivery_date),
        (_("time slot"), lambda order, line: order.delivery_slot),
        (_("customer's note"), lambda order, line: order.note),
        ("SKU", lambda order, line: line.sku),
        (_("product"), lambda order, line: line.name),
        (_("brand"), lambda order, line: line.brand),
        (_("unit"), lambda order, line: line.unit),
        (_("quantity"), lambda order, line: line.quantity),
        (_("price"), lambda order, line: line.unit_price),
        (_("line total"), lambda order, line: line.total),
        (_("saved by offers"), lambda order, line: sum(saving.amount for saving in order.savings)),
        (_("payment method"), lambda order, line: order.payment_name),
        (_("surcharge or discount"), lambda order, line: order.payment_adjustment),
        (_("delivery price"), lambda order, line: order.delivery_price),
        (_("order total"), lambda order, line: order.total),
        (_("left to pay"), lambda order, line: order.due),
        (_("currency"), lambda order, line: order.currency),
        (_("options"), OPTIONAL_ORDER_COLUMNS["options"]),
        (_("line's note"), OPTIONAL_ORDER_COLUMNS["line_note"]),
        (_("due"), lambda order, line: order.due_at and f"{order.due_at.astimezone(zone):%Y-%m-%d %H:%M}"),
        (_("carrier"), OPTIONAL_ORDER_COLUMNS["carrier"]),
        (_("tracking number or link"), OPTIONAL_ORDER_COLUMNS["tracking"]),
    ]
    rows = ([value(order, line) for _header, value in columns] for order, line in _lines_of(chosen))
    return csv_files.table([header for header, _value in columns], rows)


def _lines_of(chosen: QuerySet[Order]) -> Iterator[tuple[Order, OrderLine]]:
    for order in chosen.select_related("conversation__client").prefetch_related("lines"):
        for line in order.lines.all():
            yield order, line


def _order_row(order: Order, line: OrderLine, zone: ZoneInfo) -> list[object]:
    client = order.conversation.client
    return [
        order.ref,
        f"{order.created_at.astimezone(zone):%Y-%m-%d %H:%M}",
        order.status,
        order.paid_at is not None,
        str(client),
        client.phone,
        order.delivery_name,
        order.address,
        line.sku,
        line.name,
        line.quantity,
        line.unit_price,
        line.total,
        order.delivery_price,
        order.total,
        order.currency,
    ]
