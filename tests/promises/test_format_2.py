"""format_2.sql.gz is a plain pg_dump of tests/deli as the second release left it, with work open.

Order 5001 has a volume price and free delivery. 5002 was weighed, and has a discount for cash. 5003 was paid at Stripe
and partly refunded. 5004 has news and thanks that wait for its customer to write. 5005 was reminded, and the reminder
of 5006 is in the outbox. Quote 3005 is open. Never make the dump again.
"""

from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django_q.models import OrmQ
from django_q.tasks import async_task

from commerce.models import Account, Order, Payment
from commerce.notices import reminders
from commerce.orders import changes
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from commerce.payments import accounts, by_staff
from conversations.models import Message, OptionsTemplate
from tests.customers import Customer, work
from tests.promises import dumps
from tests.promises.dumps import in_a_new_database

DUMP = "format_2.sql.gz"
SOON_AFTER = datetime(2027, 3, 5, 13, 5, tzinfo=UTC)


@pytest.fixture(scope="module")
def migrated_once(database, django_db_blocker):
    with django_db_blocker.unblock(), in_a_new_database("migrated_2", SOON_AFTER):
        dumps.load(DUMP)
        before = dumps.rows_by_table()
        for name, *arguments in [("wake",), ("chore", "deliver_alerts"), ("job", "import")]:
            async_task(f"conversations.workers.tasks.{name}", *arguments)  # as that release queued them
        call_command("migrate", verbosity=0)
    return SimpleNamespace(name="migrated_2", rows_before=before)


@pytest.fixture(autouse=True)
def upgraded(migrated_once, shop):
    with in_a_new_database("upgraded", SOON_AFTER, copy_of=migrated_once.name):
        OptionsTemplate.objects.all().delete()  # this run's stand-in for Twilio never made them
        yield


@pytest.fixture
def agent(upgraded, member):
    return member("Agents", "another")


def customer_of(ref, twilio):
    return Customer(twilio, Order.objects.get(ref=ref).conversation.address)


def test_every_stored_value_is_there_after_migrating(migrated_once):
    """The time of an order's reminder is that of its message, and a message's fact has a key of its own."""
    before, after = migrated_once.rows_before, dumps.rows_by_table()
    reminded = {f"reminder:{row['ref']}" for row in before["commerce_order"] if row.pop("reminded_at")}
    assert reminded == {row["topic"] for row in after["conversations_message"] if "reminder" in row["topic"]}
    for row in before["conversations_message"]:
        if fact := row["details"].get("perishable", {}).pop("fact", ""):
            row["details"]["fact"] = fact
    for row in before["commerce_payment"]:
        row["external_charge_id"] = row.pop("charge_id")
    del before[OptionsTemplate._meta.db_table]
    for table, rows in before.items():
        assert [row for row in rows if not any(row.items() <= now.items() for now in after[table])] == [], table


def test_queued_tasks_run(migrated_once):
    signed_with_another_key = [row["id"] for row in migrated_once.rows_before["django_q_ormq"]]
    OrmQ.objects.filter(pk__in=signed_with_another_key).delete()
    assert dumps.run_queued_tasks() == ["wake", "chore", "job"]


def test_no_balance_changes_when_it_is_worked_out_again():
    stored = {account: account.balance for account in Account.objects.all()}
    assert len(stored) == 7
    assert {account: accounts.settle(account).balance for account in stored} == stored


def corrected(ref, sku, quantity, user):
    order = Order.objects.get(ref=ref)
    request = Request.like(order, by_staff=True).but(items=[Wanted(sku, quantity)])
    changes.correct(request, user=user, seen_version=order.version)
    return order


def test_a_correction_has_the_volume_price_and_the_free_delivery_as_terms(agent):
    assert corrected(5001, "FERNET", 1, agent).total == 14500 + 3500
    assert corrected(5001, "FERNET", 5, agent).total == 65000


def test_a_weighed_line_knows_what_was_asked_for_and_keeps_its_discount(agent):
    assert Order.objects.get(ref=5002).lines.get().asked == 1
    assert corrected(5002, "MORTADELA", 1, agent).total == 8010


def test_a_providers_refund_is_tied_to_its_payment():
    assert Payment.objects.get(order=5003, amount__gt=0).left_to_refund == 9100


def test_held_news_and_thanks_go_when_the_customer_writes(twilio):
    heard = customer_of(5004, twilio).ask("Una consulta")
    assert ("listo para retirar" in heard, "Quedan $ 4.000" in heard.replace("\xa0", " ")) == (True, True)


def test_held_thanks_give_the_balance_as_it_is_when_they_go(twilio, agent):
    order = Order.objects.get(ref=5004)
    accounts.edit(order.payments.get().account, {"opening": Decimal(-1000)}, user=agent)
    assert "4.000,00" not in customer_of(5004, twilio).ask("Una consulta")


def test_a_reminder_that_went_still_counts():
    with pytest.raises(reminders.CannotRemind, match="less than a day ago"):
        reminders.remind_to_pay(Order.objects.get(ref=5005))


@pytest.mark.parametrize("pays_first", [False, True])
def test_a_reminder_in_the_outbox_goes_only_if_it_is_still_true(twilio, agent, pays_first):
    if pays_first:
        by_staff.confirm_transfer(Order.objects.get(ref=5006), user=agent)
    work()
    assert any("Te recordamos" in text for text in customer_of(5006, twilio).texts) != pays_first


def test_a_button_that_was_sent_before_the_upgrade_still_orders(twilio):
    offer = Message.objects.get(topic="quote:3005")
    sent = SimpleNamespace(sid=offer.sid, options=[("confirm_3005", "Confirmar")], is_list=False)
    Customer(twilio, offer.address).tap(sent)
    order = Order.objects.get(quote=3005)
    assert (order.total, order.discount_lost) == (13230, 0)
