"""A running server, on an account that is still a trial and has reached its daily cap."""

import pytest
from django.conf import settings

from tests.fakes.twilio import error
from tests.live import Server, eventually

pytestmark = pytest.mark.usefixtures("shop")


def test_both_are_named_and_twilio_is_not_called_down(claude, twilio, alerts, customer):
    twilio.account_type, twilio.faults = "Trial", [error(63038, 429)] * 2
    env = {"ADMIN_PASSWORD": "unused", "HANDOFF_NOTIFY_URLS": settings.HANDOFF_NOTIFY_URLS}
    with Server(settings.DATA_DIR, claude, twilio, **env) as server:
        assert server.deliver(customer.address, "Una consulta")
        eventually(lambda: any("tope diario" in request.json["title"] for request in alerts.requests))
        findings = server.manage("doctor", "--no-alert").stdout
        down = server.health().json()["down"]
    server.log.unlink()
    assert ("trial account" in findings, "daily cap" in findings) == (True, True)
    assert ("daily_cap" in down, "twilio" in down) == (True, False)
