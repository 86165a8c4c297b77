"""A reply counts when it leaves, and not when it is written."""

import pytest

from conversations.models import Ticket
from escalations import ratings
from escalations.inbox import listing
from escalations.models import Escalation
from tests.customers import later, work, work_through_backoffs
from tests.escalations.inbox import is_waiting
from tests.fakes import twilio as fake

pytestmark = pytest.mark.usefixtures("shop", "waiting")


@pytest.fixture(autouse=True)
def asking_for_ratings(shop, business):
    business(ask_for_ratings=True)


def state(customer):
    with later(minutes=3):
        ratings.ask()
    asked = customer.conversation.ratings.exclude(asked_at=None).exists()
    return Escalation.objects.exclude(first_reply_at=None).exists(), Ticket.objects.get().status, asked


def test_one_that_was_refused_is_no_first_response_and_closes_nothing(act, twilio, customer):
    twilio.faults = [fake.error(63024)]
    act("reply", text="Resuelto.")
    act("release")
    assert state(customer) == (False, "open", False)


def test_one_that_fails_after_the_hand_back_opens_the_same_ticket_again(act, customer):
    act("reply", text="Resuelto.")
    act("release")
    assert Ticket.objects.get().status == "closed"
    customer.report(customer.received[-1], "undelivered", ErrorCode="63024")
    work()
    assert (state(customer), is_waiting(customer)) == ((False, "open", False), True)


def test_one_that_leaves_after_the_hand_back_closes_its_ticket_then_and_only_once(act, twilio, customer):
    twilio.answers_all = fake.error(20003, 401)
    act("reply", text="Resuelto.")
    act("release")
    assert state(customer) == (False, "open", False)
    twilio.answers_all = None
    work_through_backoffs()
    assert state(customer) == (True, "closed", True)
    Ticket.objects.update(status="open")
    customer.report(customer.received[-1], "read")
    assert Ticket.objects.get().status == "open"


@pytest.mark.parametrize(
    ("fault", "says"),
    [(fake.error(20003, 401), "refused the credentials"), (fake.DROP, "send it again only if it did not")],
)
def test_one_that_is_held_up_says_why_and_keeps_its_chat_in_waiting(act, twilio, customer, owner, agent, fault, says):
    twilio.faults = [fault]
    act("reply", text="Resuelto.")
    page = owner.get(f"/admin/inbox/{customer.conversation.pk}/").text
    assert (says in page, "Reply not sent yet" in page, listing.counts(agent)["waiting"]) == (True, True, 1)
    work_through_backoffs()
    assert (customer.texts[-1], is_waiting(customer)) == ("Resuelto.", False)
