"""What is left to do before real customers write."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _

from commerce.models import DeliveryOption
from config.demo import sample_data
from conversations import channels
from conversations.models import Business, Credential
from conversations.monitoring import alerts
from conversations.voice import local, transcription
from knowledge.models import Document
from skills_app import backends, guides


@dataclass(frozen=True)
class SetupStep:
    title: str
    done: bool
    hint: str
    link: str = ""


def steps() -> list[SetupStep]:
    channel = channels.live()
    refused = channel.account_problem() or channel.webhook_problem()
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
            _("Write or import what customers ask about. If you sell goods, import them in Products."),
            reverse("admin:knowledge_document_changelist"),
        ),
        *([_add_a_delivery_option()] if "orders" in guides.active() else []),
        SetupStep(
            "WhatsApp",
            heard_at() is not None and not refused,
            refused or _("Connect Meta or Twilio, and write to your number."),
            reverse("connect"),
        ),
        SetupStep("Claude", backends.configured() != "menu", _("Give it an API key."), reverse("connect")),
        SetupStep(
            _("Alerts"), bool(alerts.urls()), _("Say where staff are told that they are needed."), reverse("connect")
        ),
        *([_fetch_the_speech_model()] if local.is_installed() else []),
    ]


def heard_at() -> datetime | None:
    """Returns when a real message last arrived, if one has since the provider's values were saved."""
    channel = channels.live()
    heard = channel.heard_at() if channel.is_connected() else None
    saved = Credential.objects.filter(name__in=[needed.name for needed in channel.needs])
    return None if heard is None or saved.filter(saved_at__gt=heard).exists() else heard


def _add_a_delivery_option() -> SetupStep:
    hint = _("Add a delivery or a pickup option, or nobody can order.")
    link = reverse("admin:commerce_deliveryoption_changelist")
    return SetupStep(_("Delivery"), DeliveryOption.objects.exists(), hint, link)


def _fetch_the_speech_model() -> SetupStep:
    hint = _("Fetch the speech model, or customers who send one are asked to type.")
    return SetupStep(_("Voice notes"), transcription.is_on(), hint, reverse("connect"))


def _replace_bank_details() -> SetupStep:
    hint = _("Customers who pay by transfer would be given the sample's account.")
    return SetupStep(_("Bank details"), False, hint, reverse("admin:commerce_shop_changelist"))
