"""Somebody who writes on WhatsApp, and the workers that answer them."""

import itertools
import json
import sys
from datetime import timedelta
from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlencode, urlsplit

import time_machine
from django.conf import settings
from django.db import connection
from django.test import Client
from django.utils import timezone
from twilio.request_validator import RequestValidator

from conversations import tasks
from conversations.clients import identity
from conversations.models import Conversation, Message
from conversations.monitoring import alerts
from conversations.workers import pools
from tests.fakes import twilio as fake
from tests.fakes.http import Response
from tests.fakes.twilio import ACCOUNT, SENDER, TOKEN, sid
from tests.live import eventually

POOLS = (pools.TURNS, pools.SENDS, pools.CHORES, pools.WEBHOOKS)
_numbers = itertools.count(5491144440000)


def post(path, form, *, token=TOKEN, signed_for=None, **headers):
    signature = RequestValidator(token).compute_signature(signed_for or settings.PUBLIC_BASE_URL + path, form)
    return Client(raise_request_exception=False).post(
        path,
        urlencode(form),
        "application/x-www-form-urlencoded",
        headers={"X-Twilio-Signature": signature, "Accept-Language": "en", **headers},
    )


def work():
    """Runs the workers' own task, with its claims and threads, until there is nothing to do right now."""
    for _ in range(20):
        if not start_and_wait(tasks.wake):
            start_and_wait(lambda: tasks.chore(alerts.deliver_due.key))
            return
    raise AssertionError("the workers never run out of work")


def run(chore):
    """As a worker does when its time comes, with whatever follows from it."""
    work()
    start_and_wait(lambda: tasks.chore(chore.key))
    work()


def later(**how_long):
    return time_machine.travel(timezone.now() + timedelta(**how_long))


def start_and_wait(task):
    """Whether the task started any thread. One that crashes fails the test, although a worker would only log it."""
    started, crashes = [], []
    really_start = pools.Pool.start

    def start(pool, key, work):
        started.append(key)
        really_start(pool, key, work)

    log = SimpleNamespace(exception=lambda *args, **fields: crashes.append(sys.exception()))
    with mock.patch.object(pools.Pool, "start", start), mock.patch.object(pools, "log", log):
        task()
        connection.close()
        eventually(lambda: all(pool.room == pool.size for pool in POOLS), seconds=60, pause=0.002)
    if crashes:
        raise crashes[0]
    return bool(started)


def work_through_backoffs():
    for _ in range(20):
        work()
        if not Message.objects.filter(status__in=Message.IN_OUTBOX).update(
            lease_until=timezone.now() - timedelta(seconds=1)
        ):
            return


class Customer:
    def __init__(self, provider, address=None):
        self.provider, self.address = provider, address or f"whatsapp:+{next(_numbers)}"

    def form(self, text="", **fields):
        return {"AccountSid": ACCOUNT, "MessageSid": sid(), "From": self.address, "To": SENDER, "Body": text, **fields}

    def send(self, text="", **fields):
        assert post("/webhook/whatsapp", self.form(text, **fields)).status_code == 200

    def ask(self, text="", **fields):
        """The text of whatever comes back."""
        before = len(self.received)
        self.send(text, **fields)
        work()
        return "\n".join(self.texts[before:])

    def tap_fields(self, record, position=0):
        option, title = record.options[position]
        names = ("ListId", "ListTitle") if record.is_list else ("ButtonPayload", "ButtonText")
        return {**dict(zip(names, (option, title), strict=True)), "OriginalRepliedMessageSid": record.sid}

    def tap(self, record, position=0):
        return self.ask(**self.tap_fields(record, position))

    def file_fields(self, content, content_type):
        path = f"/media/{sid('ME')}"
        self.provider.files[path] = content if isinstance(content, list) else [Response(content)]
        return {"NumMedia": "1", "MediaUrl0": f"https://api.twilio.com{path}", "MediaContentType0": content_type}

    def report(self, record, status, **fields):
        callback = urlsplit(record.form["StatusCallback"])
        form = {"MessageSid": record.sid, "MessageStatus": status, **fields}
        assert post(f"{callback.path}?{callback.query}", form).status_code == 204

    @property
    def received(self):
        return self.provider.to(self.address)

    @property
    def texts(self):
        return [record.text for record in self.received]

    @property
    def result(self):
        """Of the first tool that the latest turn called. The model never sees that of one which ends the turn."""
        return json.loads(self.conversation.turns.latest("pk").calls[0]["result"])

    @property
    def conversation(self):
        return Conversation.objects.get(identity.client_at(self.address, "client__"))


def close_window():
    Conversation.objects.update(last_inbound_at=timezone.now() - timedelta(hours=25))


def missed(twilio, customer, text, *, ago, **fields):
    record = fake.Record(fake.SENDER, text, sender=customer.address, date=timezone.now() - ago, **fields)
    twilio.records.append(record)
    return record
