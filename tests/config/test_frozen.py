"""One worker of a running server freezes while it holds a chat's lock."""

import contextlib

import psycopg
import pytest
from django.conf import settings
from django.db import connection

from skills_app.waiting import in_thread
from tests.customers import Customer
from tests.live import Server, eventually, frozen_in_a_commit, is_alive

pytestmark = pytest.mark.usefixtures("shop")


def test_its_chat_delays_no_other_and_the_worker_is_replaced(claude, twilio, customer):
    def connect():
        return psycopg.connect(**connection.get_connection_params(), autocommit=True)

    with Server(settings.DATA_DIR, claude, twilio, ADMIN_PASSWORD="unused") as server:
        with frozen_in_a_commit([server], connect, lambda: server.deliver(customer.address, "Una consulta")) as frozen:
            theirs = [in_thread(lambda n=n: server.deliver(customer.address, f"Otra cosa {n}")) for n in range(6)]
            with contextlib.closing(connect()) as watcher:
                waiting = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
                eventually(lambda: watcher.execute(waiting).rowcount)
                others = [Customer(twilio) for _ in range(3)]
                assert all(server.deliver(other.address, "Una consulta") for other in others)
                assert watcher.execute(waiting).rowcount <= 1
            assert all(delivery.result() for delivery in theirs)
            eventually(lambda: not is_alive(frozen), 60)
        eventually(lambda: customer.texts and all(other.texts for other in others), 90)
        eventually(lambda: not customer.conversation.ready_at, 90)
    assert customer.conversation.messages.inbound().filter(turn__isnull=False).count() == 7
    assert "replacing_frozen_worker" in server.log.read_text() or "stalled" in server.log.read_text()
    server.log.unlink()
