from datetime import UTC, datetime

import pytest
import time_machine
from django.contrib.auth.models import User

from commerce.models import Order, Product, Quote
from commerce.orders import lifecycle
from conversations.clients import privacy
from conversations.models import Draft, Message, Scenario, Ticket
from conversations.outbound.from_staff import ReplyRefused
from escalations import approving
from knowledge.models import Document
from skills_app.models import Write
from tests.customers import close_window, work
from tests.escalations.inbox import is_waiting, leave_alone, listed
from tests.fakes.claude import both, calls, fails, objects_to, says
from tests.model_steps import ESCALATE, TICKET, meanwhile

pytestmark = pytest.mark.usefixtures("shop", "approve_first")
QUOTE = calls("quote_order", items=[{"sku": "y-1", "quantity": 3}], delivery="pickup")


@pytest.fixture
def approve_first(shop, business):
    business(reply_mode="approve")


@pytest.fixture
def drafted(customer, claude):
    """Call it with what the model does, for the draft that it leaves."""

    def ask(*steps, text="Una consulta"):
        claude.will(*steps)
        assert customer.ask(text) == ""
        return Draft.objects.pending().get()

    return ask


def test_a_draft_waits_and_leaves_once_and_the_bot_keeps_the_chat(drafted, customer, claude, act):
    draft = drafted(says("Sí, llegamos a Rosario."))
    assert (is_waiting(customer), customer.conversation.state) == (True, "bot")
    assert act("approve", draft=draft.pk).status_code == 204
    assert "already dealt with. Sent as it was (agents)" in act("approve", draft=draft.pk).text
    assert (customer.texts, is_waiting(customer), customer.conversation.state) == ([draft.text], False, "bot")
    drafted(says("Los martes."), text="¿Qué días?")
    assert "llegamos a Rosario" in claude.last.chat


def test_an_edit_goes_as_staffs_and_its_figure_may_be_repeated(drafted, customer, act):
    act("edit", draft=drafted(says("Hay un recargo.")).pk, text="El recargo es de $ 700.")
    assert (customer.texts, customer.conversation.state) == (["El recargo es de $ 700."], "bot")
    assert drafted(says("El recargo es de $ 700."), text="¿Cuánto era?").text == "El recargo es de $ 700."


def test_sending_the_same_text_is_no_edit_and_an_empty_one_is_refused(drafted, act):
    draft = drafted(says("Sí.\nLos martes."))
    assert act("edit", draft=draft.pk, text=" ").status_code == 409
    act("edit", draft=draft.pk, text="Sí.\r\nLos martes. ")
    assert Draft.objects.get().status == "sent"


def test_a_discarded_draft_was_never_said_and_the_customer_still_waits(drafted, customer, claude, act):
    act("discard", draft=drafted(says("No llegamos.")).pk)
    assert (customer.texts, is_waiting(customer), customer.conversation.state) == ([], True, "bot")
    assert customer.ask("hola")
    assert is_waiting(customer)
    act("approve", draft=drafted(says("Sí."), text="¿Y entonces?").pk)
    assert ("No llegamos" in claude.last.everything, is_waiting(customer)) == (False, False)


@pytest.mark.parametrize("newer", ["no, mejor doce", "gracias", "hola"])
def test_any_newer_message_replaces_the_draft_and_the_question_is_still_answered(drafted, customer, claude, act, newer):
    old = drafted(says("Anoté diez."), text="quiero diez cajas")
    since = customer.conversation.waiting_since
    assert drafted(says("Anoté doce."), text=newer).text == "Anoté doce."
    assert ("diez cajas" in claude.last.chat, "Anoté diez" in claude.last.everything) == (True, False)
    assert "written again" in act("approve", draft=old.pk).text
    assert customer.conversation.waiting_since == since


def test_a_reaction_leaves_the_draft(drafted, customer):
    draft = drafted(says("Sí."))
    customer.ask("👍", MessageType="reaction")
    assert Draft.objects.pending().get() == draft


