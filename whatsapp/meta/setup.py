"""Helps the owner connect Meta: what to give us, what to paste there, and what our webhook has seen go wrong."""

import hashlib
import hmac
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import credentials
from common.credentials import Needed
from common.diagnosis import SetupProblem
from conversations.channels.base import Instructions
from conversations.models import Marker, Message
from whatsapp.meta import client, errors

NEEDS = (
    Needed(
        "META_PHONE_NUMBER_ID",
        gettext_lazy("Phone number ID"),
        gettext_lazy("In your app, under WhatsApp › API Setup. It is a long number, and not the phone's own."),
        pattern="[0-9]+",
    ),
    Needed(
        "META_ACCOUNT_ID",
        gettext_lazy("WhatsApp Business Account ID"),
        gettext_lazy("On the same page. Meta also calls it the messaging account."),
        pattern="[0-9]+",
    ),
    Needed(
        "META_ACCESS_TOKEN",
        gettext_lazy("Access token"),
        gettext_lazy("That of the system user. The one on the API Setup page expires within hours."),
    ),
    Needed("META_APP_SECRET", gettext_lazy("App secret"), gettext_lazy("In your app, under App settings › Basic.")),
)
# The Markers of the latest time that each of these happened.
BAD_SIGNATURE = "meta:bad_signature"
ANOTHER_NUMBER = "meta:another_number"
ACCOUNT_FAULT = "meta:account_fault"
NOTED_EVERY = timedelta(seconds=1)  # at most, because anybody can post a bad signature


def webhook_url() -> str:
    return f"{settings.PUBLIC_BASE_URL}{reverse('meta')}"


def instructions() -> Instructions:
    token = credentials.get("META_VERIFY_TOKEN")
    if credentials.is_in_the_environment("META_VERIFY_TOKEN"):
        token = _("The value of META_VERIFY_TOKEN on the server")
    return Instructions(
        before=[
            _("At developers.facebook.com, create an app for WhatsApp, and add your number to it."),
            _(
                "In your business's settings at business.facebook.com, add a system user, and give it the app and the "
                "WhatsApp account. Generate a token for it that never expires, with whatsapp_business_messaging, "
                "whatsapp_business_management and business_management."
            ),
            _("In WhatsApp Manager, add a payment method. Without one, replies stop after the month's free ones."),
        ],
        after=[
            _("In your app, open WhatsApp › Configuration. Paste the two values below, and press Verify and save."),
            _(
                "On the same page, subscribe to the fields messages, user_preferences, "
                "message_template_status_update and template_category_update."
            ),
            _("Publish the app. In development mode, Meta holds some messages back."),
        ],
        to_paste={_("Callback URL"): webhook_url(), _("Verify token"): token},
    )


def connect() -> None:
    """Tests the token, the app secret and both ids, and subscribes the app to the account."""
    token, secret = credentials.get("META_ACCESS_TOKEN"), credentials.get("META_APP_SECRET")
    proof = hmac.new(secret.encode(), token.encode(), hashlib.sha256).hexdigest()
    steps = [
        (_("Check the access token and the phone number ID."), "GET", client.number(), {}),
        (_("Check the app secret."), "GET", client.number(), {"appsecret_proof": proof}),
        (_("Check the account ID, and the token's permissions."), "POST", f"{client.account()}/subscribed_apps", {}),
    ]
    for advice, method, path, query in steps:
        try:
            client.call(method, path, params=query)
        except client.CallFailed as error:
            raise problem_from(error, advice) from error
    Marker.objects.filter(name=BAD_SIGNATURE).delete()  # the secret is right now, whatever it was then


def problem_from(error: client.CallFailed, advice: str) -> SetupProblem:
    if isinstance(error, client.Refused):
        return SetupProblem(f"{advice} Meta: {error.reason}")
    return SetupProblem(_("Meta did not answer. Try again in a moment."))


def heard_at() -> datetime | None:
    posted = Message.objects.inbound().filter(details__form__contains={"phone_number_id": client.number()})
    return posted.order_by("-pk").values_list("created_at", flat=True).first()


def note_a_bad_signature() -> None:
    if credentials.get("META_APP_SECRET"):
        _note(BAD_SIGNATURE)


def note_another_number(number: str) -> None:
    _note(ANOTHER_NUMBER, number=number[:40])


def note_if_about_the_account(code: int | None) -> None:
    if code in errors.ABOUT_THE_ACCOUNT:
        _note(ACCOUNT_FAULT, code=code)


def webhook_problem() -> str:
    """An account may have other numbers, so their updates matter only until ours has had a message."""
    noted = Marker.objects.in_bulk([BAD_SIGNATURE, ANOTHER_NUMBER])
    last_accepted = heard_at() if noted else None
    if (refused := noted.get(BAD_SIGNATURE)) and not (last_accepted and last_accepted > refused.at):
        return _("A request to the webhook had a signature that does not match. Check the app secret.")
    if (other := noted.get(ANOTHER_NUMBER)) and not last_accepted and other.data["number"] != client.number():
        return _("Meta's updates reach us, but for the phone number ID %(number)s, which is not ours.") % {
            "number": other.data["number"]
        }
    return ""


def account_problem() -> str:
    """Why Meta last failed a message, if that was the account's fault and none has been delivered since."""
    fault = Marker.objects.filter(name=ACCOUNT_FAULT).first()
    if fault is None:
        return ""
    delivered = Message.objects.filter(status__in=[Message.Status.DELIVERED, Message.Status.READ])
    if delivered.filter(attempted_at__gt=fault.at, conversation__sandbox=False).exists():
        fault.delete()
        return ""
    return str(errors.CAUSES[fault.data["code"]])


def _note(name: str, **data: Any) -> None:
    now = timezone.now()
    if not Marker.objects.filter(name=name, at__range=(now - NOTED_EVERY, now)).exists():
        Marker.put(name, **data)
