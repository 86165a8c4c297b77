"""A customer who writes through Meta."""

from django.test import Client

from tests.customers import Customer
from tests.fakes import meta as fake


def switch_to(meta, settings):
    settings.TWILIO_ACCOUNT_SID = settings.TWILIO_AUTH_TOKEN = settings.TWILIO_WHATSAPP_FROM = ""
    for name, value in meta.environment.items():
        setattr(settings, name, value)


def post(*changes, secret=fake.SECRET, body=None):
    body = fake.batch(*changes) if body is None else body
    client = Client(raise_request_exception=False)
    return client.post("/webhook/meta", body, "application/json", headers=fake.signature(body, secret)).status_code


class MetaCustomer(Customer):
    def change(self, text="", /, **content):
        return fake.message(self.address, text, **content)

    def send(self, text="", /, **content):
        """Returns the message's id."""
        change = self.change(text, **content)
        assert post(change) == 200
        return change["value"]["messages"][0]["id"]

    def tap_fields(self, record, position=0):
        return fake.tap(record, position)

    def report(self, record, status, code=None):
        assert post(fake.status(record, status, code)) == 200

    @property
    def theirs(self):
        return list(self.conversation.messages.inbound().order_by("pk"))

    @property
    def ours(self):
        return list(self.conversation.messages.filter(direction="out").order_by("pk"))