def test_a_customer_who_never_stops_typing_gets_no_stale_draft(customer, claude, settings):
    with time_machine.travel(datetime(2027, 3, 5, tzinfo=UTC)) as clock:

        def write_again():
            clock.shift(10)
            customer.send("Y otra cosa")

        claude.will(*[meanwhile(write_again, says("Vieja."))] * 4, says("Nueva."))
        customer.ask("Una consulta")
    assert [draft.text for draft in Draft.objects.all()] == ["Nueva."]


def test_what_its_tools_did_is_shown_and_is_not_done_twice(drafted, customer, act, owner):
    drafted(TICKET, says("Anotado."))
    draft = drafted(TICKET, says("Anotado también."), text="Y falta otra")
    page = f"/admin/inbox/{customer.conversation.pk}/"
    assert f"Opened ticket {Ticket.objects.get()}" in owner.get(page).text
    act("discard", draft=draft.pk)
    assert f"Opened ticket {Ticket.objects.get()}" in owner.get(page).text
    assert not Write.objects.exists()


def test_an_unsent_quote_cannot_be_confirmed(drafted, customer, claude, act, yerba):
    drafted(QUOTE)
    quote = Quote.objects.get()
    confirm = calls("create_order", quote_ref=quote.ref)
    draft = drafted(confirm, says("¿Lo confirmás?"), text="sí")
    assert "have not been sent that quote" in claude.last.dynamic
    assert not Order.objects.exists()
    act("edit", draft=draft.pk, text="")
    [summary] = customer.received
    assert "confirmado" in customer.tap(summary)
    assert Order.objects.get().quote == quote


def test_an_edit_changes_the_models_words_and_not_the_summary(drafted, customer, act, yerba):
    act("edit", draft=drafted(both(says("Va el detalle."), QUOTE)).pk, text="¡Gracias por elegirnos!")
    words, summary = customer.received
    assert (words.text, "3.703,50" in summary.text, len(summary.options)) == ("¡Gracias por elegirnos!", True, 2)


@pytest.mark.parametrize("action", ["discard", "take"])
def test_a_quote_whose_draft_is_dropped_is_void(drafted, customer, act, yerba, action):
    act(action, draft=drafted(QUOTE).pk)
    assert (Quote.objects.get().status, Draft.objects.pending().count(), is_waiting(customer)) == ("void", 0, True)


def test_a_tap_goes_by_itself_and_once_beside_a_question_that_waits(drafted, customer, claude, act, yerba):
    act("approve", draft=drafted(QUOTE).pk)
    claude.will(says("Hasta las ocho."))
    customer.send("¿Hasta qué hora puedo pasar?")
    assert "confirmado" in customer.tap(customer.received[-1])
    act("approve", draft=drafted(says("Sí, hasta las ocho."), text="¿Y el sábado?").pk)
    assert customer.texts[2:] == ["Sí, hasta las ocho."]


def test_an_order_that_the_model_placed_is_still_confirmed_after_its_draft_is_replaced(drafted, customer, act, yerba):
    act("approve", draft=drafted(QUOTE).pk)
    drafted(calls("create_order", quote_ref=Quote.objects.get().ref), text="sí")
    act("approve", draft=drafted(says("Hasta las ocho."), text="¿Hasta qué hora?").pk)
    assert [str(Order.objects.get()) in text for text in customer.texts[1:]] == [True]


@pytest.mark.parametrize(
    ("text", "steps", "reply"),
    [
        ("hola", [], "La Tienda"),
        ("STOP", [], "ALTA"),
        ("No me escriban nunca más nada", [calls("opt_out")], "ALTA"),
        ("Quiero una persona", [ESCALATE], "Ya avisé"),
        ("Una consulta", [fails(400)], "Ya avisé"),
    ],
)
def test_fixed_replies_do_not_wait(customer, claude, text, steps, reply):
    claude.will(*steps, says("Del modelo."))
    assert reply in customer.ask(text)
    assert not Draft.objects.exists()


