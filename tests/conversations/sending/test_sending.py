import itertools
from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone

from conversations.models import Conversation
from conversations.outbound import outbox
from conversations.sending import sender
from tests.customers import work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import says
from tests.fakes.http import Response

pytestmark = pytest.mark.usefixtures("shop")


LONG = "\n\n".join(f"Parte {name}. " + "palabra " * 180 for name in ("uno", "dos", "tres"))


def last_out(customer):
    return customer.conversation.messages.filter(direction="out").last()


def test_a_429_is_retried_and_the_order_kept(customer, claude, twilio):
    claude.will(says(LONG))
    twilio.faults = [None, fake.error(20429, 429), fake.error(20429, 429)]
    customer.ask("Una consulta")
    assert len(customer.texts) == 1
    work_through_backoffs()
    assert [text.split(".")[0] for text in customer.texts] == ["Parte uno", "Parte dos", "Parte tres"]


@pytest.mark.parametrize("fault", [fake.ACCEPT_AND_DROP, fake.ACCEPT_AND_500, fake.DROP, Response(b"", 502)])
def test_after_an_unknown_outcome_the_list_decides(customer, twilio, fault):
    customer.ask("Una consulta")  # the same text was sent a moment ago, and must not be taken for this one
    twilio.faults = [fault]
    customer.send("Otra consulta")
    work_through_backoffs()
    assert customer.texts == ["Con gusto."] * 2
    assert last_out(customer).sid == customer.received[1].sid


def test_a_send_cut_off_by_a_crash_is_looked_up_not_repeated(customer, twilio):
    customer.ask("Una consulta")
    with transaction.atomic():
        outbox.notify(customer.conversation.pk, "Aviso", topic="x")
        claimed = sender.claim(Conversation.lock(customer.conversation.pk))
    claimed.channel.send(claimed.message)
    work_through_backoffs()
    assert customer.texts == ["Con gusto.", "Aviso"]


def test_while_the_list_cannot_be_read_nothing_is_sent_again(customer, twilio):
    twilio.faults, twilio.lists = [fake.DROP], False
    customer.send("Una consulta")
    work_through_backoffs()
    assert (customer.texts, last_out(customer).status) == ([], "unknown")
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        work()
    assert (last_out(customer).status, customer.conversation.state) == ("failed", "waiting")


@pytest.mark.parametrize("faults", [[fake.error(21211)], [fake.error(20429, 429)] * 8])
def test_a_send_that_finally_fails_goes_to_staff_in_silence(customer, claude, twilio, alerts, faults):
    claude.will(says(LONG))
    twilio.faults = list(faults)
    customer.send("Una consulta")
    work_through_backoffs()
    assert (customer.texts, customer.conversation.state, len(alerts.requests)) == ([], "waiting", 1)


@pytest.mark.parametrize("statuses", list(itertools.permutations(["sent", "delivered", "read"])))
def test_a_late_status_does_not_undo_read(customer, statuses):
    customer.ask("Una consulta")
    for status in statuses * 2:
        customer.report(customer.received[0], status)
    assert last_out(customer).status == "read"


def test_a_callback_that_beats_the_sends_own_answer_is_kept(customer, twilio):
    twilio.on_send = lambda record: customer.report(record, "delivered")
    customer.ask("Una consulta")
    assert last_out(customer).status == "delivered"


def test_a_failure_after_sent_stays_and_reaches_staff_once(customer, alerts):
    customer.ask("Una consulta")
    for status in ("sent", "undelivered", "sent", "undelivered"):
        customer.report(customer.received[0], status, ErrorCode="63016")
        work()
    assert (last_out(customer).status, last_out(customer).error_code) == ("failed", 63016)
    assert (len(customer.texts), len(alerts.requests)) == (1, 1)


def test_twilios_own_opt_out_is_recorded(customer, twilio):
    twilio.faults = [fake.error(21610)]
    customer.ask("Una consulta")
    assert customer.conversation.opted_out


def test_news_waits_for_the_window_and_only_the_latest_is_sent(customer):
    customer.ask("Una consulta")
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        for text in ("En preparación", "En camino"):
            outbox.notify(customer.conversation.pk, text, topic="order:1")
            work()
        assert len(customer.texts) == 1
        assert customer.ask("Otra consulta") == "En camino\nCon gusto."


def test_nothing_unprompted_reaches_a_client_who_opted_out(customer):
    customer.ask("STOP")
    outbox.notify(customer.conversation.pk, "Novedad", topic="x")
    assert customer.ask("Una consulta") == "Con gusto."


@pytest.mark.parametrize("topic", ["order:W-17", "quote:9", "payment:9", "reminder:cita"])
def test_a_skills_own_topic_that_is_like_one_of_ours_is_sent(customer, topic):
    customer.ask("Una consulta")
    outbox.notify(customer.conversation.pk, "Novedad", topic=topic)
    work()
    assert customer.texts[-1] == "Novedad"
