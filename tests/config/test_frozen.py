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
WEBHOOKS_WAITING = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%WHERE client_id =%'"


def test_its_chat_costs_one_connection_every_webhook_is_taken_and_the_worker_is_replaced(claude, twilio, customer):
    def connect():
        return psycopg.connect(**connection.get_connection_params(), autocommit=True)

    with Server(settings.DATA_DIR, claude, twilio, ADMIN_PASSWORD="unused") as server:
        with frozen_in_a_commit([server], connect, lambda: server.deliver(customer.address, "Una consulta")) as frozen:
            theirs = [in_thread(lambda n=n: server.deliver(customer.address, f"Otra cosa {n}")) for n in range(6)]
            others = [Customer(twilio) for _ in range(3)]
            deliveries = theirs + [in_thread(lambda who=who: server.deliver(who.address, "Una duda")) for who in others]
            with contextlib.closing(connect()) as watcher:
                blocked = set()

                def all_are_answered():
                    blocked.add(watcher.execute(WEBHOOKS_WAITING).rowcount)
                    return all(delivery.done() for delivery in deliveries)

                eventually(all_are_answered)
            assert (max(blocked), [delivery.result() for delivery in deliveries]) == (1, [True] * 9)
            eventually(lambda: not is_alive(frozen), 60)
        eventually(lambda: customer.texts and all(other.texts for other in others), 90)
        eventually(lambda: not customer.conversation.ready_at, 90)
    assert customer.conversation.messages.inbound().filter(turn__isnull=False).count() == 7
    assert "replacing_frozen_worker" in server.log.read_text() or "stalled" in server.log.read_text()
    server.log.unlink()
