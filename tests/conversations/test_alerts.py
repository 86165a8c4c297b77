import pytest
from apprise.plugins.custom_json import NotifyJSON

from conversations.monitoring import alerts as alerting
from tests.customers import work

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
