"""A Confirm tap while the database is away or busy."""

import contextlib
import threading
import time
from datetime import timedelta

import psycopg
import pytest
from django.db import connection

from commerce.importing import running
from commerce.importing.price_lists import product_writing
from commerce.models import Order, Price, Product
from commerce.orders import lifecycle
from conversations.turns import turn
from conversations.workers.claims import Backoff
from skills_app import breakers, execution
from skills_app.models import Breaker
from skills_app.waiting import in_thread
from tests.live import eventually

pytestmark = pytest.mark.usefixtures("shop")
WAITING_FOR_A_LOCK = "FROM pg_stat_activity WHERE wait_event_type = 'Lock'"


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(turn, "AFTER_A_PASSING_FAULT", Backoff(timedelta(seconds=0.01), timedelta(seconds=0.05)))


@contextlib.contextmanager
def products_locked():
    """Gives a connection to watch with."""
    parameters = connection.get_connection_params()
    with psycopg.connect(**parameters) as holder, psycopg.connect(**parameters, autocommit=True) as watcher:
        holder.execute("SELECT FROM commerce_product FOR NO KEY UPDATE")
        yield watcher


def assert_ordered_once(customer, heard):
    assert "está confirmado" in heard
    assert (Order.objects.count(), Product.objects.get().stock, customer.conversation.state) == (1, 17, "bot")


def test_a_connection_that_is_lost_six_times(quote, customer):
    offer = quote()
    with products_locked() as watcher:
        tap = in_thread(lambda: customer.tap(offer))
        for _ in range(6):
            eventually(lambda: watcher.execute(f"SELECT pg_terminate_backend(pid, 1000) {WAITING_FOR_A_LOCK}").rowcount)
        assert not Breaker.objects.exists()
    assert_ordered_once(customer, tap.result())


def test_a_lock_that_is_held_through_six_waits(quote, customer, monkeypatch):
    monkeypatch.setattr(execution, "SHARE_FOR_A_LOCK", 0.02)
    offer = quote()
    waits = set()
    with products_locked() as watcher:
        tap = in_thread(lambda: customer.tap(offer))
        eventually(lambda: waits.update(watcher.execute(f"SELECT xact_start {WAITING_FOR_A_LOCK}")) or len(waits) > 6)
        assert not Breaker.objects.exists()
    assert_ordered_once(customer, tap.result())


def test_one_timeout(quote, customer, monkeypatch):
    offer = quote()
    create = lifecycle.create

    def too_slow_once(*arguments):
        monkeypatch.setattr(lifecycle, "create", create)
        connection.cursor().execute("SET LOCAL statement_timeout = 1")
        connection.cursor().execute("SELECT pg_sleep(1)")

    monkeypatch.setattr(lifecycle, "create", too_slow_once)
    assert_ordered_once(customer, customer.tap(offer))


def test_waits_that_use_up_the_tools_whole_time_twice(quote, customer, monkeypatch):
    """As when a crowd orders one product, and no single wait is long."""
    offer = quote()
    ends_within, tries = execution._ends_within, []

    def short_at_first(call, seconds):
        tries.append(call)
        return ends_within(call, 1 if len(tries) <= 2 else seconds)

    monkeypatch.setattr(execution, "_ends_within", short_at_first)
    with products_locked():
        tap = in_thread(lambda: customer.tap(offer))
        eventually(lambda: len(tries) > 2)
        assert not Breaker.objects.exists()
    assert_ordered_once(customer, tap.result())


def import_list(progress=running.no_progress):
    data = b"sku;nombre;precio;stock;precio desde 10\nY-1;Yerba;2000;50;1800\nN-1;Nuevo;10;1;9\n"
    return running.run("products", data, apply=True, decimal=None, progress=progress)


def test_an_order_goes_through_during_an_import_and_its_stock_stays_taken(quote, customer, monkeypatch):
    monkeypatch.setattr(product_writing, "BATCH", 1)
    offer = quote()
    written, may_end = threading.Semaphore(0), threading.Event()
    write_tiers = product_writing._write_tiers

    def pause_after_the_known_product(batch, categories):
        write_tiers(batch, categories)
        if batch[0][0].sku == "Y-1":
            written.release()
            may_end.wait(600)

    monkeypatch.setattr(product_writing, "_write_tiers", pause_after_the_known_product)
    importing = in_thread(import_list)
    eventually(lambda: written.acquire(blocking=False))
    try:
        assert_ordered_once(customer, customer.tap(offer))
    finally:
        may_end.set()
    assert importing.result().errors == []
    assert list(Product.objects.order_by("sku").values_list("price", "stock")) == [(10, 1), (2000, 47)]


def test_an_import_that_fails_at_its_last_step_changes_nothing(yerba, monkeypatch):
    monkeypatch.setattr(product_writing, "STOCK", "-1")
    with pytest.raises(Exception, match="stock_is_never_negative"):
        import_list()
    assert (Product.objects.get().name, Price.objects.get().amount) == (yerba.name, 1100)


def test_the_same_list_imported_twice_at_once_gives_its_own_stock(yerba):
    Product.objects.update(stock=80)
    both = [in_thread(lambda: import_list(progress=lambda _: time.sleep(0.1))) for _ in range(2)]
    assert sorted(future.result().unchanged for future in both) == [0, 2]
    assert Product.objects.get(sku="Y-1").stock == 50


def test_an_open_breaker_does_not_refuse_a_confirm(quote, customer):
    offer = quote()
    breakers.failed("create_order", threshold=1)
    assert_ordered_once(customer, customer.tap(offer))
