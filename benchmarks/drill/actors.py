"""The customers and the model. Each message is a token, such as `reclamo_7_1`, that its answer must repeat."""

import collections
import contextlib
import functools
import itertools
import random
import re
import time
from dataclasses import dataclass, field

from tests.fakes import twilio as fake
from tests.fakes.claude import both, calls, fails, says
from tests.fakes.http import DropLine
from tests.live import Server, eventually

SCRIPT = ["duda", "reclamo", "duda", "duda", "compra", "tap", "duda", "reclamo", "duda", "duda"]
TOKEN = re.compile(r"(?:duda|reclamo|compra)_\d+_\d+")
QUOTED, CONFIRMED, HANDED_OFF = "*Cotización", "está confirmado", "seguimiento"
PATIENCE = 400  # seconds. A send that was cut off is not repeated for three minutes.
MOST_FAULTS_A_QUESTION = 2  # a third in a row rightly ends in a handoff, and the drill excuses none
_numbers = itertools.count()


def answered_in(texts):
    """The tokens that these texts answer, in order and with any repeats."""
    return TOKEN.findall(" ".join(text for text in texts if text.startswith("Visto")))


@dataclass
class Stage:
    seed: int
    first: Server
    second: Server  # it has only workers
    provider: object  # its stand-in
    meta: object = None  # MetasWays, if that is the provider
    model: "Model" = None
    receiver: object = None  # of webhooks
    recipients: list = field(default_factory=list)  # of the campaign, by address
    faults: collections.Counter = field(default_factory=collections.Counter)

    @property
    def is_posting(self):
        return bool(self.meta and self.meta.posting)

    def left_to_staff(self, address):
        return self.meta.left_to_staff.get(address, []) if self.meta else []


class Model:
    def __init__(self, stage):
        self.stage, self.dice = stage, random.Random(stage.seed)
        self.misbehaves = self.rewords = False
        self.on_request = None
        self.faults_met = collections.Counter()

    def __call__(self, request):
        if self.on_request:
            self.on_request(request)
        time.sleep(self.dice.uniform(0.1, 0.6))
        asked = next(m for m in reversed(request.messages) if m["role"] == "user" and m["content"][0]["type"] == "text")
        # Not in a remark, which may quote an earlier answer of ours.
        said = [line for block in asked["content"] for line in block["text"].splitlines() if not line.startswith("[")]
        tokens = TOKEN.findall(" ".join(said))
        question = tuple(tokens[:1])
        if self.misbehaves and self.dice.random() < 0.04 and self.faults_met[question] < MOST_FAULTS_A_QUESTION:
            self.faults_met[question] += 1
            self.stage.faults["model errors and dropped lines"] += 1
            if self.dice.random() < 0.5:
                raise DropLine
            return fails(529)
        details = {"description": "Con otras palabras."} if self.rewords else {}
        complaints = [token for token in tokens if token.startswith("reclamo") and not self._was_filed(token, request)]
        work = [calls("create_ticket", subject=token, **details) for token in complaints]
        if any(token.startswith("compra") for token in tokens):
            work.append(calls("quote_order", items=[{"sku": "BEB-310", "quantity": 4}], delivery="pickup"))
        answer = says(f"Visto: {' '.join(tokens)}")
        is_done = request.results and all("error_type" not in result for result in request.results)
        return both(answer, *work) if work and not is_done else answer

    def _was_filed(self, token, request):
        """A question whose answer Meta did not confirm is asked again, and the prompt then lists its ticket."""
        if not (self.stage.meta and token in request.dynamic):
            return False
        self.stage.meta.look_if_possible()
        return token in TOKEN.findall(str(self.stage.meta.left_to_staff))

    def check(self, check):
        """Only the checker's own model fails, so the agent's must step in."""
        if self.misbehaves and "haiku" in check.model and self.dice.random() < 0.04:
            self.stage.faults["failures of the checker"] += 1
            return self.dice.choice([fails(529), says("not JSON")])
        return {}


class Customer:
    def __init__(self, stage, address=None):
        self.stage, self.number = stage, next(_numbers)
        self.confirmed = set()  # the ids of the buttons that they have tapped
        self.address = address or f"whatsapp:+54911{70000000 + self.number}"
        self.dice = random.Random(f"{stage.seed}:{self.number}")
        self.said, self.missed_webhooks = [], 0

    @property
    def texts(self):
        return [record.text for record in self.stage.provider.to(self.address)]

    def chat(self, longest_pause):
        for kind in SCRIPT:
            time.sleep(self.dice.uniform(0, longest_pause))
            if self.stage.left_to_staff(self.address):
                break
            if kind == "tap":
                self.confirm()
                self.wait_for(CONFIRMED)
            # A missed message is recovered later, so writing on would put them out of order ourselves.
            elif not self.say(kind) or kind == "compra":
                self.wait_for(QUOTED if kind == "compra" else self.said[-1])
        self.wait_for(self.said[-1])

    def say(self, kind, *, is_posted=True):
        self.said.append(f"{kind}_{self.number}_{len(self.said)}")
        return self.write(self.said[-1], is_posted=is_posted)

    def confirm(self, offer=None):
        if offer := offer or next((record for record in self.stage.provider.to(self.address) if record.options), None):
            self.confirmed.add(offer.options[0][0])
            self.write("Confirmar", tapping=offer)

    def wait_for(self, part):
        """It also ends with a handoff, or with their patience. The verdict counts both."""

        def has_ended():
            is_answered = any(part in text or HANDED_OFF in text for text in self.texts)
            return is_answered or self.stage.left_to_staff(self.address)

        with contextlib.suppress(AssertionError):
            eventually(has_ended, PATIENCE, pause=1)

    def write(self, text, *, is_posted=True, **fields):
        """It is posted once or twice. If we were down, Twilio only lists it, and Meta posts it until we take it."""
        record = fake.Record(fake.SENDER, text, sender=self.address)
        self.stage.provider.records.append(record)
        repeats = is_posted + (is_posted and self.dice.random() < 0.15)
        post = functools.partial(self.stage.first.deliver, self.address, text, message_id=record.sid, **fields)
        taken = sum(post() for _ in range(repeats))
        if self.stage.meta:
            self.stage.meta.post_until_taken(record.sid, (lambda: True) if taken else post)
        self.stage.faults.update({"repeated webhooks": max(0, repeats - 1), "webhooks missed while down": not taken})
        return taken
