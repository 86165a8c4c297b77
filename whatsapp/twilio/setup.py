"""Helps the owner connect Twilio: what to paste there, and what is still wrong."""

import contextlib
import re
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.core.checks import CheckMessage, Error
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import credentials
from common.diagnosis import Doubt, SetupProblem
from common.text import join_filled
from conversations.channels.base import Instructions
from conversations.models import Marker
from whatsapp.twilio.client import ERRORS, client, connected
from whatsapp.twilio.errors import http_status_of, message_of

SENDER = r"whatsapp:\+[0-9]{8,15}"
NEEDS = (
    credentials.Needed(
        "TWILIO_ACCOUNT_SID",
        "Account SID",
        gettext_lazy("On the first page of Twilio's console, under Account Info. It begins with AC."),
        pattern="AC[0-9a-zA-Z]{32}",
    ),
    credentials.Needed("TWILIO_AUTH_TOKEN", "Auth Token", gettext_lazy("Just below the Account SID.")),
    credentials.Needed(
        "TWILIO_WHATSAPP_FROM",
        gettext_lazy("WhatsApp number"),
        gettext_lazy("That of the sender, with its country code, such as +54 9 11 5555 0100."),
        pattern=SENDER,
        tidy=lambda typed: "whatsapp:+" + re.sub("[^0-9]", "", typed),
    ),
)
SANDBOX_SENDER = "whatsapp:+14155238886"
# Twilio retries only failed connections unless the URL's fragment, which is not signed, says otherwise.
RETRY_OVERRIDE = "#rc=3&rp=ct,rt,5xx&rt=4000"
ACCOUNT_READ_EVERY = timedelta(hours=1)
TRIAL = gettext_lazy(
    "This is a trial account, which sends only Twilio's own templates and none of our replies. Upgrade it in Twilio."
)


def webhook_url() -> str:
    return f"{settings.PUBLIC_BASE_URL}{reverse('whatsapp')}{RETRY_OVERRIDE}"


def instructions() -> Instructions:
    return Instructions(
        before=[
            _("Upgrade your Twilio account. A trial one sends none of our replies."),
            _("In Twilio's console, register your number under Messaging › Senders › WhatsApp senders."),
        ],
        after=[_("Edit that sender, and paste this address as its webhook for incoming messages, with method POST.")],
        to_paste={_("Webhook address"): webhook_url()},
    )


def settings_problems() -> list[CheckMessage]:
    if settings.TWILIO_WHATSAPP_FROM and not re.fullmatch(SENDER, settings.TWILIO_WHATSAPP_FROM):
        advice = "Write it like whatsapp:+14155550100."
        return [Error("TWILIO_WHATSAPP_FROM is not a WhatsApp address.", hint=advice, id="conversations.E001")]
    return []


def connect() -> None:
    check_account()
    with contextlib.suppress(Doubt):
        check_sender()


def note_whether_it_is_a_trial() -> None:
    """Asks once an hour, and at every call while it is one, so that an upgrade shows at once."""
    known = Marker.objects.filter(name=_account_marker()).first()
    if known is None or known.data["is_a_trial"] or abs(timezone.now() - known.at) > ACCOUNT_READ_EVERY:
        Marker.put(_account_marker(), is_a_trial=_is_a_trial())


def account_problem() -> str:
    return str(TRIAL) if Marker.objects.filter(name=_account_marker(), data__is_a_trial=True).exists() else ""


def check_account() -> str:
    if not connected():
        raise Doubt(_("Not set up, so only the simulator works."))
    try:
        client().messages.list(limit=1)
    except ERRORS as error:
        if http_status_of(error) == HTTPStatus.UNAUTHORIZED:
            problem = _("It refused TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN.")
        else:
            problem = _("It cannot be reached.")
        raise SetupProblem(join_filled(" ", [problem, message_of(error)])) from error
    if _is_a_trial():
        raise SetupProblem(str(TRIAL))
    return _("The credentials work.")


def check_sender() -> str:
    sender = credentials.get("TWILIO_WHATSAPP_FROM")
    facts = {"sender": sender}
    if not connected():
        raise Doubt(_("Not set up."))
    if sender == SANDBOX_SENDER:
        raise Doubt(_("This is Twilio's sandbox: each phone must join it, and again after three days."))
    try:
        listed = client().messaging.v2.channels_senders.list(channel="whatsapp")
    except ERRORS as error:
        raise Doubt(_("Twilio's list of senders could not be read, so %(sender)s is unverified.") % facts) from error
    status = next((str(row.status) for row in listed if row.sender_id == sender), None)
    if status is None:
        raise SetupProblem(_("%(sender)s is not a WhatsApp sender of this account.") % facts)
    if not status.upper().startswith("ONLINE"):
        raise SetupProblem(_("%(sender)s is %(status)s.") % (facts | {"status": status}))
    return _("%(sender)s is online.") % facts


def _is_a_trial() -> bool:
    """False if Twilio does not say."""
    try:
        return bool(client().api.v2010.accounts(credentials.get("TWILIO_ACCOUNT_SID")).fetch().type == "Trial")
    except ERRORS:
        return False


def _account_marker() -> str:
    return f"twilio_account:{credentials.get('TWILIO_ACCOUNT_SID')}"
