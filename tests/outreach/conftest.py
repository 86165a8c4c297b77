import pytest

from conversations.clients import identity
from conversations.models import Client, Consent, Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from outreach.campaigns import lane
from outreach.models import Campaign
from tests.customers import Customer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(lane, "SECONDS_A_MESSAGE", 0)
    monkeypatch.setattr(lane, "ROUND_SECONDS", 60)


@pytest.fixture
def subscribe(twilio):
    def make(customer=None, name="Ana Paz", **fields):
        customer = customer or Customer(twilio)
        phone = identity.phone_key(customer.address)
        customer.client, _made = Client.objects.update_or_create(phone=phone, defaults={"name": name, **fields})
        consents.give(customer.client.pk, Consent.Way.STAFF, evidence="En el local")
        return customer

    return make


@pytest.fixture
def campaign(shop, twilio):
    twilio.add_template("oferta", "Hola {{1}}, esta semana hay {{2}} en toda la tienda.", category="MARKETING")
    approved_templates.sync()
    return Campaign.objects.create(
        name="Verano", template=Template.objects.get(), values={"1": "{name}", "2": "2x1"}, no_name="vecino"
    )


@pytest.fixture
def press(owner, campaign):
    def post(button, **more):
        campaign.refresh_from_db()
        form = {"do": button, "seen": campaign.updated_at.isoformat(), **more}
        return owner.post(f"/admin/outreach/campaign/{campaign.pk}/overview/", form, follow=True).text

    return post
