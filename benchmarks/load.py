"""Customers write to a real `serve` whose model takes a fixed time. Each must get its own answer, once."""

import argparse
import contextlib
import re
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.rig import PROVIDERS, add_comparison, checkouts, connect, cpu_seconds, percentile, spread
from config.runtime.processes import descendants
from tests.fakes.claude import Claude, says
from tests.live import Server, eventually

WRONG = "lost, doubled or wrong"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--customers", type=int, default=200)
parser.add_argument("--per-second", type=float, default=float("inf"), help="default: all at once")
parser.add_argument("--model-seconds", type=float, default=2)
parser.add_argument("--checker-seconds", type=float, default=0.5)
parser.add_argument("--provider", choices=PROVIDERS, default="twilio")
parser.add_argument("--idle", action="store_true", help="first measure the CPU that it uses with nothing to do")
add_comparison(parser)
options = parser.parse_args()


def megabytes(pids):
    total = 0
    for pid in pids:
        with contextlib.suppress(OSError):
            total += int(re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)[1])
    return total // 1024


def answer(request):
    time.sleep(options.model_seconds)
    return says(f"Anotado, {re.search('cliente[0-9]+', request.chat)[0]}.")


def check(_request):
    time.sleep(options.checker_seconds)
    return {}


def measure(server, claude, provider):
    addresses = [f"whatsapp:+54911{60000000 + number}" for number in range(options.customers)]
    connections, memory, finished, began = [], [], threading.Event(), time.monotonic()

    def write(number):
        time.sleep(max(0, began + number / options.per_second - time.monotonic()))
        sent = time.monotonic()
        server.deliver(addresses[number], f"¿Hacen envíos a Lanús? Soy cliente{number}")
        return sent, time.monotonic() - sent

    def watch():
        with connect(server) as database:
            while not finished.wait(0.25):
                others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
                connections.append(database.execute(others).fetchone()[0])
                if len(connections) % 40 == 0:  # rarely, because reading it stalls the process
                    memory.append(megabytes(server.pids()))

    with ThreadPoolExecutor(17) as pool:
        pool.submit(watch)
        sent = list(pool.map(write, range(options.customers)))
        with contextlib.suppress(AssertionError):
            eventually(lambda: len(provider.records) >= options.customers, 120)
        finished.set()
    memory.append(megabytes(server.pids()))
    time.sleep(3)
    replies = [provider.to(address) for address in addresses]
    wrong = sum([r.text for r in got] != [f"Anotado, cliente{number}."] for number, got in enumerate(replies))
    in_the_models = options.model_seconds + (options.checker_seconds if claude.checks else 0)
    waits = [got[0].at - at - in_the_models for got, (at, _) in zip(replies, sent, strict=True) if got]
    tenth = max(1, len(waits) // 10)
    return {
        WRONG: wrong,
        "wait beyond the models' time, median (ms)": statistics.median(waits) * 1000,
        "wait beyond the models' time, p95 (ms)": percentile(waits, 0.95) * 1000,
        "that wait for the first tenth, median (ms)": statistics.median(waits[:tenth]) * 1000,
        "that wait for the last tenth, median (ms)": statistics.median(waits[-tenth:]) * 1000,
        "webhook, p95 (ms)": percentile([took for _, took in sent], 0.95) * 1000,
        "PSS, first reading (MB)": memory[0],
        "PSS, highest (MB)": max(memory),
        "most database connections": max(connections),
    }


def print_idle_cpu(server):
    everything = [*server.pids(), server.postgres_pid(), *descendants(server.postgres_pid())]
    before = cpu_seconds(everything)
    time.sleep(20)
    print(f"idle, with Postgres: {(cpu_seconds(everything) - before) / 20:.1%} of a core")


def one_run(checkout):
    claude, provider = Claude(), PROVIDERS[options.provider]()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data"), claude, provider, "--demo", checkout=checkout, TURN_LEASE_SECONDS="30") as server,
        ThreadPoolExecutor(8) as callbacks,
    ):
        time.sleep(5)
        if options.idle:
            print_idle_cpu(server)
        for number in range(3):  # so that the workers load the search vocabulary
            server.deliver(f"whatsapp:+549115000000{number}", "¿Hacen envíos?")
            eventually(lambda: provider.records and provider.records.pop())
        claude.will(answer)
        claude.checker = check
        provider.page_size = 1000
        provider.on_send = lambda record: callbacks.submit(provider.report, server, record, "delivered")
        return measure(server, claude, provider)


rounds = [{name: one_run(checkout) for name, checkout in checkouts(options).items()} for _ in range(options.rounds)]
for name, figures in rounds[0].items():
    print(f"{name}, {options.customers} customers")
    for figure in figures:
        print(f"  {figure}: {spread([one[name][figure] for one in rounds], '.0f')}")
sys.exit(any(one["this checkout"][WRONG] for one in rounds))
