"""Faults at the moments that chance would seldom hit. Each scene has a customer of its own, and returns them."""

import contextlib
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.drill.actors import CONFIRMED, QUOTED, Customer
from benchmarks.rig import connect
from tests.live import eventually, frozen_in_a_commit, is_alive

SET_AHEAD = """UPDATE conversations_message SET created_at = created_at + '3h', attempted_at = attempted_at + '3h'
               WHERE address = %s"""


@contextlib.contextmanager
def frozen_at(stage, owner, hook):
    """The first cluster takes the work and is frozen when it reaches that hook. The second carries on without it."""
    first, second = (eventually(server.workers, 90) for server in (stage.first, stage.second))

    def swap(*_request):
        setattr(owner, hook, None)
        stage.first.signal(first, signal.SIGSTOP)
        stage.second.signal(second, signal.SIGCONT)
        stage.faults["aimed freezes"] += 1

    stage.second.signal(second, signal.SIGSTOP)
    setattr(owner, hook, swap)
    try:
        yield
    finally:
        stage.first.signal(first + second, signal.SIGCONT)


def frozen_between_claim_and_send(stage):
    """The first summary needs a template for its buttons, which is made between the two."""
    customer = Customer(stage)
    with frozen_at(stage, stage.provider, "on_content"):
        customer.say("compra")
        customer.wait_for(QUOTED)
    customer.confirm()
    customer.wait_for(CONFIRMED)
    return customer


def frozen_while_the_model_thinks(stage):
    customer = Customer(stage)
    with frozen_at(stage, stage.model, "on_request"):
        customer.say("duda")
        customer.wait_for(customer.said[-1])
    return customer


def postgres_killed_during_a_confirm(stage):
    customer = Customer(stage)
    customer.say("compra")
    customer.wait_for(QUOTED)
    with contextlib.closing(connect(stage.first)) as holder, contextlib.closing(connect(stage.first)) as watcher:
        holder.execute("BEGIN; SELECT FROM commerce_product FOR NO KEY UPDATE")
        customer.confirm()
        eventually(lambda: watcher.execute("SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'").rowcount)
        stage.first.kill([stage.first.postgres_pid()])
    stage.faults["Postgres kills"] += 1
    customer.wait_for(CONFIRMED)
    return customer


def frozen_inside_a_commit(stage):
    """It is never thawed. The customer writes on, and so does another, and every webhook must be taken."""
    customer, bystander = Customer(stage), Customer(stage)
    for server in (stage.first, stage.second):
        eventually(server.workers, 90)
    with frozen_in_a_commit(
        [stage.first, stage.second], lambda: connect(stage.first), lambda: customer.say("duda")
    ) as pid:
        stage.faults["freezes inside a transaction"] += 1
        with ThreadPoolExecutor(6) as pool:
            taken = []
            for who in [*[customer] * 5, bystander]:
                taken.append(pool.submit(who.say, "duda"))
                time.sleep(0.1)
        customer.missed_webhooks = sum(not one.result() for one in taken)
        eventually(lambda: not is_alive(pid), 60)
    customer.wait_for(customer.said[-1])
    return customer


def clock_set_back(stage):
    """A summary, and then every chore, has the times of a clock that was three hours fast. A webhook is missed."""
    customer = Customer(stage)
    customer.say("compra")
    customer.wait_for(QUOTED)
    with connect(stage.first) as database:
        eventually(lambda: not database.execute("SELECT FROM conversations_message WHERE status = 'sending'").rowcount)
        database.execute(SET_AHEAD, [customer.address])
    stage.faults["clocks set back"] += 1
    customer.confirm()
    customer.wait_for(CONFIRMED)
    customer.say("duda", is_posted=False)
    with connect(stage.first) as database:
        database.execute("UPDATE conversations_marker SET at = at + '3h' WHERE name ~ '^(chore|backfill:reached)'")
    customer.wait_for(customer.said[-1])
    return customer


def killed_after_a_write(stage):
    """The model then words the ticket differently."""

    def kill_once_the_ticket_is_made(request):
        if request.results:
            stage.model.on_request = None
            stage.model.rewords = True
            for server in (stage.first, stage.second):
                server.kill(server.pids("worker"))
            stage.faults["aimed kills"] += 1

    customer = Customer(stage)
    stage.model.on_request = kill_once_the_ticket_is_made
    customer.say("reclamo")
    customer.wait_for(customer.said[-1])
    stage.model.rewords = False
    return customer


def scenes(stage):
    """Meta needs no template for buttons, so it has no call at which to freeze between a claim and its send."""
    return [
        *([] if stage.meta else [frozen_between_claim_and_send]),
        frozen_while_the_model_thinks,
        postgres_killed_during_a_confirm,
        killed_after_a_write,
        frozen_inside_a_commit,
        clock_set_back,
    ]
