"""What a customer hears of their ticket, and what they can ask and answer."""

import pytest

from conversations.models import Ticket, TicketKind
from conversations.templating import stand_ins
from escalations import handoff
from tests import forms
from tests.customers import close_window, later, run, work
from tests.fakes.claude import calls, says
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")
FIXED = "Corregido en la 4.2.1"


def news(customer):
    """All that they got after the bot's first reply."""
    run(stand_ins.send_due)
    return customer.texts[1:]


def test_a_public_note_is_sent_and_a_private_one_reaches_neither_them_nor_the_model(note, ticket, customer, claude):
    note("Cliente difícil")
    note(FIXED, public=True)
    assert news(customer) == [f"Hay novedades de tu consulta {ticket} (No exporta el CSV):\n{FIXED}"]
    claude.will(calls("get_ticket", ticket_ref=ticket.ref), calls("find_open_tickets"), says("Ya está."))
    assert customer.ask("¿Y lo mío?") == "Ya está."
    assert [one["text"] for one in customer.result["from_staff"]] == [FIXED]
    assert "difícil" not in str([seen.everything for seen in claude.seen] + [check.facts for check in claude.checks])


def test_a_note_and_the_closing_from_its_page_are_one_message_and_a_double_click_adds_none(owner, ticket, customer):
    page = forms.change(owner, ticket)
    for _ in range(2):
        page.save(public_note=FIXED, private_note="Era el índice", status="closed")
        assert page.was_saved
    (notice,) = news(customer)
    assert (notice.startswith("Cerramos tu consulta"), FIXED in notice, "índice" in notice) == (True, True, False)
    assert list(ticket.notes.values_list("text", "public")) == [("Era el índice", False), (FIXED, True)]
    assert "Sent in the chat." in owner.get(page.path).text


def test_it_can_be_closed_without_a_word(owner, ticket, patch, customer):
    forms.change(owner, ticket).save(status="closed", close_quietly="on")
    patch(status="open")
    assert patch(status="closed", notify=False).json()["closed_at"]
    assert news(customer) == []


@pytest.mark.parametrize(
    ("button", "public", "heard"),
    [
        ({"status": "in_progress"}, False, ""),
        ({"status": "closed"}, False, ""),
        ({"tell": "in_progress"}, True, "Hay novedades"),
        ({"tell": "closed"}, True, "Cerramos tu c"),
    ],
)
def test_each_button_of_the_inbox(owner, ticket, customer, button, public, heard):
    owner.post(f"/admin/inbox/{ticket.conversation_id}/ticket/", {"ticket": ticket.ref, "text": FIXED, **button})
    assert ("".join(text[:13] for text in news(customer)), ticket.notes.get().public) == (heard, public)
    assert (Ticket.objects.get().status, customer.conversation.state) == (*button.values(), "bot")


def test_outside_the_window_one_template_carries_the_note_and_the_closing(ready_templates, owner, ticket, customer):
    close_window()
    forms.change(owner, ticket).save(public_note=f"{FIXED}\nPrueba de nuevo", status="closed")
    (template,) = news(customer)
    assert f"número {ticket.ref}. Esta es la novedad: {FIXED} Prueba de nuevo. La consulta quedó cerrada." in template
    assert customer.ask("¿Qué cambió?") == "Con gusto."


def test_a_long_note_is_announced_by_the_template_and_comes_whole_when_they_write(ready_templates, note, customer):
    close_window()
    note("paso " * 300 + "fin", public=True)
    assert ["cuando nos escribas" in text for text in news(customer)] == [True]
    assert customer.ask("A ver").count("paso") == 300


def test_with_no_template_every_note_waits_and_a_closing_that_was_undone_is_not_told(note, patch, customer):
    close_window()
    note("Primera", public=True)
    note("Segunda", public=True)
    patch(status="closed")
    patch(status="open")
    assert news(customer) == []
    heard = customer.ask("¿Novedades?")
    assert (heard.count("Primera"), heard.count("Segunda"), "Cerramos" in heard) == (1, 1, False)


def test_nothing_is_sent_after_an_opt_out_or_to_somebody_who_never_wrote(staff, note, customer, twilio):
    customer.ask("BAJA")
    sent = len(twilio.records)
    note(FIXED, public=True)
    client = staff("post", "clients/", {"phone": "+5491155550199"}).json()["id"]
    ref = staff("post", "tickets/", {"client": client, "subject": "Llamó"}).json()["ref"]
    staff("post", f"tickets/{ref}/notes/", {"text": FIXED, "public": True})
    assert (len(twilio.records), Ticket.objects.get(ref=ref).conversation.messages.count()) == (sent, 0)


