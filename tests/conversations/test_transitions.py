import pytest
from django.db import transaction

from conversations import transitions
from conversations.models import Conversation, Reason
from tests.customers import work
from tests.fakes import twilio as fake
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def apply(customer):
    """Call it with a transition and its arguments. It returns the conversation as it was then stored."""

    def run(transition, *args, **kwargs):
        with transaction.atomic():
            transition(Conversation.lock(customer.conversation.pk), *args, **kwargs)
        return customer.conversation

    return run


def test_the_escalation_and_its_ticket_follow_the_chat(customer, claude, agent, apply):
    claude.will(ESCALATE)
    customer.ask("Quiero una persona")
    escalations = customer.conversation.escalations

    taken = apply(transitions.take, agent)
    assert (taken.state, taken.assignee, bool(taken.waiting_since)) == ("human", agent, True)

    assert apply(transitions.staff_replied).waiting_since is None
    assert escalations.get().first_reply_at is None  # no reply has left

    returned = apply(transitions.hand_back, note="", user=agent)
    assert (returned.state, returned.assignee) == ("bot", None)
    assert escalations.get().resolved_at
    assert escalations.get().ticket.status == "closed"


def test_taking_a_chat_whose_reply_has_not_left_means_that_the_customer_is_waiting(customer, twilio, agent, apply):
    twilio.faults = [fake.error(20429, 429)]
    customer.ask("Una consulta")
    taken = apply(transitions.take, agent)
    assert taken.waiting_since
    assert taken.messages.last().status == "cancelled"


def test_an_escalation_does_not_take_a_chat_from_a_person_or_restart_its_wait(customer, agent, apply):
    customer.ask("Una consulta")
    since = apply(transitions.escalate).waiting_since
    apply(transitions.take, agent)
    again = apply(transitions.escalate)
    assert (again.state, again.waiting_since) == ("human", since)


def test_the_bot_answers_what_was_left_unanswered_at_a_hand_back(customer, agent, apply):
    customer.ask("Una consulta")
    apply(transitions.take, agent)
    assert customer.ask("¿Y el envío?") == ""
    apply(transitions.hand_back, note="", user=agent)
    work()
    assert customer.texts == ["Con gusto."] * 2


def test_requests_for_a_handoff_add_up_without_repeating(customer, apply):
    customer.ask("Una consulta")
    for tried in ("No salió.", "No salió.", "Falló el pago."):
        requested = apply(transitions.request_handoff, Reason.TOOL_FAILURE, tried).requested_handoff
    assert requested.tried == "No salió.\nFalló el pago."


def test_a_transition_writes_only_what_it_changed(customer, agent):
    customer.ask("Una consulta")
    loaded = customer.conversation
    Conversation.objects.update(unread=5)
    transitions.assign(loaded, agent)
    assert (customer.conversation.assignee, customer.conversation.unread) == (agent, 5)
