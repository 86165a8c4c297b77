"""A provider that is slow, down or late with bad news, and a worker that is frozen."""

import socket
import threading
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.utils import timezone

from conversations import channels
from conversations.models import Conversation, Incident, Message
from conversations.monitoring import incidents
from conversations.outbound import from_staff, outbox
from conversations.sending import sender, watching
from skills_app.waiting import in_thread
from tests.customers import Customer, work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import calls
from tests.fakes.http import Response
from tests.live import eventually
from whatsapp.http import TIMEOUT
from whatsapp.twilio import client as twilio_client

pytestmark = pytest.mark.usefixtures("shop")
OPTIONS = calls("show_options", text="¿Cuál?", options=[{"id": "a", "title": "Girasol"}, {"id": "b", "title": "Oliva"}])


@pytest.fixture
def later(time_machine):
    """Call it to let seconds pass, with the workers running."""
    time_machine.move_to(timezone.now())

    def pass_time(seconds, step=5):
        for _ in range(seconds // step):
            time_machine.shift(step)
            work()

    return pass_time


@pytest.fixture
def slow_send(twilio):
    """The next send gets no answer in time. Setting the event lets Twilio accept it."""
    may_accept = threading.Event()
    http = twilio_client.client().http_client

    def hang():
        http.timeout = TIMEOUT  # for the calls after this one
        may_accept.wait(600)

    twilio.faults = [hang]
    http.timeout = 0.3
    yield may_accept
    may_accept.set()
    http.timeout = TIMEOUT


def statuses():
    return list(Message.objects.filter(direction="out").order_by("pk").values_list("status", flat=True))


def test_a_send_that_twilio_accepts_long_after_we_gave_up_is_not_repeated(customer, slow_send, later, owner):
    customer.ask("Una consulta")
    later(120, step=20)
    assert (customer.texts, statuses()) == ([], ["unknown"])
    assert "Not confirmed" in owner.get(f"/admin/inbox/{customer.conversation.pk}/").text
    slow_send.set()
    eventually(lambda: customer.texts)
    later(200, step=20)
    assert (customer.texts, statuses()) == (["Con gusto."], ["accepted"])


def test_a_send_that_timed_out_and_never_shows_is_sent_after_some_minutes(customer, twilio, slow_send, later):
    (hang,) = twilio.faults
    twilio.faults = [lambda: hang() or fake.DROP]
    customer.ask("Una consulta")
    later(240, step=20)
    assert customer.texts == ["Con gusto."]


def claimed_reply(customer, **message):
    customer.ask("Una consulta")
    with transaction.atomic():
        conversation = Conversation.lock(customer.conversation.pk)
        outbox.notify(conversation.pk, "Aviso", topic="x", author="bot", **message)
        return sender.claim(conversation)


def test_a_worker_that_wakes_after_another_has_sent_sends_nothing(customer):
    frozen = claimed_reply(customer)
    work_through_backoffs()
    sender.carry_on(frozen)
    assert customer.texts == ["Con gusto.", "Aviso"]


def test_the_lease_is_checked_after_the_template_call(customer, twilio):
    frozen = claimed_reply(customer, offered=[{"id": "a", "title": "A"}])

    def another_worker_takes_it():
        Message.objects.in_outbox().update(lease=None)
        connection.close()

    twilio.on_content = another_worker_takes_it
    sender.carry_on(frozen)
    assert customer.texts == ["Con gusto."]


def test_a_claimed_message_of_the_bots_stays_back_once_a_person_has_the_chat(customer, agent):
    frozen = claimed_reply(customer)
    with transaction.atomic():
        from_staff.take(Conversation.lock(customer.conversation.pk), agent)
    sender.carry_on(frozen)
    work()
    assert (customer.texts, statuses()[-1]) == (["Con gusto."], "held")


def test_buttons_that_fail_by_callback_come_again_as_numbers_once(customer, claude):
    claude.will(OPTIONS)
    customer.ask("Quiero aceite")
    for _ in range(2):
        customer.report(customer.received[0], "failed", ErrorCode="63013")
        work()
    assert (len(customer.texts), "2. Oliva" in customer.texts[1], customer.conversation.state) == (2, True, "bot")
    customer.ask("2")
    assert customer.conversation.messages.inbound().last().info.choice.option["title"] == "Oliva"
    customer.report(customer.received[1], "failed", ErrorCode="63013")
    work()
    assert customer.conversation.state == "waiting"


def test_a_summary_that_came_again_as_numbers_can_be_confirmed(quote, customer):
    customer.report(quote(), "failed", ErrorCode="63021")
    work()
    assert "está confirmado" in customer.ask("1")


def test_a_rate_limit_by_callback_is_retried_and_in_the_end_goes_to_staff(customer):
    customer.ask("Una consulta")
    for attempt in range(1, 9):
        assert (len(customer.texts), customer.conversation.state) == (attempt, "bot")
        customer.report(customer.received[-1], "failed", ErrorCode="63018")
        work_through_backoffs()
    assert (len(customer.texts), customer.conversation.state) == (8, "waiting")


@pytest.mark.parametrize("by_callback", [False, True])
def test_the_accounts_daily_cap_is_named_and_waited_out(customer, other, twilio, alerts, owner, by_callback):
    twilio.faults = [] if by_callback else [fake.error(63038, 429)] * 2
    for who in (customer, other):
        who.ask("Una consulta")
        if by_callback:
            who.report(who.received[-1], "failed", ErrorCode="63038")
    sent = len(twilio.records)
    with time_machine.travel(timezone.now() + timedelta(minutes=4)):
        work()
    assert (len(twilio.records), "daily cap on this account" in owner.get("/admin/").text) == (sent, True)
    assert ["63038" in request.json["message"] for request in alerts.requests] == [True]
    assert owner.get("/health").json()["down"] == ["daily_cap"]
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        work()
    assert (len(twilio.records), customer.conversation.state, incidents.ongoing()) == (sent + 2, "bot", [])


def test_callbacks_ask_for_retries(customer):
    customer.ask("Una consulta")
    assert customer.received[0].form["StatusCallback"].endswith("#rc=3&rp=ct,rt,5xx&rt=4000")


def test_messages_with_no_final_report_are_looked_up(customer, other, time_machine):
    customer.ask("Una consulta")
    other.ask("Una consulta")
    customer.received[0].status = "sent"
    other.received[0].status, other.received[0].error_code = "undelivered", 63003
    watching.look_up_unreported()
    assert statuses() == ["accepted", "accepted"]
    time_machine.move_to(timezone.now() + timedelta(minutes=6))
    for _ in range(2):
        watching.look_up_unreported()
    work()
    assert (statuses(), other.conversation.state) == (["sent", "failed"], "waiting")
    customer.received[0].status = "read"
    time_machine.shift(timedelta(hours=1))
    watching.look_up_unreported()
    assert statuses()[0] == "read"


def test_a_key_used_again_with_a_longer_text_is_refused(customer, api):
    customer.ask("Una consulta")
    call, long = api(), "Palabra " * 300

    def reply(text, key):
        return call(
            "post", f"conversations/{customer.conversation.pk}/reply/", {"text": text}, **{"Idempotency-Key": key}
        )

    for key, text in [("a", "Hola"), ("b", long)]:
        assert [reply(text, key).status_code for _ in range(2)] == [201, 201]
        assert reply(f"{text} y algo más", key).json()["reason"] == "key_reused"


@pytest.fixture(params=["401", "503", "no connection"])
def outage(request, twilio, settings):
    """Call it to end the outage."""
    twilio.answers_all = {"401": fake.error(20003, 401), "503": Response(b"", 503)}.get(request.param)

    def end():
        twilio.answers_all, settings.TWILIO_API_BASE_URL = None, twilio.url

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        if request.param == "no connection":
            settings.TWILIO_API_BASE_URL = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        yield end


def test_an_outage_is_one_alert_within_a_minute_and_every_reply_leaves_after_it(
    outage, twilio, later, alerts, owner, client
):
    customers = [Customer(twilio) for _ in range(3)]
    for customer in customers:
        customer.ask("Una consulta")
    later(30)
    assert client.get("/health").json()["down"] == ["twilio"]
    assert owner.get("/admin/").text.count("Twilio is down") == 1
    later(900, step=60)
    assert [request.json["title"][:17] for request in alerts.requests] == ["Twilio está caído"]
    outage()
    later(100, step=20)
    assert [(customer.texts, customer.conversation.state) for customer in customers] == [(["Con gusto."], "bot")] * 3
    assert "down" not in client.get("/health").json()


def test_a_wrong_token_is_noticed_although_nobody_is_writing(twilio, later, alerts, client):
    twilio.answers_all = fake.error(20003, 401)
    for _ in range(3):
        watching.probe_channel()
        later(20, step=20)
    assert ["HTTP 401" in request.json["message"] for request in alerts.requests] == [True]
    twilio.answers_all = None
    watching.probe_channel()
    assert "down" not in client.get("/health").json()


def test_a_blip_is_no_outage(customer, twilio, later, alerts):
    twilio.faults = [fake.error(20003, 401)]
    customer.ask("Una consulta")
    later(30)
    assert (customer.texts, alerts.requests) == (["Con gusto."], [])


@pytest.mark.parametrize(
    "code",
    [
        *(11200, 20429, 21211, 21610, 21617, 21654, 21656, 30036, 63003, 63005, 63007, 63013, 63014, 63015, 63016),
        *(63018, 63019, 63021, 63024, 63032, 63033, 63038, 63040, 63041, 63042, 63049, 63050, 92007),
    ],
)
def test_a_known_code_has_words_of_its_own(code):
    assert channels.explain(code) != channels.explain(1).replace("(1)", f"({code})")


def test_failures_and_successes_may_be_reported_at_the_same_moment():
    reports = [lambda: incidents.failed(Incident.Kind.CHANNEL, "x"), lambda: incidents.worked(Incident.Kind.CHANNEL)]
    threads = [in_thread(lambda report=report: [report() for _ in range(300)]) for report in reports * 2]
    assert not any(any(thread.result()) for thread in threads)
