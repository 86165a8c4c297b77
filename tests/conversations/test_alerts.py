import pytest
from apprise.plugins.custom_json import NotifyJSON

from conversations.models import Alert
from conversations.monitoring import alerts as alerting
from tests.customers import work
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


@pytest.mark.parametrize(("title_length", "body_length"), [(0, 160), (40, 500)])
def test_an_alert_fits_its_service_and_keeps_its_link(alerts, monkeypatch, title_length, body_length):
    monkeypatch.setattr(NotifyJSON, "title_maxlen", title_length)
    monkeypatch.setattr(NotifyJSON, "body_maxlen", body_length)
    alerting.store(key="x", title="Título " * 30, body="Detalle " * 300, link="/admin/inbox/7/")
    work()
    [sent] = [request.json for request in alerts.requests]
    assert (len(sent["title"]) <= title_length, len(sent["message"]) <= body_length) == (True, True)
    assert ("Detalle" in sent["message"], sent["message"].endswith("/admin/inbox/7/")) == (True, True)


@pytest.mark.usefixtures("shop")
def test_an_english_business_gets_its_alerts_in_english_from_a_tools_thread_too(customer, claude, business, quote):
    business(language="en")
    customer.tap(quote())
    claude.will(ESCALATE)
    customer.ask("I want a person")
    order, handoff = Alert.objects.order_by("pk")
    assert (order.title[:9], "Asked for a person" in handoff.title, "Wants: w" in handoff.body) == (
        "New order",
        True,
        True,
    )
