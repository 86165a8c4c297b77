import html
import json
import re
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext

from conversations.models import Alert, Message, Template, Ticket
from conversations.templating import approved_templates
from escalations import handoff, reminders, replies
from escalations.inbox import listing
from escalations.models import Escalation
from escalations.reports import dashboard
from knowledge.models import Document
from tests.customers import Customer, close_window, work, work_through_backoffs
from tests.escalations.inbox import later
from tests.fakes import twilio as fake
from tests.fakes.claude import calls, fails, objects_to, says
from tests.fakes.http import Response
from tests.files import picture
from tests.model_steps import ESCALATE, meanwhile

pytestmark = pytest.mark.usefixtures("shop")


@pytest.mark.parametrize("model_says", ["", "Te paso con una persona. ", "Tu número es REF."])
def test_the_customer_is_told_exactly_once(customer, claude, model_says):
    claude.will(
        ESCALATE, ESCALATE, lambda request: says(model_says.replace("REF", str(request.results[0]["ticket_ref"])))
    )
    customer.ask("Quiero una persona")
    (notice,) = customer.texts
    assert notice.startswith("Ya avisé")
    assert notice.endswith(f"#{Ticket.objects.get().ref}.")


def test_while_waiting_the_bot_helps_and_opens_no_second_escalation(waiting, customer, claude, alerts):
    again = calls("escalate_to_human", reason="angry_customer", wants="x" * 5000, tried="", next_step="")
    claude.will(again, says("Ya están avisados."))
    assert customer.ask("¡Apúrense!") == "Ya están avisados."
    assert "A person has been called" in claude.last.dynamic
    assert (Escalation.objects.count(), len(alerts.requests)) == (1, 1)


def test_a_silent_escalation_is_announced_when_the_customer_asks_for_a_person(customer, claude, twilio):
    twilio.faults = [fake.error(63005)]
    customer.ask("Una consulta")
    claude.will(ESCALATE, ESCALATE, says(""))
    assert customer.ask("Quiero una persona").startswith("Ya avisé")
    assert customer.ask("Insisto").startswith("Lo sumé")
    assert Escalation.objects.count() == 1


PROMISE = "Abrimos a las 9 y un asesor te va a escribir."


@pytest.mark.parametrize("second", [says(PROMISE), ESCALATE, says(""), fails(400)])
def test_a_promise_of_a_person_is_made_true_and_keeps_its_facts(customer, claude, second):
    claude.will(says(PROMISE), second)
    claude.checker = objects_to("te va a escribir", kind="promise")
    assert customer.ask("Una consulta").startswith(f"{PROMISE}\n\nYa avisé")
    assert (customer.conversation.state, len(claude.seen)) == ("waiting", 2)


def test_the_model_may_take_a_promise_back(customer, claude):
    claude.will(says(PROMISE), says("Abrimos a las 9."))
    claude.checker = objects_to("te va a escribir", kind="promise")
    assert (customer.ask("Una consulta"), customer.conversation.state) == ("Abrimos a las 9.", "bot")


@pytest.mark.parametrize(
    ("now", "opens"),
    [
        (datetime(2027, 3, 22, 13, tzinfo=UTC), None),
        (datetime(2027, 3, 22, 17, tzinfo=UTC), "lunes, 22 de marzo a las 16:00"),
        (datetime(2027, 3, 23, 1, tzinfo=UTC), "viernes, 26 de marzo a las 22:00"),  # Wednesday is a holiday
        (datetime(2027, 3, 27, 4, tzinfo=UTC), None),  # Friday's shift runs past midnight
        (datetime(2027, 12, 26, 12, tzinfo=UTC), "miércoles, 5 de enero a las 09:00"),
    ],
)
def test_outside_opening_hours_the_notice_gives_the_next_opening(customer, claude, business, now, opens):
    hours = {"monday": "9-13, 16:00-20:00", "wednesday": "09:00-13:00", "friday": "22:00-02:00"}
    business(time_zone="America/Argentina/Buenos_Aires", closed_dates="2027-03-24\n12-24..01-04", **hours)
    claude.will(ESCALATE)
    with time_machine.travel(now):
        notice = customer.ask("Quiero una persona")
    assert re.findall("volvemos el (.*?)\\. ", notice) == ([opens] if opens else [])


def test_an_alert_is_retried_and_never_holds_up_the_reply(customer, claude, alerts):
    alerts.responses = [Response(b"", 500), Response({})]
    claude.will(ESCALATE)
    assert customer.ask("Quiero una persona", ProfileName="@everyone")
    for _ in range(2):
        with later(minutes=5):
            work()
    assert (len(alerts.requests), Alert.objects.get().due_at) == (2, None)
    assert f"http://testserver/admin/inbox/{customer.conversation.pk}/" in alerts.requests[1].json["message"]
    assert "@everyone" not in json.dumps(alerts.requests[1].json)


