"""A customer's ways out of a campaign, with and without a model."""

import pytest

from conversations.models import Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from outreach.campaigns import lane
from tests.customers import run
from tests.forms import Form, change

pytestmark = pytest.mark.usefixtures("shop")
STOPPED = "Entendido, no te enviaremos ofertas."


@pytest.fixture(autouse=True)
def no_model(settings):
    settings.AGENT_BACKEND = "menu"


@pytest.fixture
def reach(campaign, press, subscribe, twilio):
    """Call it with the titles of a template's buttons, for somebody who has been sent that template."""

    def send(*buttons):
        if buttons:
            twilio.add_template("con_botones", "Hola {{1}}, hoy hay {{2}}.", buttons=buttons)
        approved_templates.sync()
        campaign.template = Template.objects.latest("pk")
        campaign.save()
        ana = subscribe()
        press("send")
        run(lane.send_due)
        return ana

    return send


@pytest.mark.parametrize("says_which_message", [True, False])
@pytest.mark.parametrize("title", ["Detener promociones", "Dejar de recibir"])
def test_a_usual_stop_button_works_unmarked(reach, title, says_which_message):
    ana = reach("Me interesa", title)
    ana.tap(ana.received[0], 0)
    assert not consents.has_said_no(ana.client.pk)
    tap = ana.tap_fields(ana.received[0], 1) | ({} if says_which_message else {"OriginalRepliedMessageSid": ""})
    assert (ana.ask(**tap), consents.has_said_no(ana.client.pk), ana.conversation.opted_out) == (STOPPED, True, False)


def test_the_owner_marks_another_and_a_sync_keeps_that(reach, owner):
    ana = reach("Dale", "Paso")
    change(owner, Template.objects.latest("pk")).save(stop_button="Paso")
    approved_templates.sync()
    assert (ana.tap(ana.received[0], 1), consents.has_said_no(ana.client.pk)) == (STOPPED, True)


def test_our_own_marketing_templates_have_one(campaign, reach, owner, twilio):
    fields = {"asked_category": "MARKETING", "body": "Hola {{1}}, hoy tenemos {{2}} para vos.", "samples": "Ana\n2x1"}
    assert "Detener promociones" in Form(owner, "/admin/conversations/template/add/").save(name="propia", **fields)
    owner.post(f"/admin/conversations/template/{Template.objects.latest('pk').pk}/submit/")
    twilio.review()
    ana = reach()
    assert (ana.tap(ana.received[0]), consents.has_said_no(ana.client.pk)) == (STOPPED, True)


@pytest.mark.parametrize("words", ["Sáquenme de acá", "me tienen harta con tantas ofertas", "¿a qué hora abren?", ""])
def test_whatever_they_reply_they_get_a_button_to_stop(reach, yerba, words):
    ana = reach()
    ana.ask(words, **({} if words else ana.file_fields(b"OggS", "audio/ogg")))
    assert ana.received[-1].options[-1] == ("offers_no", "No quiero ofertas")
    assert (ana.tap(ana.received[-1], -1), consents.has_said_no(ana.client.pk)) == (STOPPED, True)


def test_somebody_who_got_no_campaign_gets_no_such_button(customer):
    customer.ask("Sáquenme de acá")
    assert "offers_no" not in dict(customer.received[-1].options)
