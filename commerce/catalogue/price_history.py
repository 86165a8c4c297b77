"""Keeps each change of a price, and puts back those of a whole raise or import.

Whatever changes prices reads them with `snapshot` before and after, and gives both to `record`.
"""

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from commerce.models import Price, PriceBatch, PriceChange, Product, ProductChange, Promotion, PromotionItem
from common import transactions
from conversations.models import Business

Kind = PriceChange.Kind
SALES = (Kind.SALE, Kind.SALE_PERCENT)
BATCH = 2000


class Which(NamedTuple):
    """One of a product's prices."""

    product_id: int
    kind: str = Kind.BASE
    category_id: int | None = None
    from_quantity: int = 1

    @classmethod
    def of(cls, change: PriceChange) -> "Which":
        return cls(change.product_id, change.kind, change.category_id, change.from_quantity)


class Value(NamedTuple):
    amount: Decimal | None = None  # None where there is no such price
    starts: date | None = None  # the days of a sale price
    ends: date | None = None


Prices = dict[Which, Value]
NO_PRICE = Value()


def wait_for_imports() -> None:
    """Call it in a transaction that will write many prices, before reading any."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('import_products'))")


def snapshot(product_ids: Collection[int]) -> Prices:
    products = Product.objects.filter(pk__in=product_ids)
    prices = {Which(pk): Value(amount) for pk, amount in products.values_list("pk", "price")}
    special = Price.objects.filter(product__in=products).values_list("product", "category", "from_quantity", "amount")
    prices |= {Which(pk, Kind.SPECIAL, category, least): Value(amount) for pk, category, least, amount in special}
    sales = Promotion.objects.filter(sale_of__in=products).values_list("sale_of", "price", "percent", "starts", "ends")
    for pk, price, percent, starts, ends in sales:
        prices[Which(pk, Kind.SALE if price else Kind.SALE_PERCENT)] = Value(price or percent, starts, ends)
    return prices


def record(before: Prices, after: Prices, source: str, *, user: User | None, note: str = "") -> PriceBatch | None:
    """None if no price differs."""
    compared = ((which, before.get(which, NO_PRICE), after.get(which, NO_PRICE)) for which in before | after)
    changed = [(which, old, new) for which, old, new in compared if old.amount != new.amount]
    if not changed:
        return None
    changed.sort(key=lambda one: one[0].product_id)
    batch = PriceBatch.objects.create(
        source=source, author=user.username if user else "", note=note, count=len(changed)
    )
    # With COPY, because an import may change several prices of each of 100,000 products.
    columns = "batch_id, product_id, kind, category_id, from_quantity, old, old_starts, old_ends, new, left_alone"
    with connection.cursor() as cursor, cursor.copy(f"COPY commerce_pricechange ({columns}) FROM STDIN") as copy:
        for which, old, new in changed:
            copy.write_row([batch.pk, *which, *old, new.amount, False])
    return batch


def changed_since(batch: PriceBatch) -> list[int]:
    """The ids of its changes whose price has been changed again."""
    changes = list(batch.changes.all())
    now = snapshot({change.product_id for change in changes})
    return [change.pk for change in _changed_again(changes, now)]


@transaction.atomic
def undo(batch: PriceBatch, *, user: User) -> None:
    """Puts its prices back, but for any that has changed again since. Doing it twice changes nothing."""
    transactions.allow_long_work()
    wait_for_imports()
    batch.refresh_from_db()
    if batch.undone_at:
        return
    changes = list(batch.changes.all())
    ids = sorted({change.product_id for change in changes})
    # In the order of their ids, as an order takes them, so that the two cannot deadlock.
    list(Product.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True).values("pk"))
    now = snapshot(ids)
    left_alone = {change.pk for change in _changed_again(changes, now)}
    restored = {
        Which.of(change): Value(change.old, change.old_starts, change.old_ends)
        for change in changes
        if change.pk not in left_alone
    }
    _write_base_prices({which.product_id: value for which, value in restored.items() if which.kind == Kind.BASE})
    _write_special_prices({which: value for which, value in restored.items() if which.kind == Kind.SPECIAL})
    _write_sales({which: value for which, value in restored.items() if which.kind in SALES})
    ProductChange.record(ids)
    record(now, now | restored, PriceBatch.Source.UNDO, user=user)
    batch.changes.filter(pk__in=left_alone).update(left_alone=True)
    batch.undone_at = timezone.now()
    batch.undone_by = user.username
    batch.save(update_fields=["undone_at", "undone_by"])


def _changed_again(changes: list[PriceChange], now: Prices) -> list[PriceChange]:
    """A product has one sale price, so its two kinds stand or fall together."""
    left = {Which.of(change): change.new for change in changes}

    def differs(change: PriceChange) -> bool:
        rivals = [Which(change.product_id, kind) for kind in SALES] if change.kind in SALES else [Which.of(change)]
        return any(now.get(which, NO_PRICE).amount != left.get(which) for which in rivals)

    return [change for change in changes if differs(change)]


def _write_base_prices(by_product: dict[int, Value]) -> None:
    sql = """UPDATE commerce_product AS product SET price = given.amount, updated_at = now()
             FROM unnest(%s::bigint[], %s::numeric[]) AS given (id, amount) WHERE given.id = product.id"""
    with connection.cursor() as cursor:
        cursor.execute(sql, [list(by_product), [value.amount for value in by_product.values()]])


def _write_special_prices(prices: Prices) -> None:
    present = Price.objects.filter(product__in={which.product_id for which in prices})
    rows = present.values_list("pk", "product", "category", "from_quantity")
    replaced = [pk for pk, product, category, least in rows if Which(product, Kind.SPECIAL, category, least) in prices]
    Price.objects.filter(pk__in=replaced).delete()
    restored = (
        Price(
            product_id=which.product_id,
            category_id=which.category_id,
            from_quantity=which.from_quantity,
            amount=value.amount,
        )
        for which, value in prices.items()
        if value.amount
    )
    Price.objects.bulk_create(restored, BATCH)


def _write_sales(prices: Prices) -> None:
    products = Product.objects.in_bulk({which.product_id for which in prices})
    sales = []
    for which, value in prices.items():
        if value.amount:
            sale = Promotion(sale_of=products[which.product_id], starts=value.starts, ends=value.ends)
            setattr(sale, "price" if which.kind == Kind.SALE else "percent", value.amount)
            sales.append(sale)
    replace_sales(list(products), sales)


def replace_sales(product_ids: list[int], sales: list[Promotion]) -> None:
    """Gives those products these sale prices and no others. Each is unsaved, with its `price` or its `percent`."""
    Promotion.objects.filter(sale_of__in=product_ids).delete()
    business = Business.current().with_replies_read()
    for sale in sales:
        assert sale.sale_of
        sale.name = business.say("sale_name", product=sale.sale_of.name)[:100]
        sale.kind = Promotion.Kind.BUNDLE if sale.price else Promotion.Kind.PERCENT
    Promotion.objects.bulk_create(sales, BATCH)
    PromotionItem.objects.bulk_create((PromotionItem(promotion=sale, product=sale.sale_of) for sale in sales), BATCH)