def test_a_reply_being_generated_is_dropped_when_staff_answer(customer, claude, agent):
    customer.send("Una consulta")
    pk = customer.conversation.pk
    claude.will(meanwhile(lambda: replies.send_text(pk, user=agent, text="Te atiendo yo."), says("Del bot.")))
    work()
    assert (customer.texts, customer.conversation.waiting_since) == (["Te atiendo yo."], None)


def test_a_reply_already_in_the_outbox_is_dropped_too(customer, twilio, act):
    twilio.faults = [fake.DROP]
    customer.ask("Una consulta")
    act("reply", text="Te atiendo yo.")
    work_through_backoffs()
    assert customer.texts == ["Te atiendo yo."]


def test_with_a_person_the_bot_is_silent_but_an_opt_out_is_recorded(waiting, customer, act):
    act("take")
    assert [customer.ask(text) for text in ("hola", "gracias", "STOP")] == ["", "", ""]
    assert "opted out" in act("reply", text="Volvé").text


def test_handing_back_resolves_and_the_bot_knows_all_but_private_notes(waiting, customer, claude, act):
    act("reply", text="Sale el jueves.")
    act("note", text="Cliente difícil")
    assert customer.ask("¿Y la factura?") == ""
    act("release", text="Flete bonificado")
    assert customer.texts[-1] == "Bien."
    assert ("Sale el jueves" in claude.last.chat, "Cliente difícil" in claude.last.everything) == (True, False)
    assert "is over. Their note" in claude.last.dynamic
    assert "Flete bonificado" in claude.last.dynamic
    assert (Escalation.objects.filter(resolved_at=None).count(), Ticket.objects.get().status) == (0, "closed")
    assert LogEntry.objects.count() == 4


def test_a_note_can_never_be_sent(waiting, act):
    act("note", text="Privado")
    with pytest.raises(IntegrityError):
        Message.objects.filter(direction="note").update(status="queued")


def test_a_double_submit_sends_once(waiting, customer, act):
    assert [act("reply", text="Ya salió.", key="k").status_code for _ in range(2)] == [204, 204]
    assert act("reply", text="Otro texto", key="k").status_code == 409
    assert customer.texts[1:] == ["Ya salió."]


def test_each_wait_alerts_again_once_and_an_idle_chat_goes_back(waiting, customer, alerts, act):
    def after(**time):
        with later(**time):
            reminders.check()
            work()
        return len(alerts.requests), customer.conversation.state

    assert [after(minutes=14), after(minutes=16), after(hours=9)] == [(1, "waiting"), (2, "waiting"), (2, "waiting")]
    act("reply", text="Hola")
    customer.ask("¿Entonces?")
    assert [after(minutes=16), after(hours=9)] == [(3, "human"), (3, "human")]
    act("reply", text="Listo")
    customer.ask("gracias")
    assert [after(hours=3), after(hours=5)] == [(3, "human"), (3, "bot")]


def test_a_closed_window_refuses_text_but_can_hold_it(waiting, customer, act):
    close_window()
    assert "24 hours" in act("reply", text="Tarde").text
    assert customer.conversation.state == "waiting"
    act("reply", text="Tarde", hold="1")
    with later(days=3):
        reminders.check()
        assert customer.ask("Volví") == "Tarde"


def test_the_window_is_checked_again_at_the_moment_of_sending(waiting, customer, agent):
    message = replies.send_text(waiting.pk, user=agent, text="Justo")
    close_window()
    work()
    message.refresh_from_db()
    assert (message.status, message.error_code, len(customer.texts)) == ("failed", 63016, 1)


def test_only_an_approved_template_with_every_variable_is_sent(waiting, customer, twilio, act):
    twilio.add_template("aviso", "Hola {{1}}, tu pedido {{2}} salió.")
    twilio.add_template("borrador", "Sin aprobar", status="pending")
    assert approved_templates.sync() == 1
    close_window()
    approved, pending = Template.objects.values_list("pk", flat=True)
    assert "Missing: 2" in act("template", template=approved, variable_1="A").text
    assert act("template", template=pending).status_code == 409
    act("template", template=approved, variable_1="Kiosco\nSur", variable_2="7")
    assert customer.texts[1:] == ["Hola Kiosco Sur, tu pedido 7 salió."]


