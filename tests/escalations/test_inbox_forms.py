import pytest
from django.contrib.auth.models import User

from conversations.models import Ticket

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def post(owner, customer):
    customer.ask("Una consulta")
    return lambda action, **data: owner.post(f"/admin/inbox/{customer.conversation.pk}/{action}/", data)


@pytest.mark.parametrize("number", ["", "abc", "0", "9" * 30, "1\0"])
@pytest.mark.parametrize(
    ("action", "field"), [("retry", "message"), ("withdraw", "message"), ("ticket", "ticket"), ("template", "template")]
)
def test_an_action_on_a_row_that_does_not_exist_is_not_found(post, action, field, number):
    assert post(action, **{field: number}).status_code == 404


def test_another_chats_ticket_cannot_be_changed(post, other):
    other.ask("Otra consulta")
    ticket = other.conversation.tickets.create(subject="Caja rota")
    assert post("ticket", ticket=ticket.pk, status="closed").status_code == 404
    assert Ticket.objects.get().status == "open"


def test_a_chat_is_not_unassigned_by_choosing_an_agent_who_has_left(post, customer, agent, member):
    gone = member("Agents", "gone")
    User.objects.filter(pk=gone.pk).update(is_active=False)
    assert post("assign", to=agent.pk).status_code == 204
    assert post("assign", to=gone.pk).status_code == 409
    assert customer.conversation.assignee == agent


def test_control_characters_are_dropped_from_a_note(post, customer):
    assert post("note", text="uno\0\r\ndos\x1b").status_code == 204
    assert customer.conversation.messages.last().text == "uno\ndos"


def test_a_query_string_that_makes_no_sense_shows_the_usual_inbox(owner, customer):
    customer.ask("Una consulta")
    page = owner.get("/admin/inbox/", {"view": "nothing", "rows": "-1", "messages": "x"})
    assert page.status_code == 200
