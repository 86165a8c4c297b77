from datetime import timedelta

import pytest
from django.utils import timezone

from config.operations import after_restore
from conversations import notifications
from conversations.clients import privacy
from conversations.models import Consent, Marker, Message, Notification, Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from escalations import handoff
from tests.customers import close_window, later, run, work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import says

pytestmark = pytest.mark.usefixtures("shop")
TEXT = "Tu cita es mañana a las 10."
BOTH = {"text": TEXT, "template": "cita", "values": {"1": "mañana"}}


@pytest.fixture
def post(api, customer, twilio):
    """Call it to ask for one for the customer. No worker runs until `heard` is called."""
    twilio.add_template("cita", "Te esperamos {{1}} en el salón.")
    approved_templates.sync()
    customer.ask("Quiero un turno")
    call = api("Agents")

    def ask(key="", **fields):
        body = {"client": customer.conversation.client_id, **fields}
        return call("post", "notifications/", body, **{"Idempotency-Key": key})

    ask.call = call
    return ask


@pytest.fixture
def heard(customer):
    def since_the_first_reply():
        run(notifications.send_due)
        return customer.texts[1:]

    return since_the_first_reply


def outcome(post):
    shown = post.call("get", "notifications/").json()["results"][0]
    return shown["status"], shown["reason"]


def in_(**how_long):
    return str(timezone.now() + timedelta(**how_long))


def test_the_text_goes_inside_the_window_once_and_the_bot_answers_the_reply(post, heard, customer, claude):
    first, second = post("k", **BOTH), post("k", **BOTH)
    assert (first.status_code, first.json()["id"], heard()) == (201, second.json()["id"], [TEXT])
    assert post("k", text="Otra cosa").json()["reason"] == "key_reused"
    customer.report(customer.received[-1], "delivered")
    assert outcome(post) == ("delivered", "")
    claude.will(says("Te esperamos."))
    with later(days=3):
        assert customer.ask("ok") == "Te esperamos."
    assert TEXT in claude.last.chat


@pytest.mark.parametrize("values", [{"1": "mañana"}, ["mañana"]])
def test_the_template_goes_outside_it(post, heard, values):
    close_window()
    assert post(**BOTH | {"values": values}).json()["message"]["kind"] == "template"
    assert heard() == ["Te esperamos mañana en el salón."]


def test_somebody_who_never_wrote_gets_the_template(post, heard, twilio):
    client = post.call("post", "clients/", {"phone": "+5491155550199"}).json()["id"]
    post(client=client, **BOTH)
    heard()
    assert [record.text for record in twilio.to("whatsapp:+5491155550199")] == ["Te esperamos mañana en el salón."]


def test_a_scheduled_one_is_a_text_or_a_template_by_the_window_at_its_time(post, heard):
    for days in (0.5, 2):
        assert post(**BOTH, at=in_(days=days)).json()["status"] == "scheduled"
    post(text=TEXT, at=in_(days=2))
    assert heard() == []
    with later(days=0.6):
        assert heard() == [TEXT]
    with later(days=2.1):
        assert heard() == [TEXT, "Te esperamos mañana en el salón."]
    assert outcome(post) == ("cancelled", "window_closed")


def test_it_waits_out_the_quiet_hours_unless_its_time_runs_out(post, heard, quiet_hours):
    quiet_hours()
    post(text=TEXT)
    post(text="Abrimos en una hora", until=in_(hours=1))
    assert (heard(), outcome(post)) == ([], ("scheduled", ""))
    assert not Message.objects.filter(text=TEXT).exists()
    with later(hours=4):
        assert (heard(), outcome(post)) == ([TEXT], ("cancelled", "expired"))


def test_one_that_an_outage_holds_into_the_quiet_hours_goes_after_them(post, heard, twilio, quiet_hours):
    quiet_hours(in_hours=0.5)
    twilio.faults = [fake.error(503, 20503)]
    post(text=TEXT)
    work()
    with later(hours=1):
        work_through_backoffs()
        assert (heard(), outcome(post)) == ([], ("scheduled", ""))
    with later(hours=5):
        assert heard() == [TEXT]
    with later(hours=6):
        assert (heard(), Notification.objects.get().due_at) == ([TEXT], None)


def test_an_opt_out_stops_one_that_was_scheduled_and_refuses_the_next(post, heard, customer):
    post(**BOTH, at=in_(hours=1))
    customer.ask("BAJA")
    assert post(**BOTH).json()["reason"] == "opted_out"
    with later(hours=2):
        assert (len(heard()), outcome(post)) == (1, ("cancelled", "opted_out"))


