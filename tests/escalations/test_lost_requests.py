"""Ways in which a customer could drop out of the inbox while something is still owed to them."""

import pytest
from django.contrib.auth.models import Group

from conversations.models import Attachment, Message, Ticket
from conversations.outbound import outbox
from escalations import staff
from escalations.models import Escalation
from tests.customers import close_window, work, work_through_backoffs
from tests.escalations.inbox import is_waiting, later, leave_alone, listed
from tests.fakes import twilio as fake
from tests.fakes.claude import calls, says
from tests.fakes.http import Response
from tests.files import picture
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


def ticket():
    return Ticket.objects.earliest("ref")


@pytest.mark.parametrize("by_hand", [True, False])
def test_going_back_to_the_bot_leaves_a_ticket_in_progress_open(waiting, customer, act, by_hand):
    act("reply", text="Lo averiguo.")
    act("ticket", ticket=ticket().pk, status="in_progress")
    if by_hand:
        act("release")
    leave_alone(hours=5)
    assert (customer.conversation.state, ticket().status, listed("tickets")) == ("bot", "in_progress", [waiting])


def test_a_chat_stays_with_whoever_sent_a_template_until_it_is_answered(waiting, customer, act, template):
    close_window()
    act("template", template=template)
    leave_alone(days=2)
    assert (customer.conversation.state, ticket().status) == ("human", "open")
    act("release")
    assert (customer.conversation.state, ticket().status) == ("bot", "open")


def test_withdrawing_held_text_puts_the_customer_back_in_their_place(waiting, customer, act):
    close_window()
    for text in ("Primero", "Segundo"):
        act("reply", text=text, hold="1")
    places = []
    for held in Message.objects.held():
        places.append(customer.conversation.waiting_since)
        act("withdraw", message=held.pk)
    assert [*places, customer.conversation.waiting_since] == [None, None, waiting.waiting_since]
    assert Escalation.objects.get().first_reply_at is None


def test_held_text_that_has_left_cannot_be_withdrawn_and_counts_as_the_first_reply(waiting, customer, act):
    close_window()
    act("reply", text="Ya lo tengo.", hold="1")
    held = Message.objects.held().get()
    customer.ask("gracias")
    assert "no longer held" in act("withdraw", message=held.pk).text
    assert Escalation.objects.get().first_reply_at


def test_held_text_takes_the_chat_again_so_that_the_bot_does_not_answer_on_top(waiting, customer, act, agent):
    close_window()
    act("reply", text="Ya lo tengo.", hold="1")
    act("release")
    assert customer.ask("¿Hay novedades?") == "Ya lo tengo."
    assert (customer.conversation.assignee, is_waiting(customer), ticket().status) == (agent, True, "open")


def test_a_question_that_the_bot_can_no_longer_answer_stays_in_waiting(waiting, customer, act):
    act("take")
    customer.ask("¿Y la factura?")
    close_window()
    act("release")
    assert (customer.conversation.state, is_waiting(customer)) == ("bot", True)
    act("dismiss", seen=Message.objects.latest("pk").pk)
    assert not is_waiting(customer)


def test_no_reply_needed_does_not_cover_a_message_that_staff_have_not_seen(waiting, customer, act):
    act("reply", text="Listo.")
    customer.ask("ok, paso mañana")
    seen = Message.objects.latest("pk").pk
    customer.ask("¿A qué hora cierran?")
    assert (act("dismiss", seen=seen).status_code, is_waiting(customer)) == (409, True)
    act("dismiss", seen=Message.objects.latest("pk").pk)
    leave_alone(hours=5)
    assert (customer.conversation.state, customer.texts[-1]) == ("bot", "Listo.")


@pytest.mark.parametrize("where", ["inbox", "form", "api"])
def test_closing_a_handoffs_ticket_ends_the_handoff(waiting, customer, claude, act, owner, api, where):
    if where == "inbox":
        act("ticket", ticket=ticket().pk, status="closed")
    elif where == "form":
        form = {"subject": "w", "kind": "handoff", "status": "closed", "priority": "normal"}
        owner.post(f"/admin/conversations/ticket/{ticket().pk}/change/", form)
    else:
        api()("patch", f"tickets/{ticket().pk}/", {"status": "closed"})
    assert (customer.conversation.state, is_waiting(customer)) == ("bot", False)
    claude.will(ESCALATE)
    customer.ask("Necesito otra vez a alguien")
    assert [(one.status, one.notes.count()) for one in Ticket.objects.order_by("ref")] == [("closed", 0), ("open", 0)]


def test_closing_the_ticket_leaves_a_later_question_waiting_for_whoever_has_the_chat(waiting, customer, act):
    act("take")
    customer.ask("¿Y la factura?")
    act("ticket", ticket=ticket().pk, status="closed")
    assert (customer.conversation.state, is_waiting(customer)) == ("human", True)
    assert Escalation.objects.get().resolved_at


