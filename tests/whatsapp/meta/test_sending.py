import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from commerce.models import Payment, Quote
from conversations import channels
from conversations.models import Incident
from conversations.sending import watching
from conversations.transitions import consents
from escalations import replies
from tests.customers import later, run, work, work_through_backoffs
from tests.fakes import meta as fake
from tests.fakes.claude import calls, says
from tests.fakes.http import Response
from tests.fakes.twilio import ACCEPT_AND_500, ACCEPT_AND_DROP, DROP
from tests.live import eventually
from tests.on_meta import MetaCustomer, post
from whatsapp.meta import errors

ASK = "¿Reparten en Morón?"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(30)


def options(count):
    return calls("show_options", text="¿Cuál?", options=[{"id": f"o{n}", "title": f"Aceite {n}"} for n in range(count)])


def statuses(customer):
    return [message.status for message in customer.ours]


def test_a_long_text_is_one_message_and_the_question_is_marked_read_with_typing(meta, customer, claude):
    claude.will(says("Repartimos en toda la zona. " * 100))
    sid = customer.send(ASK)
    work()
    assert len(customer.received) == 1
    (receipt,) = eventually(lambda: meta.receipts)
    assert (receipt["message_id"], receipt["typing_indicator"]) == (sid, {"type": "text"})


@pytest.mark.parametrize(("count", "kind"), [(3, "button"), (10, "list")])
def test_options_travel_in_the_request_and_a_tap_comes_back(customer, claude, count, kind):
    claude.will(options(count), says("Bien."))
    customer.ask(ASK)
    assert customer.received[0].form["interactive"]["type"] == kind
    customer.tap(customer.received[0], 2)
    assert customer.theirs[-1].info.choice.option_id == "o2"


def test_buttons_that_are_refused_go_as_numbers(meta, customer, claude):
    claude.will(options(2))
    meta.faults = [fake.error(131009)]
    assert "2. Aceite 1" in customer.ask(ASK)


def test_a_payment_link_is_a_button(customer, order, gateway):
    customer.tap(customer.received[-1])
    sent = customer.received[-1].form["interactive"]
    url = Payment.objects.get().url
    assert (sent["type"], sent["action"]["parameters"]) == ("cta_url", {"display_text": "Pagar", "url": url})
    assert url not in sent["body"]["text"]
    assert url in customer.ours[-1].text


def test_a_link_button_that_is_refused_goes_as_text_with_its_address(meta, customer, order, gateway):
    meta.faults = [fake.error(131009)]
    assert customer.tap(customer.received[-1]).endswith(Payment.objects.get().url)


def test_the_model_can_ask_for_an_address_with_a_location_request(customer, claude):
    claude.will(calls("ask_for_address", text="¿A dónde lo llevamos?"))
    assert customer.ask("Quiero que lo traigan") == "¿A dónde lo llevamos?"
    assert customer.received[0].form["interactive"]["action"] == {"name": "send_location"}


def test_an_order_by_buttons_takes_a_location_for_its_address(customer, yerba, settings):
    settings.ANTHROPIC_API_KEY = ""

    def tap(title):
        last = customer.received[-1]
        customer.tap(last, [title in shown for _option, shown in last.options].index(True))

    customer.ask("Quiero 3 yerba")
    for title in ("Terminar", "Reparto", "ubicación"):
        tap(title)
    assert customer.received[-1].form["interactive"]["type"] == "location_request_message"
    customer.ask(type="location", location={"latitude": -34.6, "longitude": -58.4, "address": "Corrientes 1200"})
    customer.tap(customer.received[-1])
    assert "Corrientes 1200" in Quote.objects.get().address


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("foto.png", PNG, "image"),
        ("lista.pdf", b"%PDF-1.4 lista", "document"),
        ("nota.ogg", b"OggS" + bytes(30), "audio"),
    ],
)
def test_a_file_is_uploaded(meta, customer, agent, name, content, kind):
    customer.ask(ASK)
    replies.send_file(customer.conversation.pk, user=agent, upload=SimpleUploadedFile(name, content))
    work()
    sent = customer.received[-1].form[kind]
    assert meta.uploads[sent["id"]] == content
    assert sent.get("filename") == (name if kind == "document" else None)


def test_a_failed_upload_is_tried_again(meta, customer, agent):
    customer.ask(ASK)
    meta.answers_all = Response(b"Bad gateway", 502)
    replies.send_file(customer.conversation.pk, user=agent, upload=SimpleUploadedFile("foto.png", PNG))
    work()
    assert statuses(customer)[-1] == "queued"
    meta.answers_all = None
    work_through_backoffs()
    assert [record.form["type"] for record in customer.received] == ["text", "image"]


@pytest.mark.parametrize(
    ("reports", "status"), [(["read", "sent"], "read"), (["played"], "read"), (["delivered", "failed"], "delivered")]
)
def test_a_status_only_moves_forward(customer, reports, status):
    customer.ask(ASK)
    for report in reports:
        customer.report(customer.received[0], report)
    assert statuses(customer) == [status]


