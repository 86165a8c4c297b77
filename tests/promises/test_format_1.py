"""format_1.sql.gz is a plain pg_dump of a database that the first release made, with its schema at migration 0001.

It was stopped with work open. One customer has an order and an open quote, and another is with an agent. The worker
that was answering a third died between its handoff and its reply. An alert, an import and their tasks are still
queued. The owner has taken `delete_ticket` from Agents. Never make the dump again: add one for each later format.
"""

import json
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.db import connection
from django_q.conf import Conf

from commerce.models import Account, Order, Product
from commerce.orders import lifecycle
from commerce.payments import accounts
from config.operations import groups
from conversations.models import Job, Message, OptionsTemplate
from knowledge.search import search
from tests.customers import Customer, work
from tests.fakes.claude import says
from tests.promises import dumps
from tests.promises.dumps import in_a_new_database

DUMP = "format_1.sql.gz"
SOON_AFTER = datetime(2026, 12, 1, 15, 5, tzinfo=UTC)
SIGNING_KEY = "format-1"  # of its queued tasks


@pytest.fixture
def released(shop):
    """The dump, in a database of its own and not yet migrated."""
    with in_a_new_database("released", SOON_AFTER):
        dumps.load(DUMP)
        yield


@pytest.fixture(scope="module")
def migrated_once(database, django_db_blocker):
    with django_db_blocker.unblock(), in_a_new_database("migrated", SOON_AFTER):
        dumps.load(DUMP)
        call_command("migrate", verbosity=0)
    return "migrated"


@pytest.fixture
def upgraded(migrated_once, shop):
    with in_a_new_database("upgraded", SOON_AFTER, copy_of=migrated_once):
        yield


def test_every_stored_value_is_there_after_migrating(migrated_once, released):
    before = dumps.rows_by_table()
    with in_a_new_database("upgraded", SOON_AFTER, copy_of=migrated_once):
        after = dumps.rows_by_table()
    assert len(before["conversations_message"]) == 14
    before["conversations_job"][0]["function"] = "import_file"
    for table, rows in before.items():
        lost = [row for row in rows if not any(row.items() <= now.items() for now in after[table])]
        assert lost == [], table


def test_messages_orders_and_documents_read_as_they_did(upgraded, owner):
    order = Order.objects.get()
    assert "Yerba Ñandú 1 kg" in owner.get(f"/admin/commerce/order/{order.pk}/change/").text
    assert "Obelisco" in owner.get(f"/admin/inbox/{order.conversation_id}/").text
    assert "los martes" in search("bicicleta").hits[0].text
    for message in Message.objects.all():
        assert message.info.stored() == message.details


def test_a_button_that_was_sent_before_the_upgrade_still_orders(upgraded, twilio):
    OptionsTemplate.objects.all().delete()  # this run's stand-in for Twilio never made them
    offer = Message.objects.get(topic="quote:3002")
    sent = SimpleNamespace(sid=offer.sid, options=[("confirm_3002", "Confirmar")], is_list=False)
    assert "$ 4.938" in Customer(twilio, offer.address).tap(sent).replace("\xa0", " ")
    assert Order.objects.count() == 2


def test_a_turn_that_was_cut_off_sends_the_notice_that_its_write_staged(upgraded, twilio, claude):
    claude.will(says(""))
    work()
    [notice] = twilio.to("whatsapp:+5491155550102")
    assert notice.text.endswith("#1002.")
    assert "already made" in claude.last.dynamic


def test_queued_tasks_and_jobs_run(released, monkeypatch, alerts):
    monkeypatch.setattr(Conf, "SECRET_KEY", SIGNING_KEY)
    call_command("migrate", verbosity=0)
    assert dumps.run_queued_tasks() == ["wake", "chore", "job"]
    assert [request.json["title"].endswith("#1002") for request in alerts.requests] == [True]
    job = Job.objects.get()
    assert (job.status, job.result["errors"]) == ("done", [])


def codenames(group):
    return set(Group.objects.get(name=group).permissions.values_list("codename", flat=True))


def test_a_new_permission_reaches_an_existing_group_once(released, monkeypatch):
    before = codenames("Agents")
    grant = groups.Grant("agents_read_documents", "Agents", ("view_document",))
    monkeypatch.setattr(groups, "GRANTS", [*groups.GRANTS, grant])
    call_command("migrate", verbosity=0)
    assert codenames("Agents") >= before | {"view_document"}
    assert "delete_ticket" not in codenames("Agents")

    Group.objects.get(name="Agents").permissions.remove(Permission.objects.get(codename="view_document"))
    call_command("migrate", verbosity=0)
    assert "view_document" not in codenames("Agents")


def test_upgraded_groups_equal_those_of_a_new_installation_but_for_the_owners_change(shop, request):
    new = {name: codenames(name) for name in ("Agents", "Editors", "Owners")}
    request.getfixturevalue("upgraded")
    new["Agents"].remove("delete_ticket")
    assert {name: codenames(name) for name in new} == new


def test_an_order_takes_its_lines_and_totals_from_its_quote_and_still_holds_its_stock(upgraded):
    order = Order.objects.get()
    assert [(line.described("es"), line.total) for line in order.lines.all()] == [
        ("3 × Yerba Ñandú 1 kg · Del Monte", Decimal("3703.50"))
    ]
    assert (order.due, order.is_pickup, Account.objects.get().balance) == (Decimal("3703.50"), True, Decimal("3703.50"))
    lifecycle.move(order, "cancelled")
    assert Product.objects.values_list("step", "stock").get() == (1, 20)


def copy_row(table, where, **changes):
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} SELECT (jsonb_populate_record(row, %s)).* FROM {table} AS row WHERE {where} LIMIT 1",
            [json.dumps(changes)],
        )


def add_a_customer_with_a_paid_order(pk, status, payments):
    copy_row("conversations_client", "true", id=pk, phone=f"+549115555{pk}", user_id=None)
    copy_row("conversations_conversation", "true", id=pk, client_id=pk)
    copy_row("commerce_quote", "ref = 3001", ref=pk, conversation_id=pk)
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO commerce_order (ref, status, created_at, paid_at, conversation_id, quote_id)
               VALUES (%(pk)s, %(status)s, now(), now(), %(pk)s, %(pk)s);
               INSERT INTO commerce_payment
               (order_id, provider, reference, external_id, url, amount, currency, status, created_at)
               SELECT %(pk)s, 'transfer', gen_random_uuid(), '', '', 3703.50, 'ARS', 'paid', now()
               FROM generate_series(1, %(payments)s)""",
            {"pk": pk, "status": status, "payments": payments},
        )


def test_money_that_staff_were_told_to_refund_does_not_become_credit(released):
    cases = {9001: ("new", 0), 9002: ("new", 1), 9003: ("new", 2), 9004: ("cancelled", 1)}
    for pk, (status, payments) in cases.items():
        add_a_customer_with_a_paid_order(pk, status, payments)
    call_command("migrate", verbosity=0)
    for pk, case in cases.items():
        account = Account.objects.get(client_id=pk)
        assert (account.balance, accounts.settle(account).balance) == (0, 0), case
        assert Order.objects.get(pk=pk).paid_at, case