def test_sending_a_draft_does_not_end_the_wait_for_a_person(customer, claude, act):
    claude.will(both(says("Lamento el problema."), ESCALATE))
    assert customer.ask("Quiero una persona").startswith("Ya avisé")
    act("approve", draft=Draft.objects.get().pk)
    assert (customer.texts[1:], is_waiting(customer)) == (["Lamento el problema."], True)


def test_a_reply_by_staff_takes_the_place_of_the_draft(drafted, customer, act):
    draft = drafted(says("Del bot."))
    act("reply", text="Te atiendo yo.")
    assert (act("approve", draft=draft.pk).status_code, customer.texts) == (409, ["Te atiendo yo."])


def test_a_draft_cannot_leave_once_the_window_has_closed(drafted, customer, act):
    draft = drafted(says("Sí."))
    close_window()
    assert "24 hours" in act("approve", draft=draft.pk).text
    assert is_waiting(customer)


@pytest.mark.parametrize(("hour", "reply"), [(10, ""), (22, "Sí.")])
def test_approval_may_be_only_for_opening_hours(customer, claude, business, hour, reply):
    business(approve_only_when_open=True, friday="09:00-18:00")
    claude.will(says("Sí."))
    with time_machine.travel(datetime(2027, 3, 5, hour, tzinfo=UTC)):
        assert customer.ask("Una consulta") == reply


def test_the_simulator_needs_no_approval(owner, claude):
    claude.will(says("Sí."))
    owner.post("/admin/simulator/chat/", {"text": "Una prueba"})
    work()
    assert Message.objects.get(direction="out").text == "Sí."


def test_a_draft_left_too_long_alerts_and_the_customer_is_told_once(drafted, customer, alerts, act):
    drafted(says("Sí."))
    leave_alone(minutes=4)
    assert (customer.texts, alerts.requests) == ([], [])
    leave_alone(minutes=6)
    draft = drafted(says("Sí, claro."), text="¿Hola, siguen ahí?")
    leave_alone(minutes=60)
    assert (len(customer.texts), len(alerts.requests), is_waiting(customer)) == (1, 1, True)
    assert customer.texts[0].startswith("Recibimos tu mensaje")
    assert act("approve", draft=draft.pk).status_code == 204


def test_the_api_lists_approves_and_discards(drafted, customer, other, api):
    call = api()
    assert call("patch", "business/", {"reply_mode": "never"}).status_code == 400
    assert call("get", "business/").json()["reply_mode"] == "approve"
    draft = drafted(says("Sí."))
    other.ask("Otra consulta")
    [row] = call("get", "drafts/", {"address": customer.address}).json()["results"]
    assert (row["id"], row["text"]) == (draft.pk, "Sí.")
    assert api("Editors")("post", f"drafts/{draft.pk}/approve/", {}).status_code == 403
    assert api("Agents")("patch", "business/", {"reply_mode": "auto"}).status_code == 403
    assert call("post", f"drafts/{draft.pk}/approve/", {"text": "Sí, claro."}).json()["status"] == "edited"
    assert call("post", f"drafts/{draft.pk}/approve/", {}).json()["reason"] == "not_current"
    assert call("post", f"drafts/{other.conversation.drafts.get().pk}/discard/").status_code == 200
    work()
    assert (customer.texts, other.texts, call("get", "drafts/").json()["count"]) == (["Sí, claro."], [], 0)
    assert call("patch", "business/", {"reply_mode": "auto"}).status_code == 200
    assert customer.ask("Una más") == "Sí."


def test_an_edit_becomes_a_document_or_a_scenario(drafted, act, owner):
    draft = drafted(says("Llegamos en 48 horas."), text="¿Llegan a Rosario?")
    act("edit", draft=draft.pk, text="Llegamos los martes, en 72 horas.")
    drafted(says("Sí."), text="¿Y a Funes?")
    owner.post(f"/admin/gaps/from-reply/{Message.objects.get(author='staff').pk}/")
    assert Document.objects.get().body == "# ¿Llegan a Rosario?\n\nLlegamos los martes, en 72 horas."
    owner.post(f"/admin/edits/{draft.turn_id}/scenario/")
    scenario = Scenario.objects.get()
    assert (scenario.messages, scenario.text_present, scenario.text_absent) == (
        "¿Llegan a Rosario?",
        "72\nmartes",
        "48",
    )


