import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from model_bakery import baker

from conversations.clients import privacy
from conversations.models import Client, Consent, Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from escalations import handoff
from outreach.campaigns import lane, report
from outreach.models import Campaign
from tests.customers import later, run
from tests.fakes import twilio as fake
from tests.forms import Form

pytestmark = pytest.mark.usefixtures("shop")
ADD = "/admin/outreach/campaign/add/"


@pytest.fixture
def look(owner, campaign):
    def text(page="overview/", part="#content"):
        html = owner.get(f"/admin/outreach/campaign/{campaign.pk}/{page}").text
        return re.sub(r"\s+", " ", BeautifulSoup(html, "html.parser").select_one(part).text)

    return text


def test_each_named_variable_gets_its_own_value_and_the_header_is_kept(owner, twilio, subscribe, claude):
    twilio.add_template(
        "feria", "Hola {{nombre}}, el {{dia}} abrimos.", header_text="Feria de {{mes}}", footer="Gracias"
    )
    approved_templates.sync()
    pk, rosa = Template.objects.get().pk, subscribe(name="Rosa Díaz")
    values = {f"value_{pk}_nombre": "{name}", f"value_{pk}_dia": "jueves", f"value_{pk}_mes": "marzo"}
    Form(owner, ADD).save(name="Feria", template=pk, no_name="vecino", **values)
    Campaign.objects.update(status="scheduled", send_at=timezone.now())
    run(lane.send_due)
    whole = "Feria de marzo\nHola Rosa, el jueves abrimos.\nGracias"
    assert (rosa.texts, rosa.conversation.messages.get().text) == (["Hola Rosa, el jueves abrimos."], whole)
    rosa.ask("¿A qué hora?")
    assert "Feria de marzo" in claude.last.chat


def test_a_utility_template_is_neither_offered_nor_sent(campaign, owner, press, subscribe):
    subscribe()
    Template.objects.update(category="UTILITY")
    assert "oferta: Hola" not in owner.get(ADD).text
    assert ("needs a marketing template" in press("send"), Campaign.objects.get().status) == (True, "draft")


def test_the_preview_has_several_people_and_one_with_no_clear_name(look, subscribe):
    for name in ("Ana Paz", "PÉREZ, ROSA", "Dra. Inés Gil", "Luis", "Pedro", "La Esquina"):
        subscribe(name=name)
    assert re.findall(r"Hola (\w+),", look(part="#message")) == ["Ana", "Rosa", "Inés", "Luis", "vecino"]


def test_before_it_begins_it_lists_who_would_get_it_and_why_the_rest_would_not(look, subscribe):
    subscribe(name="Ana")
    subscribe(name="Beto", blocked=True)
    consents.refuse(subscribe(name="Caro").client.pk, Consent.Way.CHAT)
    baker.make(Client, name="Dani")
    assert re.match(r" Would get it: 1 Ana", look("people/", "#people"))
    reasons = r"Left out: 3 Beto.*is blocked.*Caro.*refused offers.*Dani.*not agreed"
    assert re.search(reasons, look("people/?who=left_out", "#people"))


def test_it_says_whom_it_waits_for_who_failed_and_who_was_left_out(
    look, press, subscribe, customer, agent, twilio, business
):
    subscribe(name="Ana")
    subscribe(name="Beto")
    subscribe(customer, name="Caro").ask("Una consulta")
    handoff.take(customer.conversation.pk, user=agent)
    twilio.faults = [None, fake.error(63024)]
    press("send")
    run(lane.send_due)
    assert re.search("waiting for: 1.*Caro · A person has this chat", look(part="#put-off"))
    Campaign.objects.get().recipients.update(times_put_off=lane.MOST_TIMES_PUT_OFF)
    business(retention_days=7)
    with later(days=8):
        run(lane.send_due)
        report.keep_results()
        privacy.apply_retention()
    assert re.search("Sent: 1 Ana", look("people/?who=sent", "#people"))
    assert re.search("Failed: 1 Beto.*63024", look("people/?who=failed", "#people"))
    assert re.search("Left out: 1 Caro.*A person has this chat", look("people/?who=left_out", "#people"))


@pytest.mark.parametrize(
    ("begins", "says"), [(True, "because it was cancelled: 1"), (False, "before anybody was sent")]
)
def test_a_cancelled_one_does_not_promise_to_send(look, press, subscribe, quiet_hours, begins, says):
    subscribe()
    quiet_hours()
    press("send")
    if begins:
        run(lane.send_due)
    press("cancel")
    assert (says in look(), "yet" in look() + look("people/"), "would get" in look()) == (True, False, False)


def test_pausing_a_scheduled_one_keeps_its_date(press, subscribe):
    subscribe()
    at = f"{timezone.now() + timedelta(days=2):%Y-%m-%dT%H:%M}"
    press("schedule", at=at)
    page = press("pause")
    assert (f'value="{at}"' in page, "until you schedule it again" in page) == (True, True)


def test_a_finished_one_keeps_its_message_whatever_becomes_of_its_template(look, press, subscribe):
    subscribe()
    press("send")
    run(lane.send_due)
    Template.objects.all().delete()
    assert ("esta semana hay 2x1" in look(), "not approved" in look()) == (True, False)


def test_the_report_joins_no_tables_so_that_stale_statistics_cannot_slow_it(campaign, press, subscribe):
    subscribe()
    press("send")
    run(lane.send_due)
    with CaptureQueriesContext(connection) as queries:
        assert report.of(report.outcomes(campaign)).sent == 1
    assert [query["sql"] for query in queries if "JOIN" in query["sql"] or query["sql"].count("SELECT") > 1] == []
