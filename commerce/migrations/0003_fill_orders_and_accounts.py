"""Gives each order its own lines and totals, from its quote, and each client who has ordered an account."""

from django.db import migrations

PICKUPS = "UPDATE commerce_quote SET is_pickup = true WHERE address = '' AND delivery_price = 0"

ORDERS = """
UPDATE commerce_order o
SET delivery_code = q.delivery_code, delivery_name = q.delivery_name, delivery_price = q.delivery_price,
    is_pickup = q.is_pickup, address = q.address, total = q.total, currency = q.currency,
    amount_paid = CASE WHEN o.paid_at IS NULL THEN 0 ELSE q.total END
FROM commerce_quote q WHERE q.ref = o.quote_id
"""

# A quote's lines stay as the customer saw them. An order's take the brand and the unit that staff need to pick it.
LINES = """
INSERT INTO commerce_orderline
    (order_id, product_id, sku, name, brand, section, unit, quantity, unit_price, own_price, total, took_stock)
SELECT o.ref, l.product_id, l.sku, l.name, coalesce(p.brand, ''), '', coalesce(p.unit, ''),
       l.quantity, l.unit_price, false, l.total, l.took_stock
FROM commerce_order o
JOIN commerce_line l ON l.quote_id = o.quote_id
LEFT JOIN commerce_product p ON p.id = l.product_id
ORDER BY l.id
"""

ACCOUNTS = """
INSERT INTO commerce_account (client_id, currency, opening, opening_date, balance, owing_since)
SELECT c.client_id, o.currency, 0, current_date,
       coalesce(sum(o.total) FILTER (WHERE o.paid_at IS NULL AND o.status <> 'cancelled'), 0),
       (min(o.created_at) FILTER (WHERE o.paid_at IS NULL AND o.status <> 'cancelled')
        AT TIME ZONE coalesce((SELECT time_zone FROM conversations_business
                               WHERE time_zone IN (SELECT name FROM pg_timezone_names)), 'UTC'))::date
FROM commerce_order o JOIN conversations_conversation c ON c.id = o.conversation_id
GROUP BY c.client_id, o.currency
"""

# An order is now paid because of its payments, so one that a script marked as paid gets the payment that it lacks.
MISSING_PAYMENTS = """
INSERT INTO commerce_payment (order_id, provider, reference, external_id, url, amount, currency, status, created_at,
                              note, recorded_by, undone_by, in_balance)
SELECT o.ref, 'transfer', gen_random_uuid(), '', '', o.total, o.currency, 'paid', o.paid_at, '', '', '', true
FROM commerce_order o
WHERE o.paid_at IS NOT NULL AND NOT EXISTS (SELECT FROM commerce_payment WHERE order_id = o.ref AND status = 'paid')
"""

# Staff were told to refund a payment for a cancelled order, or a second one for the same order, and refunds were not
# recorded. Counting that money would tell the customer that they have credit which they have already been given back.
PAYMENTS = """
UPDATE commerce_payment p
SET account_id = a.id,
    in_balance = NOT (p.status = 'paid' AND (o.status = 'cancelled' OR EXISTS (
        SELECT FROM commerce_payment first WHERE first.order_id = o.ref AND first.status = 'paid' AND first.id < p.id)))
FROM commerce_order o
JOIN conversations_conversation c ON c.id = o.conversation_id
JOIN commerce_account a ON a.client_id = c.client_id AND a.currency = o.currency
WHERE o.ref = p.order_id
"""


class Migration(migrations.Migration):
    dependencies = [("commerce", "0002_weights_offers_and_accounts")]

    operations = [migrations.RunSQL([PICKUPS, ORDERS, LINES, ACCOUNTS, MISSING_PAYMENTS, PAYMENTS])]
