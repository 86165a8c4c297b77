"""How much a campaign slows live replies. Customers write at a steady rate, before it and while it is being sent."""

import argparse
import collections
import itertools
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.outreach_setup import start_campaign
from benchmarks.rig import percentile
from tests.fakes.claude import Claude, says
from tests.fakes.twilio import Twilio
from tests.live import Server, eventually

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--recipients", type=int, default=10_000)
parser.add_argument("--customers", type=int, default=120, help="in each of the two measurements")
parser.add_argument("--per-second", type=float, default=2)
parser.add_argument("--model-seconds", type=float, default=2)
parser.add_argument("--to-the-end", action="store_true", help="then wait until everybody has it")
options = parser.parse_args()
MOST_SLOWER = 0.10
numbers = itertools.count()


def answer(request):
    time.sleep(options.model_seconds)
    return says(f"Anotado, {re.search('cliente[0-9]+', request.chat)[0]}.")


def waits(server, twilio, customers):
    """The median and the p95 of the seconds from a message to its reply."""
    began = time.monotonic()

    def write(position):
        number = next(numbers)
        address = f"whatsapp:+54911{60000000 + number}"
        time.sleep(max(0, began + position / options.per_second - time.monotonic()))
        sent = time.monotonic()
        server.deliver(address, f"¿Hacen envíos a Lanús? Soy cliente{number}")
        return eventually(lambda: twilio.to(address), 120, pause=1)[0].at - sent

    with ThreadPoolExecutor(32) as pool:
        took = list(pool.map(write, range(customers)))
    return statistics.median(took), percentile(took, 0.95)


def report_as_twilio_would(server, record):
    for status in ("sent", "delivered"):
        server.provider.report(server, record, status)


def main():
    claude, twilio = Claude(), Twilio()
    claude.will(answer)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data"), claude, twilio, "--demo", TURN_LEASE_SECONDS="30") as server,
        ThreadPoolExecutor(8) as callbacks,
    ):
        twilio.page_size = 1000
        twilio.on_send = lambda record: callbacks.submit(report_as_twilio_would, server, record)
        waits(server, twilio, 10)  # so that both workers have loaded what a turn needs
        before = waits(server, twilio, options.customers)

        recipients = set(start_campaign(server, twilio, options.recipients))

        def received():
            return collections.Counter(record.to for record in twilio.records if record.to in recipients)

        eventually(received, 120, pause=1)
        began, already = time.monotonic(), received().total()
        during = waits(server, twilio, options.customers)
        rate = (received().total() - already) / (time.monotonic() - began)
        if options.to_the_end:
            eventually(lambda: len(received()) == len(recipients), options.recipients, pause=10)
        twilio.on_send = None
        doubled = received().total() - len(received())

    slower = [now / then - 1 for then, now in zip(before, during, strict=True)]
    for name, then, now, change in zip(("median", "p95"), before, during, slower, strict=True):
        print(f"{name} wait: {then:.2f} s before, {now:.2f} s during, {change:+.1%}")
    print(f"campaign: {rate:.1f} a second; {len(received())} of {len(recipients)} reached, {doubled} doubled")
    return doubled or max(slower) > MOST_SLOWER


sys.exit(bool(main()))
