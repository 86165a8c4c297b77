"""Helps the owner connect Twilio: what to paste there, and what is still wrong."""

import re
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import credentials
from common.diagnosis import Doubt, SetupProblem
from conversations.models import Marker
from whatsapp.twilio.client import ERRORS, client, connected
from whatsapp.twilio.errors import http_status_of

SETTINGS = ("TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN", "TWILIO_WHATSAPP_FROM")
SANDBOX_SENDER = "whatsapp:+14155238886"
# Twilio retries only failed connections unless the URL's fragment, which is not signed, says otherwise.
RETRY_OVERRIDE = "#rc=3&rp=ct,rt,5xx&rt=4000"
ACCOUNT_READ_EVERY = timedelta(hours=1)
TRIAL = gettext_lazy(
    "This is a trial account, which sends only Twilio's own templates and none of our replies. Upgrade it in Twilio."
)


def webhook_url() -> str:
    return f"{settings.PUBLIC_BASE_URL}{reverse('whatsapp')}{RETRY_OVERRIDE}"


def hint() -> str:
    if not connected():
        return _("Set PUBLIC_BASE_URL and the three TWILIO_ settings on the server, and restart.")
    return _("Paste this as the sender's webhook in Twilio, then write to your number: %(url)s") % {
        "url": webhook_url()
    }


def settings_problems() -> list[CheckMessage]:
    missing = [name for name in SETTINGS if not credentials.get(name)]
    if 0 < len(missing) < len(SETTINGS):
        advice = "Until all three are set, only the simulator works."
        return [Warning(f"Twilio is missing {', '.join(missing)}.", hint=advice, id="conversations.W001")]
    if not missing and not re.fullmatch(r"whatsapp:\+\d{8,15}", credentials.get("TWILIO_WHATSAPP_FROM")):
        advice = "Write it like whatsapp:+14155550100."
        return [Error("TWILIO_WHATSAPP_FROM is not a WhatsApp address.", hint=advice, id="conversations.E001")]
    return []


def note_whether_it_is_a_trial() -> None:
    """Asks once an hour, and at every call while it is one, so that an upgrade shows at once."""
    known = Marker.objects.filter(name=_account_marker()).first()
    if known is None or known.data["is_a_trial"] or abs(timezone.now() - known.at) > ACCOUNT_READ_EVERY:
        Marker.put(_account_marker(), is_a_trial=_is_a_trial())


def account_problem() -> str:
    return str(TRIAL) if Marker.objects.filter(name=_account_marker(), data__is_a_trial=True).exists() else ""


def check_account() -> str:
    if not connected():
        raise Doubt("Not set up, so only the simulator works.")
    try:
        client().messages.list(limit=1)
    except ERRORS as error:
        if http_status_of(error) == HTTPStatus.UNAUTHORIZED:
            raise SetupProblem("It refused TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN.") from error
        raise SetupProblem("It cannot be reached.") from error
    if _is_a_trial():
        raise SetupProblem(str(TRIAL))
    return "The credentials work."


def check_sender() -> str:
    sender = credentials.get("TWILIO_WHATSAPP_FROM")
    if not connected():
        raise Doubt("Not set up.")
    if sender == SANDBOX_SENDER:
        raise Doubt("This is Twilio's sandbox: each phone must join it, and again after three days.")
    try:
        listed = client().messaging.v2.channels_senders.list(channel="whatsapp")
    except ERRORS as error:
        raise Doubt(f"Twilio's list of senders could not be read, so {sender} is unverified.") from error
    status = next((str(row.status) for row in listed if row.sender_id == sender), None)
    if status is None or not status.upper().startswith("ONLINE"):
        raise SetupProblem(f"{sender} is {status or 'not a WhatsApp sender of this account'}.")
    return f"{sender} is online."


def _is_a_trial() -> bool:
    """False if Twilio does not say."""
    try:
        return bool(client().api.v2010.accounts(credentials.get("TWILIO_ACCOUNT_SID")).fetch().type == "Trial")
    except ERRORS:
        return False


def _account_marker() -> str:
    return f"twilio_account:{credentials.get('TWILIO_ACCOUNT_SID')}"