def test_a_marketing_template_needs_consent_until_the_moment_that_it_leaves(post, heard, customer):
    Template.objects.update(category="MARKETING")
    client = customer.conversation.client_id
    assert post(**BOTH).json()["reason"] == "no_consent"
    consents.give(client, Consent.Way.STAFF, evidence="En el mostrador")
    post(**BOTH)
    assert heard() == [TEXT]
    post(**BOTH)
    consents.refuse(client, Consent.Way.STAFF)
    with later(minutes=1):
        assert (heard(), outcome(post)) == ([TEXT], ("cancelled", "no_consent"))


@pytest.mark.parametrize("when", [{}, {"hours": 1}])
def test_it_can_be_withdrawn_until_it_leaves(post, heard, when):
    withdrawn = f"notifications/{post(text=TEXT, at=in_(**when)).json()['id']}/withdraw/"
    assert [post.call("post", withdrawn).json()["reason"] for _ in range(2)] == ["withdrawn"] * 2
    sent = f"notifications/{post(text='Otra').json()['id']}/withdraw/"
    heard()
    assert post.call("post", sent).json()["reason"] == "already_sent"
    with later(hours=2):
        assert heard() == ["Otra"]


def test_staff_see_what_became_of_each_and_can_withdraw_one(post, heard, owner):
    ids = [post(text=TEXT).json()["id"], post(text="Más tarde", at=in_(hours=1)).json()["id"]]
    heard()
    chosen = {"action": "withdraw", "_selected_action": ids}
    page = owner.post("/admin/conversations/notification/", chosen, follow=True).text
    for part in ("will not be sent “Más tarde”", "too late to withdraw", "Sent in the chat.", "It was withdrawn."):
        assert part in page


def test_a_failure_can_be_read_and_calls_nobody(post, heard, customer):
    post(text=TEXT)
    heard()
    customer.report(customer.received[-1], "undelivered", ErrorCode="63024")
    with later(minutes=1):
        heard()
    message = post.call("get", "notifications/").json()["results"][0]["message"]
    assert (message["status"], message["error_code"], customer.conversation.state) == ("failed", 63024, "bot")
    assert Message.objects.filter(text=TEXT).count() == 1


def test_whoever_has_the_chat_keeps_it(post, heard, customer, agent):
    handoff.take(customer.conversation.pk, agent)
    post(text=TEXT)
    assert (heard(), customer.conversation.assignee) == ([TEXT], agent)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({}, "text"),
        ({"text": "\x07"}, "text"),
        ({"text": "😀" * 800}, "text"),
        ({"template": "otra"}, "template"),
        ({"template": "cita"}, "values"),
        ({"template": "cita", "values": {"1": "a", "2": "b"}}, "values"),
        ({"template": "cita", "values": {"1": "a" * 1100}}, "values"),
        ({"template": "cita", "values": "a"}, "values"),
        ({"text": "a", "at": "2001-01-01T00:00"}, "at"),
        ({"text": "a", "at": "9999-12-31T23:00"}, "at"),
        ({"text": "a", "until": "2001-01-01T00:00"}, "until"),
    ],
)
def test_a_wrong_argument_is_named_and_nothing_is_stored(post, fields, named):
    refusal = post(**fields)
    assert (refusal.status_code, list(refusal.json()), Notification.objects.count()) == (400, [named], 0)


def test_what_cannot_be_sent_now_is_refused_at_once(post, monkeypatch):
    monkeypatch.setattr(notifications, "MOST_FOR_A_CLIENT_IN_A_DAY", 1)
    assert [post(text=TEXT).status_code, post(text=TEXT).json()["reason"]] == [201, "too_many"]
    close_window()
    assert post(text=TEXT).json()["reason"] == "window_closed"
    no_phone = post.call("post", "clients/", {"name": "Sin teléfono"}).json()["id"]
    assert post(client=no_phone, **BOTH).json()["reason"] == "no_phone"


def test_a_restore_ends_those_that_may_have_been_sent_and_keeps_the_later_ones(post, heard):
    post(**BOTH, at=in_(hours=5))
    post(text="Quizá ya salió", at=in_(hours=1))
    Marker.put(after_restore.UNSETTLED)
    with later(hours=2):
        after_restore.finish()
    with later(hours=6):
        assert (heard(), outcome(post)) == ([TEXT], ("cancelled", "restored"))


def test_retention_forgets_those_that_are_over(post, heard, business):
    business(retention_days=7)
    post(text=TEXT)
    post(**BOTH, at=in_(days=30))
    with later(minutes=1):
        heard()
    with later(days=8):
        privacy.apply_retention()
    assert [one.status for one in Notification.objects.all()] == ["scheduled"]
