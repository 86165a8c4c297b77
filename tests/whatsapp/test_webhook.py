from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django_q.models import OrmQ

from conversations.models import Client, Message
from tests.customers import Customer, post, work
from tests.fakes.claude import calls, says
from whatsapp.twilio.signatures import signature_problem

pytestmark = pytest.mark.usefixtures("shop")


WEBHOOK = "/webhook/whatsapp"


def test_the_message_and_its_task_are_stored_before_empty_twiml(customer, twilio):
    response = post(WEBHOOK, form := customer.form("Una consulta"))
    assert (response.status_code, response["Content-Type"]) == (200, "text/xml")
    assert response.content.endswith(b"<Response></Response>")
    assert (Message.objects.get().text, OrmQ.objects.count()) == ("Una consulta", 1)
    work()
    assert customer.texts == ["Con gusto."]
    assert customer.conversation.messages.last().sid == customer.received[0].sid
    assert customer.conversation.messages.first().sid == form["MessageSid"]


def test_if_the_task_cannot_be_stored_neither_is_the_message(customer):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE django_q_ormq RENAME TO elsewhere")
    try:
        assert post(WEBHOOK, customer.form("Una consulta")).status_code == 500
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ALTER TABLE elsewhere RENAME TO django_q_ormq")
    assert not Message.objects.exists()


def test_a_bad_signature_is_refused_and_the_url_is_logged(customer, caplog, client):
    assert post(WEBHOOK, customer.form("x"), token="other").status_code == 403
    assert client.post(WEBHOOK, customer.form("x")).status_code == 403
    assert "http://testserver/webhook/whatsapp" in caplog.text
    assert not Message.objects.exists()


def test_with_no_token_an_empty_key_signs_nothing(customer, settings):
    settings.TWILIO_AUTH_TOKEN = ""
    assert post(WEBHOOK, customer.form("x"), token="").status_code == 403


@pytest.mark.parametrize(
    ("path", "signed_for", "cause"),
    [
        (WEBHOOK, "https://testserver/webhook/whatsapp", "other scheme"),
        (WEBHOOK + "/", "http://testserver/webhook/whatsapp/", "trailing slash"),
        (WEBHOOK, "https://new.tunnel.example/webhook/whatsapp", "old tunnel"),
        (WEBHOOK, "https://unknown.example/webhook/whatsapp", "TWILIO_AUTH_TOKEN"),
    ],
)
def test_a_refused_signature_is_explained_until_one_passes(customer, path, signed_for, cause):
    post(path, customer.form("x"), signed_for=signed_for, **{"X-Forwarded-Host": "new.tunnel.example"})
    assert cause in signature_problem()
    customer.send("x")
    assert signature_problem() == ""


def test_a_new_tunnels_host_is_explained_although_it_is_not_allowed(customer):
    url = "https://new.tunnel.example/webhook/whatsapp"
    assert post(WEBHOOK, customer.form("x"), signed_for=url, Host="new.tunnel.example").status_code == 403
    assert "old tunnel" in signature_problem()


def test_the_same_message_many_times_at_once_is_stored_once(customer):
    form = customer.form("Una consulta")

    def deliver(_):
        try:
            return post(WEBHOOK, form).status_code
        finally:
            connection.close()

    connection.close()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(deliver, range(8))) == {200}
    assert (Message.objects.count(), Client.objects.count()) == (1, 1)


def test_an_oversized_request_is_refused(customer):
    assert post(WEBHOOK, customer.form("x" * 300_000)).status_code == 413


@pytest.mark.parametrize(
    "fields",
    [
        {"Body": "a\0b\x1b", "ProfileName": "\0" + "n" * 500},
        {"Body": "x", "NumMedia": "many", "Latitude": "north", "Longitude": "nan"},
        {"Body": "x", "MessageSid": "", "OriginalRepliedMessageSid": "SMunknown", "Odd\0Field": "1"},
        {"Body": "", "NumMedia": "2", "MessageType": "poll"},
        {"Body": "   "},
    ],
)
def test_odd_fields_never_lose_a_message(customer, fields):
    assert customer.ask(**fields)


@pytest.mark.parametrize(
    ("fields", "seen"),
    [
        ({"Latitude": "-34.6", "Longitude": "-58.4", "Label": "Obelisco"}, "location: -34.6,-58.4 Obelisco"),
        ({"ButtonPayload": "from_template", "ButtonText": "Quiero"}, "id from_template"),
        ({"ListId": "row_2", "Body": "row_2"}, "id row_2"),
    ],
)
def test_the_model_is_told_what_arrived(customer, claude, fields, seen):
    customer.ask(**fields)
    assert seen in claude.last.chat


@pytest.mark.parametrize(
    ("lines", "read_as"),
    [
        ("FN:Flete Sur", "Flete Sur"),
        ("FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4A=6F=73=\r\n=C3=A9", "José"),
        ("FN:José Ib\r\n áñez\r\nORG:Fletes\\, S.A.;", "José Ibáñez, Fletes, S.A."),
        ("not a field\r\nFN;CHARSET=NONE;ENCODING=QUOTED-PRINTABLE:=4A\r\nFN:Flete Sur", "Flete Sur"),
    ],
    ids=["plain", "quoted-printable", "folded and escaped", "damaged"],
)
def test_a_contact_card_is_read(customer, claude, lines, read_as):
    card = f"BEGIN:VCARD\r\n{lines}\r\nitem1.TEL;waid=1:+54 11 4000\r\n"
    customer.ask(**customer.file_fields(card.encode(), "text/vcard"))
    assert f"contact card: {read_as}, +54 11 4000" in claude.last.chat


def test_a_quoted_text_goes_beside_the_reply_but_never_another_customers(customer, other, claude):
    claude.will(says("Tenemos dos tamaños."), says("Bien."))
    customer.ask("Una consulta")
    customer.ask("el chico", OriginalRepliedMessageSid=customer.received[0].sid)
    assert claude.last.messages[-1]["content"][0]["text"] == '[in reply to "Tenemos dos tamaños."]\nel chico'
    other.ask("ese", OriginalRepliedMessageSid=customer.received[0].sid)
    assert "tamaños" not in claude.last.everything


@pytest.mark.parametrize(
    "numbers",
    [("+5491155550101", "+541155550101"), ("+5215512345678", "+525512345678"), ("+5511987654321", "+551187654321")],
)
def test_number_variants_are_one_client_answered_where_they_wrote(twilio, numbers):
    assert [Customer(twilio, f"whatsapp:{number}").ask("Una consulta") for number in numbers] == ["Con gusto."] * 2
    assert Client.objects.count() == 1


def test_a_user_id_finds_the_client_who_wrote_with_a_phone(twilio, customer):
    customer.ask("Una consulta", ExternalUserId="whatsapp:AR.12345")
    assert Customer(twilio, "whatsapp:AR.12345").ask("Otra consulta") == "Con gusto."
    assert Client.objects.get().phone == customer.address.removeprefix("whatsapp:")


def test_two_clients_become_one_when_a_message_links_them(twilio, customer, claude):
    hidden = Customer(twilio, "whatsapp:AR.12345")
    claude.will(calls("create_ticket", subject="Caja rota"), says("Anotado."))
    hidden.ask("Tengo un reclamo")
    hidden.ask("BAJA")
    customer.ask("Una consulta")
    customer.ask("Soy yo", ExternalUserId="AR.12345")
    assert Client.objects.get().user_id == "AR.12345"
    assert "Caja rota" in claude.last.dynamic
    assert (customer.conversation.messages.count(), customer.conversation.opted_out) == (8, True)
