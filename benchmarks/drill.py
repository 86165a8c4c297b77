"""Customers chat, open tickets and order, while two clusters are killed at random and both providers misbehave.

The seed fixes what customers say and which faults are drawn. Where each fault lands depends on timing.
"""

import argparse
import collections
import contextlib
import random
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.rig import connect
from tests.fakes import twilio as fake
from tests.fakes.claude import Claude, both, calls, fails, says
from tests.fakes.http import DropLine
from tests.live import Server, eventually

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--customers", type=int, default=100)
parser.add_argument("--kills", type=int, default=24)
options = parser.parse_args()

SCRIPT = ["duda", "reclamo", "duda", "duda", "compra", "tap", "duda", "reclamo", "duda", "duda"]
TOKEN = re.compile(r"(?:duda|reclamo|compra)_\d+_\d+")
SECONDS_A_KILL = 5
PATIENCE = 300
faults = collections.Counter()
model_dice = random.Random(options.seed)


def model(request):
    time.sleep(model_dice.uniform(0.1, 0.6))
    if (roll := model_dice.random()) < 0.04:
        faults["model errors and dropped lines"] += 1
        if roll < 0.02:
            raise DropLine
        return fails(529)
    asked = next(m for m in reversed(request.messages) if m["role"] == "user" and m["content"][0]["type"] == "text")
    tokens = TOKEN.findall(str(asked))
    work = [calls("create_ticket", subject=token) for token in tokens if token.startswith("reclamo")]
    work += [
        calls("quote_order", items=[{"sku": "BEB-310", "quantity": 4}], delivery="pickup")
        for token in tokens
        if token.startswith("compra")
    ]
    if work and not (request.results and all("error_type" not in result for result in request.results)):
        return both(*work)
    return says(f"Visto: {' '.join(tokens)}")


class Customer:
    def __init__(self, number, server, twilio):
        self.number, self.server, self.twilio = number, server, twilio
        self.address, self.dice, self.said = (
            f"whatsapp:+54911{70000000 + number}",
            random.Random(f"{options.seed}:{number}"),
            [],
        )

    def texts(self):
        return [record.text for record in self.twilio.to(self.address)]

    def wait_for(self, text, since):
        """Also ends when their chat was handed to a person instead."""
        with contextlib.suppress(AssertionError):
            eventually(lambda: time.sleep(0.3) or any(text in t or "#1" in t for t in self.texts()[since:]), PATIENCE)

    def write(self, text, **fields):
        """As Twilio does: listed at once, posted once or twice, and never again if we were down."""
        record = fake.Record(fake.SENDER, text, sender=self.address)
        self.twilio.records.append(record)
        repeats = 1 + (self.dice.random() < 0.15)
        taken = sum(self.server.deliver(self.address, text, MessageSid=record.sid, **fields) for _ in range(repeats))
        faults.update({"repeated webhooks": repeats - 1, "webhooks missed while down": not taken})
        return taken

    def chat(self):
        for step, kind in enumerate(SCRIPT):
            time.sleep(self.dice.uniform(0, 1.6) * options.kills * SECONDS_A_KILL / len(SCRIPT))
            since = len(self.texts())
            if kind != "tap":
                self.said.append(token := f"{kind}_{self.number}_{step}")
                # A missed message is recovered later, so writing on would put them out of order ourselves.
                if not self.write(token) or kind == "compra" or step == len(SCRIPT) - 1:
                    self.wait_for("Cotización" if kind == "compra" else token, since)
            elif offer := next((record for record in self.twilio.to(self.address) if record.options), None):
                self.write("Confirmar", ButtonPayload=offer.options[0][0], OriginalRepliedMessageSid=offer.sid)
                self.wait_for("confirmado", since)


