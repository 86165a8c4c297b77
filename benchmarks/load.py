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

from benchmarks.rig import PROVIDERS, connect, cpu_seconds, percentile
from config.runtime.processes import descendants
from tests.fakes.claude import Claude, says
from tests.live import Server, eventually

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--customers", type=int, default=200)
parser.add_argument("--per-second", type=float, default=float("inf"), help="default: all at once")
parser.add_argument("--model-seconds", type=float, default=2)
parser.add_argument("--provider", choices=PROVIDERS, default="twilio")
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


def measure(server, provider):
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
    time.sleep(3)
    replies = [provider.to(address) for address in addresses]
    wrong = sum([r.text for r in got] != [f"Anotado, cliente{number}."] for number, got in enumerate(replies))
    waits = [(got[0].at - at) / options.model_seconds for got, (at, _) in zip(replies, sent, strict=True) if got]
    tenth = max(1, len(waits) // 10)
    print(f"{options.customers} customers, {wrong} lost, doubled or wrong")
    print(f"wait: median {statistics.median(waits):.2f}x, p95 {percentile(waits, 0.95):.2f}x the model's time")
    first, last = statistics.median(waits[:tenth]), statistics.median(waits[-tenth:])
    print(f"median wait of the first and last tenth: {first:.2f}x, {last:.2f}x")
    print(f"webhook p95: {percentile([took for _, took in sent], 0.95) * 1000:.0f} ms")
    print("PSS in MB, every 10 s and at the end:", *memory, megabytes(server.pids()))
    print(f"most database connections: {max(connections)}")
    return wrong


def main():
    claude, provider = Claude(), PROVIDERS[options.provider]()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data"), claude, provider, "--demo", TURN_LEASE_SECONDS="30") as server,
        ThreadPoolExecutor(8) as callbacks,
    ):
        time.sleep(5)
        everything = [*server.pids(), server.postgres_pid(), *descendants(server.postgres_pid())]
        before = cpu_seconds(everything)
        time.sleep(20)
        print(f"idle, with Postgres: {(cpu_seconds(everything) - before) / 20:.1%} of a core")
        for number in range(3):  # so that the workers load the search vocabulary
            server.deliver(f"whatsapp:+549115000000{number}", "¿Hacen envíos?")
            eventually(lambda: provider.records and provider.records.pop())
        claude.will(answer)
        provider.page_size = 1000
        provider.on_send = lambda record: callbacks.submit(provider.report, server, record, "delivered")
        return measure(server, provider)


sys.exit(bool(main()))