def test_another_programs_callback_data_is_not_taken_for_ours(meta, customer):
    meta.faults = [DROP]
    customer.ask(ASK)
    theirs = {"id": "wamid.other", "status": "delivered", "biz_opaque_callback_data": str(customer.ours[0].pk)}
    assert post(fake.change(statuses=[theirs])) == 200
    assert statuses(customer) == ["unknown"]


@pytest.mark.parametrize("fault", [ACCEPT_AND_DROP, ACCEPT_AND_500])
def test_a_send_with_no_answer_is_matched_by_its_status(meta, customer, fault):
    meta.faults = [fault]
    customer.ask(ASK)
    assert statuses(customer) == ["unknown"]
    customer.report(customer.received[0], "sent")
    work_through_backoffs()
    assert (statuses(customer), len(customer.received), customer.conversation.state) == (["sent"], 1, "bot")


@pytest.mark.parametrize("fault", [DROP, fake.error(1, 500), Response({"messages": []})])
def test_with_no_status_it_goes_to_staff_and_is_neither_sent_again_nor_an_outage(meta, customer, other, fault):
    meta.faults = [fault, fault]
    for who in (customer, other):
        who.ask(ASK)
    assert not Incident.objects.exists()
    with later(hours=1):  # as after a stop, when no status could reach us
        work()
        assert statuses(customer) == ["unknown"]
        work_through_backoffs()
    assert (meta.records, statuses(customer)) == ([], ["failed"])
    assert "Meta no lo confirmó" in customer.conversation.escalations.get().tried
    assert not Incident.objects.exists()


def test_a_status_that_comes_after_staff_were_called_still_settles_it(meta, customer):
    meta.faults = [ACCEPT_AND_DROP]
    customer.ask(ASK)
    work_through_backoffs()
    customer.report(customer.received[0], "delivered")
    assert statuses(customer) == ["delivered"]


@pytest.mark.parametrize(
    "refusal",
    [
        *(fake.error(code) for code in (4, 80007, 130429, 131056, 131048)),
        *(fake.error(code, 503) for code in (2, 131000, 131016, 131057)),
        fake.error(999, is_transient=True),
        fake.error(0, 401),
        fake.error(190, 401),
        fake.error(200, 403),
    ],
)
def test_a_refusal_that_passes_is_waited_out(meta, customer, refusal):
    meta.faults = [refusal]
    assert customer.ask(ASK) == ""
    work_through_backoffs()
    assert (len(customer.received), customer.conversation.state) == (1, "bot")


@pytest.mark.parametrize("code", [131026, 131042, 131047, 131031, 130497, 999])
@pytest.mark.parametrize("comes_as_a_status", [False, True])
def test_a_lasting_refusal_goes_to_staff_with_its_cause(meta, customer, code, comes_as_a_status):
    meta.faults = [] if comes_as_a_status else [fake.error(code)]
    customer.ask(ASK)
    if comes_as_a_status:
        customer.report(customer.received[0], "failed", code)
    work_through_backoffs()
    assert statuses(customer) == ["failed"]
    assert f"({code})" in customer.conversation.escalations.get().tried


def test_every_code_with_a_reason_has_a_cause():
    assert set(errors.REASONS) <= set(errors.CAUSES)


def test_an_error_of_the_provider_that_they_left_is_still_explained():
    assert channels.explain(63014) == "The customer has blocked this number. (63014)"


def test_marketing_that_they_stopped_is_a_refusal(customer):
    customer.ask(ASK)
    customer.report(customer.received[0], "failed", 131050)
    assert consents.has_said_no(customer.conversation.client_id)


def test_a_missing_payment_method_is_shown_until_a_message_is_delivered(customer):
    customer.ask(ASK)
    customer.report(customer.received[0], "failed", 131042)
    assert "método de pago" in channels.live().account_problem()
    customer.ask(ASK)
    customer.report(customer.received[-1], "delivered")
    assert channels.live().account_problem() == ""


@pytest.mark.parametrize(
    ("wrote_from", "listed_as"), [("5491155550101", "541155550101"), ("5215512345678", "525512345678")]
)
def test_the_test_number_is_answered_as_it_spells_a_phone(meta, wrote_from, listed_as):
    meta.faults = [fake.error(131030)]
    MetaCustomer(meta, f"whatsapp:+{wrote_from}").ask(ASK)
    assert [record.to for record in meta.records] == [f"whatsapp:+{listed_as}"]


def test_replies_wait_while_meta_cannot_be_reached(meta, customer, settings):
    settings.META_API_BASE_URL = "http://127.0.0.1:0"
    customer.ask(ASK)
    assert (statuses(customer), Incident.objects.get().kind) == (["queued"], "channel")
    settings.META_API_BASE_URL = meta.url
    work_through_backoffs()
    assert (len(customer.received), Incident.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("answer", "is_down"), [(fake.error(190, 401), True), (fake.error(80007), False), (None, False)]
)
def test_the_probe_finds_an_expired_token(meta, answer, is_down):
    meta.answers_all = answer
    for seconds in (0, 20):
        with later(seconds=seconds):
            run(watching.probe_channel)
    assert Incident.objects.filter(announced=True).exists() == is_down