def test_a_failed_send_is_explained_and_retried_once(customer, twilio, act, owner):
    twilio.faults = [fake.error(63015)]
    customer.ask("Una consulta")
    assert "has not joined the Twilio sandbox" in html.unescape(
        owner.get(f"/admin/inbox/{customer.conversation.pk}/").text
    )
    for _ in range(2):
        act("retry", message=Message.objects.get(status="failed").pk)
    assert customer.texts == ["Con gusto."]


def test_staff_send_a_file_through_a_link_that_expires(waiting, customer, act, client):
    assert "JPEG" in act("file", file=SimpleUploadedFile("a.png", b"<html>", "image/png")).text
    act("file", file=SimpleUploadedFile("foto.bin", picture()))
    path = urlsplit(customer.received[-1].form["MediaUrl"]).path
    assert (client.get(path)["Content-Type"], client.get(path + "x").status_code) == ("image/png", 404)
    with later(hours=2):
        assert client.get(path).status_code == 404


def test_tickets_assignment_and_blocking_from_the_inbox(waiting, customer, act, member):
    act("ticket", ticket=Ticket.objects.get().pk, text="Resuelto", status="closed")
    assert (Ticket.objects.get().status, Ticket.objects.get().notes.get().text) == ("closed", "Resuelto")
    act("assign", to=member("Agents", "second").pk)
    assert customer.conversation.assignee.username == "second"
    act("block", blocked="1")
    assert (customer.ask("Hola"), act("reply", text="x").status_code) == ("", 409)


def test_the_views_and_search(waiting, customer, other, agent, claude, twilio):
    claude.will(ESCALATE, says("Bien."))
    other.ask("Necesito una cotización", ProfileName="Almacén Ñandú")
    handoff.take(other.conversation.pk, agent)
    (third := Customer(twilio)).ask("Una consulta")
    first, second, last = (who.conversation for who in (customer, other, third))

    def rows(view="all", query=""):
        return listing.rows(view, user=agent, query=query, count=50)

    assert {view: rows(view) for view in listing.VIEWS} == {
        "waiting": [first, second],
        "mine": [second],
        "unassigned": [first],
        "tickets": [first, second],
        "snoozed": [],
        "all": [first, second, last],
    }
    for query in ("nandu ALMACEN", "cotizacion", "COTIZ", other.address[-7:], f"#{second.tickets.get().ref}"):
        assert rows("mine", query) == [second], query
    assert rows(query="'); -- & zzz:*") == []


def test_a_poll_takes_the_same_queries_however_much_there_is(waiting, customer, twilio, owner):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            owner.get(f"/admin/inbox/poll/?view=all&chat={waiting.pk}&visible=0")
        return len(captured)

    few = queries()
    for _ in range(4):
        customer.ask(**customer.file_fields(picture(), "image/png"))
        Customer(twilio).ask("Una consulta")
    assert queries() == few


def test_the_dashboard_leaves_the_simulator_out(waiting, other, owner, business):
    other.ask("Una consulta")
    owner.post("/admin/simulator/chat/", {"text": "Una prueba"})
    work()
    shown = owner.get("/admin/").context["figures"]
    assert (shown["waiting"]["count"], shown["conversations"], shown["without_person"]) == (1, 2, 50)
    assert (shown["per_day"]["values"][-1], round(shown["cache_rate"]), len(shown["per_day"]["values"])) == (
        2,
        91,
        dashboard.DAYS,
    )


def test_a_staff_reply_becomes_a_draft_document(customer, act, owner):
    customer.ask("¿Hacen factura E?")
    act("reply", text="Sí, con dos días de aviso.")
    owner.post(f"/admin/gaps/from-reply/{Message.objects.get(author='staff').pk}/")
    assert Document.objects.get(published=False).body == "# ¿Hacen factura E?\n\nSí, con dos días de aviso."


COMPLAINT = calls("create_ticket", subject="Llegó roto", kind="complaint")


@pytest.mark.parametrize("turns", [[[COMPLAINT, ESCALATE]], [[COMPLAINT], [ESCALATE]], [[ESCALATE], [COMPLAINT]]])
def test_one_complaint_has_one_number_and_stays_open_until_somebody_closes_it(customer, claude, act, turns):
    for steps in turns:
        claude.will(*steps, says("Anotado."))
        customer.ask("Llegó roto, es un desastre")
    ticket = Ticket.objects.get()
    assert (ticket.kind, str(ticket.ref) in " ".join(customer.texts)) == ("complaint", True)
    act("reply", text="Lo vemos.")
    act("release")
    assert Ticket.objects.get().status == "open"