def test_a_handoff_is_told_of_by_its_number_only_if_they_were_given_that(staff, customer, other, claude):
    claude.will(ESCALATE)
    customer.ask("Quiero una persona")
    claude.will(says("Bien."))
    other.ask("Una duda")
    summary = dict.fromkeys(["wants", "tried", "next_step", "question"], "x")
    handoff.escalate(other.conversation, reason="tool_failure", documents=[], **summary)
    for ticket in Ticket.objects.all():
        staff("patch", f"tickets/{ticket.ref}/", {"status": "closed"})
    assert customer.texts[-1].startswith(f"Cerramos tu consulta {customer.conversation.tickets.get()}.")
    assert other.texts == ["Bien."]


def test_a_closed_ticket_is_in_the_prompt_for_two_weeks_and_can_always_be_read(note, patch, ticket, customer, claude):
    note("Te devolvimos $ 4.321", public=True)
    patch(status="closed")
    claude.will(says("Te devolvimos $ 4.321."))
    with later(days=13):
        assert customer.ask("¿Y lo mío?") == "Te devolvimos $ 4.321."
        assert '"status": "closed"' in claude.last.dynamic
    claude.will(calls("get_ticket", ticket_ref=ticket.ref), says("Te devolvimos $ 4.321."))
    with later(days=40):
        assert customer.ask("¿Y lo mío?") == "Te devolvimos $ 4.321."
    assert ("4.321" in claude.last.dynamic, customer.result["status"]) == (False, "closed")


def test_a_figure_in_the_subject_does_not_become_ours_by_being_in_a_notice(patch, note, customer, claude):
    patch(subject="Me deben $ 7.777")
    note("Lo estamos viendo", public=True)
    claude.will(says("Te debemos $ 7.777."))
    assert "7.777" not in customer.ask("¿Cuánto era?")


def test_nobody_reads_anothers_ticket(ticket, other, claude):
    claude.will(calls("get_ticket", ticket_ref=ticket.ref), says("No lo encuentro."))
    other.ask("¿Y ese ticket?")
    assert other.result["error_type"] == "not_found"


def test_its_button_opens_it_again_and_staff_are_alerted(patch, ticket, customer, alerts):
    patch(status="closed")
    assert "Volví a abrir" in customer.tap(customer.received[-1])
    ticket.refresh_from_db()
    assert (ticket.status, ticket.closed_at, "No se resolvió" in alerts.requests[-1].json["message"]) == (
        "open",
        None,
        True,
    )


def test_an_answer_to_staffs_note_alerts_them_once(note, ticket, customer, claude, alerts):
    note("¿Qué navegador usas?", public=True)
    for words in ("Firefox", "En Windows"):
        claude.will(calls("update_ticket", ticket_ref=ticket.ref, note=words), says("Anotado."))
        customer.ask(words)
    assert ["Firefox" in one.json["message"] for one in alerts.requests[1:]] == [True]


def test_with_no_model_they_can_ask_for_it_and_reopen_it_by_replying(note, patch, ticket, customer, settings):
    note(FIXED, public=True)
    patch(status="closed")
    notice = customer.received[-1]
    settings.AGENT_BACKEND = "menu"
    assert FIXED in customer.ask("mis tickets")
    assert f"Cerrada\n{FIXED}" in customer.ask(f"¿Hay algo del {ticket.ref}?")
    assert "Volví a abrir" in customer.ask("Sigue igual", OriginalRepliedMessageSid=notice.sid)
    assert (Ticket.objects.get().status, ticket.notes.last().text) == ("open", "Sigue igual")


def test_with_no_model_an_answer_to_the_template_gets_the_button(ready_templates, patch, customer, settings):
    close_window()
    patch(status="closed")
    news(customer)
    settings.AGENT_BACKEND = "menu"
    customer.ask("Sigue igual")
    customer.tap(customer.received[-1])
    assert Ticket.objects.get().status == "open"


def test_the_model_is_offered_the_owners_kinds_and_staff_hear_that_it_is_urgent(customer, claude, alerts):
    TicketKind.objects.create(name="Falla", code="bug", description="Algo no funciona", due_hours=4)
    claude.will(
        calls("create_ticket", subject="x", kind="handoff"),
        calls("create_ticket", subject="No exporta", kind="bug", priority="urgent"),
        says("Anotado."),
    )
    customer.ask("No exporta y cerramos mañana")
    work()
    ticket = Ticket.objects.get()
    assert (ticket.kind, (ticket.due_at - ticket.created_at).total_seconds()) == ("bug", 4 * 3600)
    assert "bug: Algo no funciona" in str(claude.last.body["tools"])
    assert alerts.requests[-1].json["title"].endswith(f"Falla {ticket} · Urgente")
