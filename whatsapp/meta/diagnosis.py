"""Asks Meta why a webhook that verifies may get no message, and why replies may not be delivered."""

from datetime import UTC, datetime

from django.utils.translation import gettext as _

from common import credentials
from common.diagnosis import Check, Doubt, SetupProblem
from conversations.channels.base import ChannelUnavailable, FailureReason, OutcomeUnknown
from skills_app.tools import Json
from whatsapp.meta import client, errors, setup

NO_PAYMENT_METHOD = 141006
OTHER_FIELDS = ("user_preferences", "message_template_status_update", "template_category_update")


def checks() -> dict[str, Check]:
    return {
        "Meta": number,
        _("Token"): token,
        _("Subscribed"): subscription,
        _("Webhook"): webhook_fields,
        _("Account"): health,
        _("App mode"): app_mode,
    }


def probe() -> None:
    try:
        client.call("GET", client.number(), params={"fields": "id"})
    except client.NoAnswer as error:
        is_answering = error.__cause__ is None  # with an error page, while sends may work
        raise (OutcomeUnknown if is_answering else ChannelUnavailable)(str(error)) from error
    except client.Refused as refusal:
        code = refusal.error.code
        if errors.failure_for(code).reason == FailureReason.UNAVAILABLE or code in errors.BAD_CONTENT:
            raise ChannelUnavailable(str(refusal)) from refusal
        if code not in errors.TOO_FAST:  # calls like this one have a limit of their own
            raise OutcomeUnknown(str(refusal)) from refusal


def number() -> str:
    try:
        found = client.call("GET", client.number(), params={"fields": "display_phone_number,verified_name"})
    except client.CallFailed as error:
        raise setup.problem_from(error, _("Check the access token and the phone number ID.")) from error
    facts = {"number": found.get("display_phone_number", ""), "name": found.get("verified_name", "")}
    return _("The token works for %(number)s, %(name)s.") % facts


def token() -> str:
    if not (expires_at := _about_the_token().get("expires_at")):
        return _("It never expires.")
    when = f"{datetime.fromtimestamp(expires_at, UTC):%Y-%m-%d %H:%M} UTC"
    problem = _("This token is temporary, and expires at %(when)s. Use a system user's token that never expires.")
    raise SetupProblem(problem % {"when": when})


def subscription() -> str:
    apps = _read(f"{client.account()}/subscribed_apps").get("data", [])
    ids = [str(app.get("whatsapp_business_api_data", app).get("id")) for app in apps]
    if not ids or _app_id() not in ids:
        raise SetupProblem(_("The app is not subscribed to the account. Press Test and save, in Settings › Connect."))
    return _("The app is subscribed to the account.")


def webhook_fields() -> str:
    app_id = _app_id()
    listed = _read(f"{app_id}/subscriptions", token=f"{app_id}|{credentials.get('META_APP_SECRET')}").get("data", [])
    ours = next((one for one in listed if one.get("object") == "whatsapp_business_account"), None)
    if ours is None or not ours.get("active", True):
        raise SetupProblem(_("The app has no webhook. Paste the callback URL and the verify token there."))
    if ours.get("callback_url") != setup.webhook_url():
        problem = _("Meta calls %(theirs)s. Change that to %(ours)s.")
        raise SetupProblem(problem % {"theirs": ours.get("callback_url"), "ours": setup.webhook_url()})
    fields = [field.get("name") for field in ours.get("fields", [])]
    if "messages" not in fields:
        raise SetupProblem(_("The webhook is not subscribed to the field messages, so no message can come."))
    if missing := [field for field in OTHER_FIELDS if field not in fields]:
        raise Doubt(_("Messages can come. Subscribe to these fields too: %(fields)s.") % {"fields": ", ".join(missing)})
    return _("It has our address, and every field that we use.")


def health() -> str:
    """Meta reports on the number, the account, the business and the app."""
    report = _read(client.number(), params={"fields": "health_status"}).get("health_status")
    if report is None:
        raise Doubt(_("Meta did not say whether it has a payment method. Look in WhatsApp Manager."))
    faults = [fault for entity in report.get("entities", []) for fault in entity.get("errors", [])]
    if any(fault.get("error_code") == NO_PAYMENT_METHOD for fault in faults):
        raise SetupProblem(str(errors.CAUSES[errors.NO_PAYMENT]))
    if report.get("can_send_message") == "AVAILABLE":
        return _("Meta reports no problem with it or with its payment method.")
    reasons = " ".join(f"{one.get('error_description', '')} {one.get('possible_solution', '')}" for one in faults)
    kind = SetupProblem if report.get("can_send_message") == "BLOCKED" else Doubt
    raise kind(_("Meta limits or blocks its messages. %(reasons)s") % {"reasons": reasons})


def app_mode() -> str:
    raise Doubt(
        _("Meta does not tell us this. If nothing comes, see that the app is published, and not in development.")
    )


def _about_the_token() -> Json:
    return dict(_read("debug_token", params={"input_token": credentials.get("META_ACCESS_TOKEN")}).get("data", {}))


def _app_id() -> str:
    return str(_about_the_token().get("app_id", ""))


def _read(path: str, *, token: str = "", params: Json | None = None) -> Json:
    try:
        return client.call("GET", path, token=token, params=params)
    except client.CallFailed as error:
        raise Doubt(str(setup.problem_from(error, _("It could not be checked.")))) from error
