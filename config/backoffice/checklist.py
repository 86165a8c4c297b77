"""What is left to do before real customers write."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from commerce.models import DeliveryOption, Product
from config.demo import sample_data
from conversations import channels
from conversations.models import Business, Conversation
from conversations.monitoring import alerts
from knowledge.models import Document
from skills_app import backends, guides


@dataclass(frozen=True)
class SetupStep:
    title: str
    done: bool
    hint: str
    link: str = ""


def steps() -> list[SetupStep]:
    sells = Product.objects.exists() and DeliveryOption.objects.exists()
    channel = channels.live()
    refused = channel.account_problem() or channel.webhook_problem()
    heard = channel.is_connected() and Conversation.objects.filter(sandbox=False).exclude(last_inbound_at=None).exists()
    left_over = {setting.key for setting in sample_data.unchanged_settings()}
    has_the_samples_profile = bool(left_over & {"business.name", "business.persona"})
    profile_hint = _("Name, language, time zone, currency and opening hours.")
    if has_the_samples_profile:
        profile_hint = _("The name or the persona is still the sample's. Check the currency and the hours too.")
    return [
        SetupStep(
            _("Business profile"),
            bool(Business.current().name) and not has_the_samples_profile,
            profile_hint,
            reverse("admin:conversations_business_changelist"),
        ),
        *([_replace_bank_details()] if "shop.bank_details" in left_over else []),
        SetupStep(
            _("Documents"),
            Document.objects.filter(published=True).exists(),
            _("Write or import what customers ask about."),
            reverse("admin:knowledge_document_changelist"),
        ),
        SetupStep(
            _("Catalogue"),
            sells or "orders" not in guides.active(),
            _("Import products and add a delivery option, or switch off the orders and payments guides."),
            reverse("admin:commerce_product_changelist"),
        ),
        SetupStep(channel.provider, heard and not refused, refused or channel.setup_hint()),
        SetupStep("Claude", backends.configured() != "menu", _("Set ANTHROPIC_API_KEY on the server, and restart.")),
        SetupStep(_("Alerts"), bool(alerts.urls()), _("Set HANDOFF_NOTIFY_URLS on the server, and restart.")),
    ]


def _replace_bank_details() -> SetupStep:
    hint = _("Customers who pay by transfer would be given the sample's account.")
    return SetupStep(_("Bank details"), False, hint, reverse("admin:commerce_shop_changelist"))
