import pytest
import standardwebhooks
from django.core.exceptions import ValidationError
from django.db import transaction
from model_bakery import baker

from commerce.orders import lifecycle
from commerce.payments import by_staff
from common.addresses import validate_url
from conversations.clients import privacy
from conversations.models import Conversation
from escalations import handoff, ratings
from escalations.models import Rating
from outreach.models import Delivery, EventType, Webhook
from outreach.webhooks import delivering
from tests.customers import later, run, work
from tests.fakes.http import Response, Sink
from tests.model_steps import ESCALATE, TICKET

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def receiver(shop):
    sink = Sink()
    Webhook.objects.create(url=f"{sink.url}/events", events=EventType.values)
    return sink


def deliver():
    run(delivering.deliver_due)


def test_an_event_is_signed_and_has_the_record_as_the_api_shows_it(api, request):
    call, sink = api(), Sink()
    secret = call("post", "webhooks/", {"url": sink.url, "events": ["order.placed"]}).json()["secret"]
    order = request.getfixturevalue("order")
    shown = call("get", f"orders/{order.ref}/").json()
    lifecycle.move(order, "ready")
    deliver()
    (got,) = sink.requests
    event = standardwebhooks.Webhook(secret).verify(got.body, dict(got.headers))
    assert (event["type"], event["data"], list(event)) == ("order.placed", shown, ["type", "timestamp", "data"])
    assert secret not in call("get", "webhooks/").text


def test_every_kind_of_event(receiver, order, customer, claude, agent):
    lifecycle.move(order, "ready")
    by_staff.confirm_transfer(order, user=agent)
    claude.will(TICKET, ESCALATE)
    customer.ask("Falta una caja")
    handoff.hand_back(customer.conversation.pk, note="", user=agent)
    with transaction.atomic():
        conversation = Conversation.lock(order.conversation_id)
        ratings.record(conversation, baker.make(Rating, conversation=conversation, order=order), "good")
    deliver()
    assert [request.json["type"] for request in receiver.requests] == [
        *("order.placed", "order.changed", "order.paid", "ticket.opened"),
        *("ticket.noted", "escalation.opened", "escalation.resolved", "rating.given"),
    ]
    assert (receiver.requests[1].json["data"]["status"], receiver.requests[2].json["data"]["due"]) == ("ready", "0.00")


def test_an_event_that_is_rolled_back_or_from_the_simulator_is_not_sent(order, receiver, owner, claude):
    with transaction.atomic():
        lifecycle.move(order, "ready")
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    claude.will(TICKET, ESCALATE)
    owner.post("/admin/simulator/chat/", {"text": "Falta una caja"})
    work()
    assert (Conversation.objects.get(sandbox=True).tickets.count(), Delivery.objects.count()) == (1, 0)


def test_a_failure_is_retried_later_with_the_same_id_and_a_redirect_is_not_followed(receiver, order):
    elsewhere = Sink()
    receiver.responses = [Response(status=500), Response(status=307, headers={"Location": elsewhere.url}), Response()]
    attempts = []
    for seconds in (0, 1, 7, 12, 30, 600):
        with later(seconds=seconds):
            deliver()
        attempts.append(len(receiver.requests))
    assert (attempts, elsewhere.requests) == ([1, 1, 2, 2, 3, 3], [])
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1
    assert [attempt["outcome"] for attempt in Delivery.objects.get().log] == ["HTTP 500", "HTTP 307", "HTTP 200"]


def test_it_gives_up_with_an_alert_and_staff_can_resend(receiver, order, owner, alerts):
    receiver.responses = [Response(status=503), Response()]
    Delivery.objects.update(attempts=delivering.MOST_ATTEMPTS - 1)
    deliver()
    assert (Delivery.objects.get().status, b"127.0.0.1" in alerts.requests[-1].body) == ("failed", True)
    page = owner.post(f"/admin/outreach/delivery/{Delivery.objects.get().pk}/resend/", follow=True).text
    deliver()
    assert ("HTTP 503" in page, Delivery.objects.get().status) == (True, "delivered")


def test_a_410_switches_it_off(receiver, order):
    receiver.responses = [Response(status=410)]
    deliver()
    lifecycle.move(order, "ready")
    assert (Webhook.objects.get().active, Delivery.objects.count()) == (False, 1)


def test_erasing_a_client_takes_their_events_from_the_log(receiver, order):
    privacy.erase(order.conversation.client)
    assert not Delivery.objects.exists()


def test_only_owners_set_webhooks_or_send_campaigns(api, signed_in, member):
    for group in ("Agents", "Editors"):
        assert (
            api(group)("post", "webhooks/", {"url": "https://a.example", "events": ["order.paid"]}).status_code == 403
        )
        staff = signed_in(member(group))
        for path in ("webhook/add/", "delivery/", "delivery/1/resend/", "campaign/add/", "campaign/1/overview/"):
            assert staff.post(f"/admin/outreach/{path}").status_code == 403, path


@pytest.mark.parametrize("events", [[], ["order.lost"], "order.paid"])
def test_the_events_must_be_a_list_of_real_ones(api, events):
    assert api()("post", "webhooks/", {"url": "https://a.example", "events": events}).status_code == 400


@pytest.mark.parametrize(
    "url", ["https://a.example/x?t=1", "http://192.168.1.5:8080/x", "http://erp/x", "http://a.lan"]
)
def test_an_address_that_is_encrypted_or_on_the_owners_network_is_taken(url):
    assert validate_url(url) is None


@pytest.mark.parametrize("url", ["http://a.example/x", "ftp://a.example", "a.example/x", "https://", "https://a:b"])
def test_any_other_is_refused(url):
    with pytest.raises(ValidationError):
        validate_url(url)
