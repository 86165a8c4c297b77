"""Twilio's error codes as neutral reasons and in plain words, whether they come in an answer or in a callback."""

import json
from http import HTTPStatus

from django.utils.translation import gettext_lazy as _

from conversations.channels.base import FailureReason, SendFailure

OUTSIDE_WINDOW = 63016
OPTED_OUT = 21610
BAD_CREDENTIALS = 20003
UNKNOWN_SENDER = 63007
TOO_FAST = 20429
WHATSAPP_LIMIT = 63018
ACCOUNT_CAP = 63038
STOPPED_MARKETING = (63033, 63050)
_STOPPED_MARKETING = _("The customer has stopped marketing messages in WhatsApp.")
CAUSES = {
    11200: _("Twilio could not reach this server."),
    BAD_CREDENTIALS: _("Twilio refused the credentials, or they are not set."),
    TOO_FAST: _("Twilio kept asking us to slow down."),
    21211: _("The customer's number is not valid."),
    OPTED_OUT: _("The customer has opted out of messages."),
    21617: _("The message is too long."),
    21654: _("The template is missing."),
    21655: _("The template no longer exists in Twilio."),
    21656: _("The template's variables were refused."),
    30036: _("It expired in Twilio's queue."),
    63003: _("This number is not on WhatsApp."),
    63005: _("WhatsApp refused the content."),
    UNKNOWN_SENDER: _("Our number is not set up as a WhatsApp sender in Twilio."),
    63013: _("WhatsApp refused a variable or an emoji in it. Send it as plain text."),
    63014: _("The customer has blocked this number."),
    63015: _("The customer has not joined the Twilio sandbox, or joined more than three days ago."),
    OUTSIDE_WINDOW: _("More than 24 hours have passed since the customer's last message. Send a template."),
    WHATSAPP_LIMIT: _("WhatsApp's limit for the moment or for the day was reached. Try again later."),
    63019: _("WhatsApp could not fetch the file."),
    63021: _("It is too long for WhatsApp, or has something that WhatsApp does not take. Send it as plain text."),
    63024: _("This number cannot receive WhatsApp messages."),
    63032: _("WhatsApp is holding back messages to this customer. Try another day."),
    63033: _STOPPED_MARKETING,
    ACCOUNT_CAP: _("This Twilio account has sent all the messages that it may in 24 hours."),
    63040: _("WhatsApp has rejected this template."),
    63041: _("WhatsApp has paused this template."),
    63042: _("WhatsApp has disabled this template."),
    63049: _("WhatsApp withheld this marketing message. Try another day."),
    63050: _STOPPED_MARKETING,
    92007: _("A template's variable cannot hold a line break."),
}


def failure_for(code: int | None, *, http_status: int | None = None) -> SendFailure:
    """Returns the neutral reason for one of Twilio's codes. A callback has no `http_status`."""
    if code == ACCOUNT_CAP:
        return SendFailure(FailureReason.ACCOUNT_CAPPED, code)
    if code == WHATSAPP_LIMIT:
        return SendFailure(FailureReason.LIMIT_REACHED, code)
    if http_status == HTTPStatus.TOO_MANY_REQUESTS or code == TOO_FAST:
        return SendFailure(FailureReason.TRY_LATER, code)
    if http_status == HTTPStatus.UNAUTHORIZED or (http_status and code == UNKNOWN_SENDER):
        return SendFailure(FailureReason.UNAVAILABLE, code)
    if code == OPTED_OUT:
        return SendFailure(FailureReason.OPTED_OUT, code)
    if code in STOPPED_MARKETING:
        return SendFailure(FailureReason.STOPPED_MARKETING, code)
    if code == OUTSIDE_WINDOW:
        return SendFailure(FailureReason.WINDOW_CLOSED, code)
    return SendFailure(FailureReason.REFUSED, code)


def http_status_of(error: Exception) -> int | None:
    """Returns the HTTP status of an SDK error. For a failed list, the SDK has it only in the error's last argument."""
    return getattr(error, "status", None) or (getattr(error.args[-1], "status_code", None) if error.args else None)


def cause_of(error: Exception) -> str:
    """Returns a short cause that is safe to log. The error's own text has URLs, which hold phone numbers."""
    status = http_status_of(error)
    return f"HTTP {status}" if status else type(error).__name__


def message_of(error: Exception) -> str:
    """Returns Twilio's own words about a failed list, if it gave any."""
    try:
        return f"Twilio: {json.loads(error.args[-1].text)['message']}"
    except (AttributeError, LookupError, TypeError, ValueError):
        return ""
