import pytest

from conversations import channels
from conversations.channels.base import ChannelUnavailable, TemplateRefused
from conversations.models import Alert, Template
from conversations.templating import approved_templates, ready, submitting
from conversations.transitions import consents
from escalations import replies
from tests.customers import work
from tests.fakes import meta as fake
from tests.fakes.http import Response
from tests.on_meta import post

BUTTONS = [
    {"type": "URL", "text": "Ver", "url": "https://tienda.example/{{1}}"},
    {"type": "QUICK_REPLY", "text": "Detener promociones"},
]


def announce(template, field="message_template_status_update", **value):
    assert post({"field": field, "value": {"message_template_id": int(template.sid), **value}}) == 200
    template.refresh_from_db()


@pytest.fixture
def notice():
    template = ready.add("es")[0]
    submitting.submit(template)
    return template


@pytest.fixture
def send(customer, agent):
    """Call it to send the only template. It returns the components that Meta got."""

    def send_with(values):
        approved_templates.sync()
        customer.send("Hola")
        replies.send_template(customer.conversation.pk, user=agent, template=Template.objects.get(), values=values)
        work()
        return customer.received[-1].form["template"]["components"]

    return send_with


def test_every_page_of_the_list_is_read(meta):
    for number in range(5):
        meta.add_template(f"oferta_{number}", "Hay pan.", status="PAUSED" if number else "APPROVED")
    assert approved_templates.sync() == 1
    assert Template.objects.filter(status="paused", rejection_reason="").count() == 4


@pytest.mark.parametrize("answer", [Response({}), Response(b"<html>", 200), fake.error(4)])
def test_a_list_that_fails_deletes_nothing(meta, answer):
    meta.add_template("oferta", "Hay pan.")
    approved_templates.sync()
    meta.answers_all = answer
    with pytest.raises(ChannelUnavailable):
        approved_templates.sync()
    assert Template.objects.count() == 1


def test_one_call_submits_a_template_and_webhooks_follow_it(meta, notice):
    assert (notice.status, list(meta.templates)) == ("pending", [notice.sid])
    announce(notice, event="REJECTED", reason="INCORRECT_CATEGORY")
    assert (notice.status, notice.rejection_reason) == ("rejected", "INCORRECT_CATEGORY")
    announce(notice, event="LOCKED")
    assert notice.status == "rejected"
    announce(notice, event="REINSTATED", reason=None)
    assert approved_templates.for_purpose(notice.purpose, "es") == notice


def test_a_notice_stops_being_sent_once_it_is_marketing_and_not_at_the_warning(notice):
    announce(notice, event="APPROVED", reason="NONE")
    announce(notice, "template_category_update", correct_category="MARKETING")
    assert approved_templates.for_purpose(notice.purpose, "es") == notice
    announce(notice, "template_category_update", previous_category="UTILITY", new_category="MARKETING")
    assert approved_templates.for_purpose(notice.purpose, "es") is None
    assert notice.name in Alert.objects.get().title


def test_a_refused_template_is_a_draft_again_with_metas_reason(meta):
    draft = ready.add("es")[0]
    meta.add_template(draft.name, "Otro texto.")
    with pytest.raises(TemplateRefused, match="already content in this language"):
        submitting.submit(draft)
    assert (draft.status, draft.sid) == ("draft", None)


def test_a_template_is_deleted_in_its_own_language_alone(meta, notice):
    channels.live().delete_template(notice)
    assert meta.templates == {}


def test_a_marketing_template_of_ours_has_a_button_that_stops_offers(meta, customer):
    draft = Template.objects.create(
        name="feria", language="es", body="Hay feria.", status="draft", asked_category="MARKETING"
    )
    submitting.submit(draft)
    (button,) = meta.templates[draft.sid]["components"][1]["buttons"]
    customer.ask(type="button", button={"payload": button["text"], "text": button["text"]})
    assert consents.has_said_no(customer.conversation.client_id)


def test_the_header_the_body_and_a_button_each_have_their_own_first_variable(meta, send, customer):
    header = {"type": "HEADER", "format": "TEXT", "text": "Feria de {{1}}"}
    meta.add_template("feria", "El {{2}} abrimos, {{1}}.", header, {"type": "BUTTONS", "buttons": BUTTONS})
    sent = send({"header_1": "marzo", "1": "Rosa", "2": "jueves", "button_0": "feria"})
    assert customer.texts[-1] == "El jueves abrimos, Rosa."
    assert customer.ours[-1].text == "Feria de marzo\nEl jueves abrimos, Rosa."
    assert sent[0] == {"type": "header", "parameters": [{"type": "text", "text": "marzo"}]}
    assert sent[2] == {
        "type": "button",
        "sub_type": "url",
        "index": "0",
        "parameters": [{"type": "text", "text": "feria"}],
    }
    assert Template.objects.get().stop_button == "Detener promociones"


def test_named_variables_and_a_picture_for_a_header(meta, send, customer):
    meta.add_template("feria", "Hola {{nombre}}, el {{dia}} abrimos.", {"type": "HEADER", "format": "IMAGE"})
    sent = send({"nombre": "Rosa", "dia": "jueves", "header_image": "https://tienda.example/feria.jpg"})
    assert customer.texts[-1] == "Hola Rosa, el jueves abrimos."
    assert sent[0]["parameters"] == [{"type": "image", "image": {"link": "https://tienda.example/feria.jpg"}}]


def test_a_template_keeps_its_purpose_when_another_provider_lists_it(meta):
    template = ready.add("es")[0]
    Template.objects.filter(pk=template.pk).update(sid="HX1", status="approved")
    listed = meta.add_template(template.name, template.body, category="UTILITY")
    approved_templates.sync()
    assert approved_templates.for_purpose(template.purpose, "es").sid == listed["id"]
