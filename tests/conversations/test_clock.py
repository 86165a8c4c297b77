"""The server's clock runs three hours fast, and is then corrected."""

from datetime import timedelta
from http.server import BaseHTTPRequestHandler

import pytest
from django.utils import timezone
from django.utils.http import http_date

from commerce.models import Order, Quote
from conversations.channels import window
from conversations.sending import watching
from conversations.workers import chores, leases
from escalations import handoff
from skills_app import breakers
from tests.customers import later, missed, work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import calls

pytestmark = pytest.mark.usefixtures("shop")


def fast():
    return later(hours=3)


def test_every_chore_comes_due():
    with fast():
        all_of_them = chores.claim_due()
    assert (chores.claim_due(), chores.claim_due()) == (all_of_them, [])


def test_a_message_that_was_missed_meanwhile_is_recovered(installed_two_days_ago, twilio, customer):
    with fast():
        watching.recover_missed()
    missed(twilio, customer, "Una consulta", ago=timedelta(hours=2))
    watching.recover_missed()
    work()
    assert customer.texts == ["Con gusto."]


def test_recovery_begins_if_the_first_start_had_the_fast_clock(twilio, customer):
    with fast():
        watching.recover_missed()
    watching.recover_missed()
    with later(minutes=1):
        missed(twilio, customer, "Una consulta", ago=timedelta(seconds=30))
        watching.recover_missed()
        work()
    assert customer.texts == ["Con gusto."]


@pytest.mark.parametrize("answer", ["tap", "sí"])
def test_one_answer_confirms(quote, customer, claude, answer):
    with fast():
        offer = quote()
    if answer == "tap":
        customer.tap(offer)
    else:
        claude.will(calls("create_order", quote_ref=Quote.objects.get().ref))
        customer.ask(answer)
    assert Order.objects.count() == 1


def test_a_turn_whose_worker_died_and_a_send_that_was_put_off_go_on(customer, other, twilio):
    with fast():
        twilio.faults = [fake.error(20429, 429)]
        other.ask("Una consulta")
        customer.send("Una consulta")
        leases.claim_conversations(1)
    work()
    assert (customer.texts, other.texts) == (["Con gusto."], ["Con gusto."])


def test_a_send_whose_answer_was_lost_is_found_while_the_clock_is_still_fast(customer, twilio, monkeypatch):
    right_time = timezone.now()
    monkeypatch.setattr(BaseHTTPRequestHandler, "date_time_string", lambda _handler: http_date(right_time.timestamp()))
    twilio.faults, twilio.on_send = [fake.ACCEPT_AND_DROP], lambda record: setattr(record, "date", right_time)
    with fast():
        customer.send("Una consulta")
        work_through_backoffs()
    assert customer.texts == ["Con gusto."]


def test_a_chat_that_was_handed_back_is_answered(customer, agent):
    with fast():
        customer.ask("Una consulta")
        handoff.take(customer.conversation.pk, user=agent)
        handoff.hand_back(customer.conversation.pk, note="", user=agent)
    assert customer.ask("Otra consulta") == "Con gusto."


def test_later_messages_count_as_later(customer, other):
    with fast():
        customer.ask("BAJA")
        other.ask("BAJA")
    customer.ask("ALTA")
    other.ask("Una consulta")
    assert (customer.conversation.opted_out, window.wants_silence(other.conversation)) == (False, False)


def test_breakers_pauses_and_rate_limits_end():
    with fast():
        breakers.failed("tool", threshold=1)
        breakers.pause("model", timedelta(seconds=30), longest=timedelta(hours=1))
        breakers.within_limit("calls", 1)
    assert breakers.seconds_paused("model", longest=timedelta(hours=1), afresh=True) == 0
    assert (breakers.allows("tool"), breakers.within_limit("calls", 1)) == (True, True)