def test_a_cancelled_reply_is_no_answer(customer, claude, twilio, act):
    twilio.faults = [fake.error(20429, 429)]
    claude.will(says("Primera."), says("Segunda."))
    customer.ask("Una consulta")
    act("take")
    work_through_backoffs()
    act("release")
    assert customer.texts == ["Segunda."]


def test_an_order_notice_is_no_answer(waiting, customer, act):
    act("take")
    customer.ask("¿Y la factura?")
    outbox.notify(waiting.pk, "Tu pedido salió.", topic="order:1")
    work()
    act("release")
    assert customer.texts[1:] == ["Tu pedido salió.", "Bien."]


def test_a_tap_that_was_carried_out_is_not_answered_again_at_a_hand_back(quote, customer, act):
    summary = quote()
    act("take")
    customer.tap(summary)
    before = customer.texts
    act("release")
    assert customer.texts == before


@pytest.mark.parametrize("where", ["inbox", "form", "api"])
def test_blocking_takes_the_chat_out_of_waiting(waiting, customer, act, owner, api, where):
    if where == "inbox":
        act("block", blocked="1")
    elif where == "form":
        owner.post(f"/admin/conversations/client/{waiting.client_id}/change/", {"blocked": "on"})
    else:
        api()("patch", f"clients/{waiting.client_id}/", {"blocked": True})
    assert (customer.conversation.client.blocked, customer.conversation.state, listed()) == (True, "bot", [])


def test_a_deactivated_agents_chats_go_to_unassigned_at_once(waiting, act, agent):
    act("reply", text="Lo veo.")
    agent.is_active = False
    agent.save()
    assert [(chat, chat.state) for chat in listed("unassigned")] == [(waiting, "human")]


def test_so_do_those_of_somebody_who_may_no_longer_answer(waiting, act, agent):
    act("take")
    staff.unassign_former_agents()
    assert listed("unassigned") == []
    agent.groups.set(Group.objects.filter(name="Editors"))
    staff.unassign_former_agents()
    assert listed("unassigned") == [waiting]


def test_a_ticket_that_the_bot_opens_or_opens_again_alerts_and_is_in_a_queue(customer, claude, alerts, act):
    claude.will(calls("create_ticket", subject="Llegó rota una botella", kind="complaint"), says("Anotado."))
    customer.ask("Me llegó rota una botella")
    assert (listed("tickets"), customer.conversation.state) == ([customer.conversation], "bot")
    assert f"Reclamo {ticket()}" in alerts.requests[0].json["title"]
    act("ticket", ticket=ticket().pk, status="closed")
    assert listed("tickets") == []
    claude.will(calls("update_ticket", ticket_ref=ticket().pk, note="Eran dos"), says("Anotado."))
    customer.ask("Eran dos las rotas")
    assert (listed("tickets"), len(alerts.requests)) == ([customer.conversation], 2)


@pytest.mark.parametrize(("code", "offers_it"), [(63016, True), (63015, False)])
def test_a_bubble_that_asks_for_a_template_offers_one(waiting, act, twilio, owner, code, offers_it):
    twilio.faults = [fake.error(code)]
    act("reply", text="Hola")
    assert (f"/admin/inbox/{waiting.pk}/templates/" in owner.get(f"/admin/inbox/{waiting.pk}/").text) == offers_it


def test_a_failed_download_can_be_tried_again(customer, act):
    answers = [Response(b"", 410)]
    customer.ask(**customer.file_fields(answers, "image/png"))
    attachment = Attachment.objects.get(status="failed")
    assert "still cannot" in act("download", attachment=attachment.pk).text
    answers[:] = [Response(picture())]
    assert act("download", attachment=attachment.pk).status_code == 204
    assert Attachment.objects.get().file.read() == picture()


def test_a_hand_back_does_not_resolve_an_escalation_that_staff_have_not_seen(waiting, customer, act):
    assert "called again" in act("release", escalation=0).text
    act("release", escalation=Escalation.objects.get().pk)
    assert "already has this chat" in act("release", text="Hola, ¿sigue ahí?").text


def test_a_snooze_ends_at_its_time_with_an_alert_and_the_old_place_in_line(waiting, customer, act, alerts, agent):
    assert "waiting for an answer" in act("snooze").text
    assert "has passed" in act("snooze", until="2020-01-01T09:00").text
    act("snooze", hours=6)
    leave_alone(hours=5)
    assert (listed(), listed("mine", user=agent), listed("snoozed"), len(alerts.requests)) == ([], [], [waiting], 1)
    leave_alone(hours=7)
    assert (customer.conversation.waiting_since, listed("snoozed")) == (waiting.waiting_since, [])
    assert len(alerts.requests) == 2


@pytest.mark.parametrize(("text", "waits"), [("¿Ya salió?", True), ("gracias", False)])
def test_a_snooze_until_they_write_outlasts_the_idle_time(waiting, customer, act, text, waits):
    act("reply", text="Avisame cuando pagues.")
    act("snooze")
    leave_alone(days=3)
    with later(days=3):
        assert customer.ask(text) == ""
    assert (customer.conversation.state, listed("snoozed"), is_waiting(customer)) == ("human", [], waits)