def wreck(servers):
    dice = random.Random(options.seed)
    for kill in range(options.kills):
        time.sleep(dice.uniform(0.5, 1.5) * SECONDS_A_KILL)
        if kill == options.kills // 2:
            servers[0].kill([servers[0].postgres_pid()])
            faults["Postgres kills"] += 1
            time.sleep(SECONDS_A_KILL)
        server, target = dice.choice(servers), dice.choice(["process"] * 4 + ["cluster", "everything"])
        workers = eventually(lambda server=server: server.pids("qcluster"), 90)
        if target == "everything":
            server.kill()
        elif target == "cluster":
            server.kill(workers)
        else:
            server.kill([dice.choice(workers)])
        faults[f"kills of {target}"] += 1
        if target == "everything":
            server.start()


def verdict(customers, database):
    def column(sql):
        return [row[0] for row in database.execute(sql)]

    handed = set(
        column("""SELECT message.text FROM conversations_message AS message
                  JOIN conversations_turn AS turn ON turn.id = turn_id
                  WHERE direction = 'in' AND (route = 'crashed' OR failure <> '') AND outcome = 'answered'""")
    )
    chats = "SELECT address FROM conversations_conversation AS chat WHERE NOT sandbox AND "
    with_order = column(chats + "EXISTS (SELECT FROM commerce_order WHERE conversation_id = chat.id)")
    with_staff = column(chats + "state <> 'bot'")
    found = collections.Counter(dict.fromkeys(["lost", "doubled", "out of order"], 0))
    for customer in customers:
        texts = customer.texts()
        answered = TOKEN.findall(" ".join(text for text in texts if text.startswith("Visto")))
        found["lost"] += len(set(customer.said) - set(answered) - handed)
        ordered = customer.address in with_order
        found["lost"] += ordered != ("confirmado" in str(texts)) or not (ordered or customer.address in with_staff)
        found["doubled"] += len(answered) - len(set(answered)) + max(0, sum("confirmado" in text for text in texts) - 1)
        found["out of order"] += answered != sorted(answered, key=customer.said.index)
    subjects = column("SELECT subject FROM conversations_ticket WHERE subject LIKE 'reclamo%' AND kind <> 'handoff'")
    buyers = column("SELECT conversation_id FROM commerce_order")
    found["repeated tickets"], found["repeated orders"] = (
        len(subjects) - len(set(subjects)),
        len(buyers) - len(set(buyers)),
    )
    (stored,) = column("SELECT count(*) FROM conversations_message WHERE direction = 'in' AND sid IS NOT NULL")
    print(f"{stored} messages from {len(customers)} customers; {len(subjects)} tickets, {len(buyers)} orders")
    print(f"chats that went to a person: {len(with_staff)}")
    print("faults:", ", ".join(f"{count} {name}" for name, count in sorted(faults.items())))
    print("result:", ", ".join(f"{count} {name}" for name, count in found.items()))
    return sum(found.values()) or not (subjects and buyers)


def main():
    claude, twilio, dice = Claude(), fake.Twilio(), random.Random(options.seed)
    claude.will(model)
    kinds = [fake.error(20429, 429), fake.ACCEPT_AND_DROP, fake.ACCEPT_AND_500, fake.DROP]
    planned = [dice.choice(kinds) if dice.random() < 0.06 else None for _ in range(options.customers * 30)]
    twilio.faults, twilio.page_size = list(planned), 1000
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data"), claude, twilio, "--demo") as first,
        Server(Path(folder, "data"), claude, twilio, "--only", "worker", PUBLIC_BASE_URL=first.url) as second,
        ThreadPoolExecutor(options.customers) as pool,
    ):
        customers = [Customer(number, first, twilio) for number in range(options.customers)]
        chats = [pool.submit(customer.chat) for customer in customers]
        wreck([first, second])
        for chat in chats:
            chat.result()
        time.sleep(12)  # long enough for an unsure send to be checked, and wrongly repeated
        faults["Twilio errors and dropped lines"] = sum(map(bool, planned[: len(planned) - len(twilio.faults)]))
        with connect(first) as database:
            return verdict(customers, database) or claude.refused or twilio.refused


sys.exit(bool(main()))
