from datetime import UTC, datetime, time

import pytest
import time_machine

from conversations import channels
from conversations.models import Alert, Business, Template
from conversations.templating import approved_templates, ready, rules
from tests.fakes import twilio as fake
from tests.forms import Form, change

pytestmark = pytest.mark.usefixtures("shop")
LIST = "/admin/conversations/template/"
OFFER = "Hola {{1}}, esta semana hay {{2}} en toda la tienda."


def write(owner, **changes):
    fields = {"name": "oferta", "asked_category": "MARKETING", "body": OFFER, "samples": "Ana\n2x1"}
    return Form(owner, f"{LIST}add/").save(**fields | changes)


def submit(owner):
    return owner.post(f"{LIST}{Template.objects.get().pk}/submit/", follow=True).text


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"name": "Oferta de año"}, "lower-case letters"),
        ({"body": "{{1}}, esta semana hay {{2}} en toda la tienda."}, "cannot begin or end"),
        ({"body": "Hola {{1}}, esta semana en la tienda hay {{2}}."}, "cannot begin or end"),
        ({"body": "Hola {{1}} {{2}}, esta semana hay ofertas en la tienda."}, "side by side"),
        ({"body": "Hola {{1}}, esta semana hay {{3}} en toda la tienda."}, "no gaps"),
        ({"body": "Hola {{nombre}}, esta semana hay {{2}} en toda la tienda."}, "double braces"),
        ({"body": "Hola {{1}}, hay {{2}} hoy."}, "at least 5"),
        ({"body": OFFER + "🎉" * 11}, "more than 10 emoji"),
        ({"body": OFFER + "     Ven."}, "four spaces"),
        ({"samples": "Ana"}, "one example for each"),
        ({"samples": "Ana\n" + "x" * 980}, "WhatsApp takes 1024"),
        ({"purpose": "answer_waiting", "asked_category": "UTILITY"}, "the same variables"),
        ({"purpose": "order_news"}, "Only a utility template"),
    ],
)
def test_the_form_refuses_what_whatsapp_would(owner, changes, problem):
    assert (problem in write(owner, **changes), Template.objects.exists()) == (True, False)


def test_the_ready_ones_meet_the_rules():
    assert [rules.problems(template) for template in ready.unsaved()] == [[]] * 2 * len(Template.Purpose)
    assert [template.name for template in ready.unsaved() if set("#$%") & set(template.samples)] == []


def test_a_ready_one_whose_wording_has_changed_is_offered_under_a_new_name(ready_templates):
    Template.objects.filter(purpose="answer_waiting").update(body="Hola, ya tenemos tu respuesta.", variables=[])
    assert [one.name for one in ready.not_yet_added() if one.language == "es"] == ["answer_waiting_es_2"]


def test_a_draft_survives_a_sync_is_submitted_once_and_shows_its_rejection(owner, twilio):
    write(owner)
    assert "has the same text" in write(owner, name="otra")
    approved_templates.sync()
    stale = change(owner, Template.objects.get())
    submit(owner)
    submit(owner)
    (content,) = twilio.contents.values()
    assert (content["variables"], content["approval_requests"]["category"]) == ({"1": "Ana", "2": "2x1"}, "MARKETING")
    assert "its text cannot change" in stale.save(body=OFFER + " Ven.")

    twilio.review("rejected", rejection_reason="INVALID_FORMAT")
    approved_templates.follow_those_in_review()
    page = owner.get(f"{LIST}{Template.objects.get().pk}/change/").text
    assert ("Rejected" in page, "INVALID_FORMAT" in page) == (True, True)
    Form(owner, f"{LIST}add/?copy={Template.objects.get().pk}").save()
    assert Template.objects.get(name="oferta_2").samples.split() == ["Ana", "2x1"]


def test_a_slow_sync_leaves_a_template_that_a_later_one_copied(monkeypatch):
    Template.objects.create(sid="HXdeleted", name="borrada", body=OFFER)

    def list_made_before_the_copy():
        Template.objects.create(sid="HXnew", name="nueva", body=OFFER)
        return []

    monkeypatch.setattr(channels.live(), "fetch_templates", list_made_before_the_copy)
    approved_templates.sync()
    assert [template.name for template in Template.objects.all()] == ["nueva"]


def test_a_failure_between_the_two_calls_is_made_good_with_no_second_copy(owner, twilio):
    write(owner)
    twilio.approval_faults = [fake.error(20500, 500)]
    assert "did not answer" in submit(owner)
    submit(owner)
    assert (len(twilio.contents), Template.objects.get().status) == (1, "received")


def test_one_that_twilio_refuses_is_a_draft_again(owner, twilio):
    write(owner)
    twilio.approval_faults = [fake.error(20001)]
    assert "Refused by the stand-in" in submit(owner)
    assert (twilio.contents, Template.objects.values_list("sid", "status").get()) == ({}, (None, "draft"))


def test_one_click_submits_a_languages_ready_ones_and_one_that_becomes_marketing_is_no_longer_sent(owner, twilio):
    for _click in range(2):
        owner.post(f"{LIST}ready/", {"language": "en"})
    assert [content["language"] for content in twilio.contents.values()] == ["en"] * len(Template.Purpose)
    twilio.review()
    approved_templates.sync()
    news = approved_templates.for_purpose("order_news", "es")
    twilio.contents[news.sid]["approval_requests"]["category"] = "MARKETING"
    approved_templates.sync()
    approved_templates.sync()
    assert (approved_templates.for_purpose("order_news", "es"), Alert.objects.count()) == (None, 1)
    assert "no longer sent automatically" in owner.get(f"{LIST}{news.pk}/change/").text


def test_the_length_is_checked_after_substitution():
    template = Template(body="Hola {{1}}.", variables=["1"])
    assert approved_templates.checked(template, {"1": "x" * 1018})
    with pytest.raises(ValueError, match="1025 characters"):
        approved_templates.checked(template, {"1": "x" * 1017 + "🎉"})


@pytest.mark.parametrize(
    ("begin", "end", "quiet_at"),
    [(21, 8, [0, 7, 21, 23]), (13, 21, [13, 20]), (8, 8, [])],
)
def test_quiet_hours_are_in_the_businesss_time_and_may_span_midnight(begin, end, quiet_at):
    business = Business(quiet_from=time(begin), quiet_until=time(end), time_zone="America/Lima")
    found = []
    for hour in (0, 7, 8, 13, 20, 21, 23):
        with time_machine.travel(datetime(2027, 3, 5, hour, tzinfo=business.zone).astimezone(UTC)):
            found += [hour] if business.is_quiet() else []
    assert found == quiet_at
