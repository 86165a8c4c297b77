"""Somebody who writes on WhatsApp, and the workers' job done in the test's own thread."""

import itertools
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.test import Client
from django.utils import timezone
from twilio.request_validator import RequestValidator

from conversations import alerts
from conversations.models import Conversation, Message
from conversations.outbound import sending
from conversations.receiving import identity
from conversations.turns import turn
from conversations.workers import leases
from tests.fakes.http import Response
from tests.fakes.twilio import ACCOUNT, SENDER, TOKEN, sid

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
    """Until there is nothing to do right now."""
    for _ in range(20):
        claimed = leases.claim_conversations(100)
        for lease in claimed:
            turn.run(lease)
        due = sending.due(100)
        for conversation_id in due:
            sending.flush(conversation_id)
        if not claimed and not due:
            return alerts.deliver_due()
    raise AssertionError("the workers never run out of work")


def work_through_backoffs():
    for _ in range(20):
        work()
        if not Message.objects.filter(status__in=Message.IN_OUTBOX).update(
            lease_until=timezone.now() - timedelta(seconds=1)
        ):
            return


class Customer:
    def __init__(self, twilio, address=None):
        self.twilio, self.address = twilio, address or f"whatsapp:+{next(_numbers)}"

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
        self.twilio.files[path] = content if isinstance(content, list) else [Response(content)]
        return {"NumMedia": "1", "MediaUrl0": f"https://api.twilio.com{path}", "MediaContentType0": content_type}

    def report(self, record, status, **fields):
        callback = urlsplit(record.form["StatusCallback"])
        form = {"MessageSid": record.sid, "MessageStatus": status, **fields}
        assert post(f"{callback.path}?{callback.query}", form).status_code == 204

    @property
    def received(self):
        return self.twilio.to(self.address)

    @property
    def texts(self):
        return [record.text for record in self.received]

    @property
    def conversation(self):
        return Conversation.objects.get(identity.client_at(self.address, "client__"))
