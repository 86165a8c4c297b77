import shutil
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.db import connection

from config.operations import disk, watchdog
from conversations.models import Alert, Client, Marker
from tests.customers import run
from tests.fakes.http import Response
from tests.live import Server, eventually

pytestmark = pytest.mark.usefixtures("shop")
GIGABYTE = 2**30


@pytest.fixture
def free(monkeypatch):
    def leave(size, *, of):
        monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(total=of, free=size))

    return leave


@pytest.fixture
def no_room_for_messages():
    """Postgres answers as it does when it cannot extend a table. Rows that are only updated still fit."""
    with connection.cursor() as cursor:
        cursor.execute("""
            CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
            CREATE TRIGGER no_room BEFORE INSERT ON conversations_message EXECUTE FUNCTION no_room();
            CREATE TRIGGER no_room BEFORE INSERT ON conversations_alert EXECUTE FUNCTION no_room();""")
    yield
    with connection.cursor() as cursor:
        cursor.execute("DROP FUNCTION no_room CASCADE")


def test_staff_are_warned_before_it_fills(free, alerts, owner):
    for size, of, warned in [(5, 500, False), (1.5, 10, False), (1.5, 25, True), (3, 25, False)]:
        free(int(size * GIGABYTE), of=of * GIGABYTE)
        run(disk.watch)
        assert ("disk is nearly full" in owner.get("/admin/").text) is warned
    assert ["1536 MB" in request.json["message"] for request in alerts.requests] == [True]


def test_health_fails_once_there_is_no_room(free, client):
    Marker.put("heartbeat")
    free(2**20, of=GIGABYTE)
    assert (client.get("/health").status_code, client.get("/health").json()["fault"]) == (503, "full_disk")


def test_a_running_server_fails_its_health_check_and_alerts_with_no_row(claude, twilio, alerts, customer, request):
    env = {"ADMIN_PASSWORD": "unused", "HANDOFF_NOTIFY_URLS": settings.HANDOFF_NOTIFY_URLS}
    with Server(settings.DATA_DIR, claude, twilio, **env) as server:
        request.getfixturevalue("no_room_for_messages")
        assert not server.deliver(customer.address, "Una consulta")
        assert (server.health().status_code, server.health().json()["fault"]) == (503, "full_disk")
        eventually(lambda: alerts.requests)
    server.log.unlink()
    assert ("El disco está lleno" in alerts.requests[0].json["title"], Alert.objects.count()) == (True, 0)


def test_it_is_found_with_no_traffic_and_each_url_is_told_once(no_room_for_messages, alerts):
    Marker.put("heartbeat")
    dog = watchdog.Watchdog()
    alerts.responses = [Response(b"", 500), Response({})]
    for _ in range(4):
        dog.look()
    assert (len(alerts.requests), Client.objects.count()) == (2, 0)


def test_a_missing_worker_is_alerted_only_once_it_lasts(alerts):
    dog = watchdog.Watchdog()
    dog.look()
    assert (alerts.requests, Client.objects.count()) == ([], 0)
    dog.since[watchdog.Fault.NO_WORKER] -= 301
    dog.look()
    assert len(alerts.requests) == 1
