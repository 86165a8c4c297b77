"""Ties each provider's refund to its payment, and takes an order's payments as made by its method.

An order that is already placed keeps its discount, because its `discount_lost` stays null.
"""

from django.db import migrations

REFUNDS = """
UPDATE commerce_payment refund SET refund_of_id = paid.id FROM commerce_payment paid
WHERE refund.amount < 0 AND refund.external_id <> ''
  AND paid.amount > 0 AND paid.external_id = refund.external_id AND paid.provider = refund.provider
"""

METHODS = """
UPDATE commerce_payment payment SET method = coalesce(nullif(o.payment_code, ''), '(other)')
FROM commerce_order o WHERE o.ref = payment.order_id AND payment.amount > 0
"""

OPEN_QUOTES = "UPDATE commerce_quote SET discount_lost = 0 WHERE status = 'open'"


class Migration(migrations.Migration):
    dependencies = [("commerce", "0010_refunds_and_ways_of_paying")]

    operations = [migrations.RunSQL([REFUNDS, METHODS, OPEN_QUOTES], migrations.RunSQL.noop)]
