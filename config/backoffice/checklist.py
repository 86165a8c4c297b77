"""What is left to do before real customers write."""

from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from commerce.models import DeliveryOption, Product
from conversations.channels.twilio import twilio_client, twilio_webhooks
from conversations.models import Business, Conversation
from knowledge.models import Document
from skills_app import guides

# Twilio retries only failed connections unless the URL's fragment, which is not signed, says otherwise.
RETRY_OVERRIDE = "#rc=3&rp=ct,rt,5xx&rt=4000"


@dataclass(frozen=True)
class Step:
    title: str
    done: bool
    hint: str
    link: str = ""


def webhook_url() -> str:
    return f"{settings.PUBLIC_BASE_URL}{reverse('whatsapp')}{RETRY_OVERRIDE}"


def steps() -> list[Step]:
    sells = Product.objects.exists() and DeliveryOption.objects.exists()
    refused = twilio_webhooks.signature_problem()
    heard = twilio_client.connected() and Conversation.objects.filter(sandbox=False).exists()
    twilio_hint = (
        _("Paste this as the sender's webhook in Twilio, then write to your number: %(url)s") % {"url": webhook_url()}
        if twilio_client.connected()
        else _("Set PUBLIC_BASE_URL and the three TWILIO_ settings on the server, and restart.")
    )
    return [
        Step(
            _("Business profile"),
            bool(Business.current().name),
            _("Name, language, time zone, currency and opening hours."),
            reverse("admin:conversations_business_changelist"),
        ),
        Step(
            _("Documents"),
            Document.objects.filter(published=True).exists(),
            _("Write or import what customers ask about."),
            reverse("admin:knowledge_document_changelist"),
        ),
        Step(
            _("Catalogue"),
            sells or "orders" not in guides.active(),
            _("Import products and add a delivery option, or switch off the orders and payments guides."),
            reverse("admin:commerce_product_changelist"),
        ),
        Step("Twilio", heard and not refused, refused or twilio_hint),
        Step("Claude", settings.AGENT_BACKEND != "menu", _("Set ANTHROPIC_API_KEY on the server, and restart.")),
        Step(_("Alerts"), bool(settings.HANDOFF_NOTIFY_URLS), _("Set HANDOFF_NOTIFY_URLS on the server, and restart.")),
    ]