def test_erasing_the_client_leaves_nothing_of_the_draft(drafted, customer):
    drafted(TICKET, says("Anotado."))
    privacy.erase(customer.conversation.client)
    assert (Draft.objects.count(), Write.objects.count()) == (0, 0)


def test_a_draft_whose_price_has_since_changed_is_not_sent_until_that_is_edited_out(drafted, yerba, customer, act):
    draft = drafted(says("La yerba sale $ 1.234,50."), text="¿Cuánto sale la yerba?")
    Product.objects.update(price=1500)
    assert "no longer true: 1.234,50" in act("approve", draft=draft.pk).text
    assert act("edit", draft=draft.pk, text="¡Hola! La yerba sale $ 1.234,50.").status_code == 409
    act("edit", draft=draft.pk, text="La yerba sale $ 1.500.")
    assert customer.texts == ["La yerba sale $ 1.500."]


@pytest.mark.parametrize("written_by", ["the model", "code"])
def test_a_draft_does_not_confirm_an_order_that_was_since_cancelled(drafted, yerba, customer, claude, act, written_by):
    act("approve", draft=drafted(QUOTE).pk)
    if written_by == "code":
        draft = drafted(calls("create_order", quote_ref=Quote.objects.get().ref), text="dale")
    else:
        customer.tap(customer.received[-1])
        draft = drafted(says("Sí, tu pedido quedó confirmado."), text="¿Entró mi pedido?")
    lifecycle.move(Order.objects.get(), "cancelled")
    claude.checker = lambda check: objects_to("confirmado")(check) if '"cancelled"' in check.facts else {}
    assert act("approve", draft=draft.pk).status_code == 409
    assert customer.texts[-1].endswith("fue cancelado.")


def test_a_draft_that_cannot_be_checked_again_goes_only_as_staffs_own_words(drafted, customer, claude, act):
    draft = drafted(says("Sí, llegamos a Rosario."))
    claude.checker = lambda _check: fails(400)
    assert ("could not check" in act("approve", draft=draft.pk).text, customer.texts) == (True, [])
    act("edit", draft=draft.pk, text="Llegamos a Rosario.")
    assert (customer.texts, len(Draft.objects.get().turn.checks)) == (["Llegamos a Rosario."], 5)


def test_a_message_that_comes_while_a_draft_is_checked_again_replaces_it(drafted, customer, claude, act):
    draft = drafted(says("Sí, llegamos a Rosario."))
    claude.checker = meanwhile(lambda: customer.send("Perdón, a Rafaela"), {})
    with pytest.raises(ReplyRefused, match="written again"):
        approving.approve(draft, user=User.objects.first())
    assert customer.texts == []


def test_an_edit_that_keeps_a_statement_which_is_no_longer_true_is_refused(drafted, customer, claude, act):
    draft = drafted(says("3 cajas quedan reservadas."))
    claude.checker = objects_to("3 cajas quedan reservadas")
    assert act("edit", draft=draft.pk, text="¡Hola! 3 cajas quedan reservadas.").status_code == 409
    act("edit", draft=draft.pk, text="Ya no nos quedan.")
    assert customer.texts == ["Ya no nos quedan."]


def test_assigning_keeps_the_draft_and_snoozing_drops_it_only_when_told_to(drafted, act, agent, customer, yerba):
    draft = drafted(QUOTE)
    act("assign", to=agent.pk)
    assert "has a draft" in act("snooze", hours=1).text
    assert (Draft.objects.get().status, Quote.objects.get().status) == ("pending", "open")
    assert listed("mine", user=agent) == [customer.conversation]
    act("approve", draft=draft.pk)
    assert (customer.conversation.state, customer.conversation.assignee) == ("bot", None)
