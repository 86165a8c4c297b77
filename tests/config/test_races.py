"""A request that reaches a running server while its client is being merged or erased."""

import contextlib

import psycopg
import pytest
import requests
from django.conf import settings
from django.db import connection, transaction

from commerce.models import Account, Order
from common import transactions
from conversations.clients import merging, privacy
from conversations.models import Client, Conversation
from skills_app.waiting import in_thread
from tests.live import Server, eventually

pytestmark = pytest.mark.usefixtures("shop")
CSRF = "x" * 32


@pytest.fixture(scope="module")
def server(database, stand_ins):
    claude, twilio, _ = stand_ins
    with Server(settings.DATA_DIR, claude, twilio, "--only", "web", ADMIN_PASSWORD="unused") as running:
        yield running
    running.log.unlink()


@pytest.fixture
def post_during(server, owner):
    """Call it with a change and a form. The form is posted before the change commits, and has to wait for it."""
    cookies = {"sessionid": owner.cookies["sessionid"].value, "csrftoken": CSRF}

    def send(path, form):
        headers = {"X-CSRFToken": CSRF, "Accept-Language": "en"}
        return requests.post(f"{server.url}/admin/{path}", form, cookies=cookies, headers=headers)

    def post(change, path, **form):
        watcher = psycopg.connect(**connection.get_connection_params(), autocommit=True)
        with contextlib.closing(watcher), transaction.atomic():
            transactions.allow_long_work()
            change()
            answer = in_thread(lambda: send(path, form))
            eventually(lambda: watcher.execute("SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'").rowcount)
        return answer.result()

    return post


@pytest.fixture
def kept(other):
    other.ask("Una consulta")
    return other.conversation.client


@pytest.fixture
def merge(order, kept, agent):
    return lambda: merging.by_staff(Client.objects.get(pk=order.conversation.client_id), into=kept, user=agent)


def test_a_second_click_on_merge(post_during, merge, order, kept):
    answer = post_during(merge, f"merge/{kept.pk}/", other=order.conversation.client_id)
    assert (answer.status_code, "already one" in answer.text, Client.objects.count()) == (200, True, 1)


def test_a_second_click_on_erase(post_during, kept):
    answer = post_during(lambda: privacy.erase(kept), f"conversations/client/{kept.pk}/delete/", post="yes")
    assert (answer.status_code, "Perhaps it was deleted" in answer.text) == (200, True)


def test_erasing_during_a_merge_does_not_claim_to_have_erased(post_during, merge, order):
    answer = post_during(merge, f"conversations/client/{order.conversation.client_id}/delete/", post="yes")
    assert (answer.status_code, "deleted successfully" in answer.text, Order.objects.count()) == (200, False, 1)


def test_cancelling_follows_the_order_through_a_merge(post_during, merge, order):
    form = {"action": "mark_cancelled", "_selected_action": order.pk, "confirmed": "1"}
    answer = post_during(merge, "commerce/order/", **form)
    assert (answer.status_code, Order.objects.get().status) == (200, "cancelled")


def test_a_payment_during_a_merge_is_refused_with_the_reason(post_during, merge, order):
    form = {"amount": "100", "key": "0" * 32}
    answer = post_during(merge, f"sales/pay/order/{order.pk}/", **form)
    assert (answer.status_code, "just merged or erased" in answer.text) == (409, True)
    assert Account.objects.get().balance == order.total


def test_a_lock_that_is_never_freed_ends_in_a_page_that_says_so(owner, order):
    with transaction.atomic():
        transactions.allow_long_work()
        Conversation.lock(order.conversation_id)
        answer = in_thread(lambda: owner.post(f"/admin/sales/pay/order/{order.pk}/", {"amount": "1", "key": "0" * 32}))
        assert (answer.result().status_code, "database is busy" in answer.result().text) == (503, True)
