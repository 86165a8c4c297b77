"""Gives the sales that can still be corrected the terms that a correction is priced on.

They were not stored, so today's are taken wherever they give the figure that was agreed. Otherwise that figure stays.
"""

from django.db import migrations
from django.db.models import F, Q

CHARGED = [f"UPDATE commerce_{table} SET delivery_usual_price = delivery_price" for table in ("quote", "order")]

WEIGHED = """
UPDATE commerce_orderline line SET asked_quantity = asked.quantity
FROM commerce_order o, commerce_line asked, commerce_product product
WHERE o.ref = line.order_id AND product.id = line.product_id AND product.step % 1 <> 0 AND asked.sku = line.sku
  AND asked.quote_id = coalesce(
        (SELECT max(ref) FROM commerce_quote WHERE amends_id = o.ref AND status = 'confirmed'), o.quote_id)
  AND line.quantity <> asked.quantity AND abs(line.quantity - asked.quantity) < asked.quantity / 2
"""


def fill(apps, schema_editor):
    options = {option.code: option for option in apps.get_model("commerce", "DeliveryOption").objects.all()}
    orders = apps.get_model("commerce", "Order").objects.exclude(status__in=["delivered", "cancelled"])
    quotes = apps.get_model("commerce", "Quote").objects.filter(
        Q(status="open") | Q(order__in=orders) | Q(status="confirmed", amends__in=orders)
    )
    for sales in (orders, quotes):
        for sale in sales.annotate(category_id=F("conversation__client__category")):
            if sale.delivery_code in options:
                fill_delivery(sale, options[sale.delivery_code])
            for line in sale.lines.exclude(product=None):
                fill_prices(line, sale.category_id)


def fill_delivery(sale, option):
    goods = sale.total - sale.delivery_price - sale.payment_adjustment
    reaches_free = option.free_from is not None and goods >= option.free_from
    if reaches_free == (sale.delivery_price == 0):
        sale.delivery_usual_price = sale.delivery_price or option.price
        sale.delivery_free_from = option.free_from
        sale.save(update_fields=["delivery_usual_price", "delivery_free_from"])


def fill_prices(line, category_id):
    usual = line.product.price
    by_volume = []
    for price in line.product.prices.filter(Q(category=None) | Q(category=category_id)):
        if price.category_id and price.from_quantity == 1:
            usual = price.amount
        else:
            by_volume.append((price.from_quantity, price.amount))
    todays = min([usual, *(amount for least, amount in by_volume if least <= line.quantity)])
    if line.own_price or todays == line.unit_price:
        line.stored_prices = {"usual": str(usual), "by_volume": [[least, str(amount)] for least, amount in by_volume]}
        line.save(update_fields=["stored_prices"])


class Migration(migrations.Migration):
    dependencies = [("commerce", "0008_terms_of_a_sale")]

    operations = [
        migrations.RunSQL([*CHARGED, WEIGHED], migrations.RunSQL.noop),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
