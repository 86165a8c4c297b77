import pytest

from commerce.orders import lifecycle
from conversations.models import Ticket
from escalations import ratings
from escalations.models import Escalation, Rating
from tests.customers import close_window, work
from tests.escalations.inbox import is_waiting, later

pytestmark = pytest.mark.usefixtures("shop", "switched_on")
GOOD, BAD = 0, 2


@pytest.fixture
def switched_on(shop, business):
    business(ask_for_ratings=True)


@pytest.fixture
def resolved(waiting, act):
    act("reply", text="Resuelto.")
    act("release")


def questions(customer, *, minutes=3):
    with later(minutes=minutes):
        ratings.ask()
        work()
    return [record for record in customer.received if "pareció" in record.text]


def test_it_is_asked_once_after_a_pause_and_the_last_tap_counts(resolved, customer, claude, api):
    assert questions(customer, minutes=1) == []
    questions(customer)
    [question] = questions(customer, minutes=60)
    calls_before = len(claude.seen)
    assert [customer.tap(question, position) for position in (1, GOOD)] == ["¡Gracias por tu opinión!"] * 2
    [row] = api()("get", "ratings/").json()["results"]
    assert (row["score"], row["ticket_ref"]) == ("good", Ticket.objects.get().ref)
    assert (is_waiting(customer), len(claude.seen)) == (False, calls_before)


@pytest.mark.parametrize("is_taken", [False, True])
def test_a_bad_one_calls_a_person_once(resolved, customer, act, is_taken):
    [question] = questions(customer)
    if is_taken:
        act("take")
    assert customer.tap(question, BAD).startswith("Lo sentimos")
    customer.tap(question, BAD)
    escalation = Escalation.objects.get(resolved_at=None)
    assert (escalation.reason, escalation.ticket.notes.count(), is_waiting(customer)) == ("angry_customer", 0, True)
    act("reply", text="Perdón.")
    act("release")
    assert len(questions(customer)) == 1


def test_it_is_asked_after_a_delivery_but_not_while_a_quote_is_open(order, quote, customer):
    summary = quote()
    lifecycle.move(order, "delivered")
    assert questions(customer) == []
    customer.tap(summary)
    assert str(order) in questions(customer)[0].text


@pytest.mark.parametrize("obstacle", ["window", "opt-out", "setting"])
def test_it_is_dropped_and_not_kept_for_later(resolved, customer, business, obstacle):
    if obstacle == "window":
        close_window()
    elif obstacle == "opt-out":
        customer.ask("BAJA")
    else:
        business(ask_for_ratings=False)
    questions(customer)
    business(ask_for_ratings=True)
    customer.ask("ALTA")
    assert (questions(customer), Rating.objects.count()) == ([], 0)


def test_it_is_not_asked_of_somebody_whom_nobody_answered(waiting, customer, act):
    act("release")
    assert questions(customer) == []


def test_unfinished_work_is_rated_when_its_ticket_closes_and_nobody_has_the_chat(waiting, customer, act):
    act("reply", text="Lo averiguo.")
    act("ticket", ticket=Ticket.objects.get().pk, status="in_progress")
    act("release")
    assert questions(customer) == []
    act("take")
    act("ticket", ticket=Ticket.objects.get().pk, status="closed")
    assert questions(customer) == []
    act("release")
    assert len(questions(customer)) == 1
