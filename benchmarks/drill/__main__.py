"""Customers chat, open tickets and order, while two clusters are killed and frozen and WhatsApp and Claude misbehave.

Meanwhile a campaign is sent, and each order and ticket is announced to a receiver that fails at times.

A few faults are first aimed at the worst moments. Then the rest fall at random: the seed fixes what customers say and
which faults are drawn, and where each lands depends on timing. Last, a backup is restored under traffic.
"""

import argparse
import contextlib
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.drill import aimed, at_random, restoring, verdict, writing_first
from benchmarks.drill.actors import PATIENCE, SCRIPT, Customer, Model, Stage
from benchmarks.drill.meta import MetasWays
from benchmarks.outreach_setup import add_webhook, start_campaign
from benchmarks.rig import PROVIDERS, connect
from tests.fakes.claude import Claude
from tests.live import Server, eventually

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--provider", choices=PROVIDERS, default="twilio")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--customers", type=int, default=100, help=f"each sends {len(SCRIPT)} messages")
parser.add_argument("--kills", type=int, default=24, help="random kills and freezes")
parser.add_argument("--restore", action=argparse.BooleanOptionalAction, default=True, help="end with a restore")
UNFINISHED = f"""SELECT FROM conversations_message WHERE pending OR status IN ('queued', 'sending', 'unknown')
                 UNION ALL {writing_first.UNFINISHED}"""


def play(stage, options):
    customers = [scene(stage) for scene in aimed.scenes(stage)]
    if not options.customers:
        return customers
    stage.model.misbehaves = True
    recipients = options.customers * writing_first.RECIPIENTS_A_CUSTOMER
    stage.recipients = start_campaign(stage.first, stage.provider, recipients)
    writing_first.meet_whatsapps_limit(stage)
    at_random.spoil_sends(stage, most=options.customers * 40)
    crowd = [Customer(stage) for _ in range(options.customers)]
    longest_pause = 1.6 * options.kills * at_random.SECONDS_A_FAULT / len(SCRIPT)
    with ThreadPoolExecutor(len(crowd)) as pool:
        chats = [pool.submit(customer.chat, longest_pause) for customer in crowd]
        at_random.wreck(stage, options.kills)
        for chat in chats:
            chat.result()
    return customers + crowd


def main(options):
    claude, provider = Claude(), PROVIDERS[options.provider]()
    provider.page_size = 1000
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data"), claude, provider, "--demo") as first,
        Server(Path(folder, "data"), claude, provider, "--only", "worker", PUBLIC_BASE_URL=first.url) as second,
    ):
        stage = Stage(options.seed, first, second, provider)
        stage.model = Model(stage)
        if options.provider == "meta":
            stage.meta = MetasWays(stage)
        claude.will(stage.model)
        claude.checker = stage.model.check
        stage.receiver = writing_first.Receiver(stage)
        stage.receiver.secret = add_webhook(first, stage.receiver.url)
        with connect(first) as database:
            database.execute("UPDATE commerce_product SET stock = 1000000")
        customers = play(stage, options)
        with connect(first) as database:
            with contextlib.suppress(AssertionError):
                eventually(lambda: not (stage.is_posting or database.execute(UNFINISHED).rowcount), PATIENCE, pause=0.5)
            time.sleep(3)  # for a worker that has just been thawed to send what it should not
            found = verdict.report(stage, customers, database)
        if options.restore:
            found += restoring.play(stage)
        return verdict.conclude(stage, found) or claude.refused or provider.refused


sys.exit(bool(main(parser.parse_args())))
