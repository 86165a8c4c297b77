"""Which backend answers: the configured one, unless the model is down or the day's money is spent."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations.models import Business
from conversations.monitoring import alerts, spending
from skills_app import backends, breakers
from skills_app.backends.base import ModelFailure, Result

BREAKER = "model"
FAILED_CONVERSATIONS = 3


def backend_name(business: Business) -> str:
    if backends.configured() == "menu":
        return "menu"
    if cap_reached(business):
        with alerts.in_their_language():
            alerts.store(
                key=f"cap:{business.now().date()}",
                title=_("The daily spending cap was reached"),
                body=_("Customers are answered without the model until midnight, or until you raise the cap."),
            )
        return "menu"
    return backends.configured() if breakers.allows(BREAKER) else "menu"


def cap_reached(business: Business) -> bool:
    cap = business.daily_cap
    return cap is not None and spending.on_the_model(business, since=business.now().date()) >= cap


def model_is_usable(result: Result, *, scope: str) -> bool:
    """Takes note of a turn's result. False if it failed as it would for anybody, and so is no reason for a handoff."""
    if result.failure == ModelFailure.RATE_LIMITED:
        with alerts.in_their_language():
            alerts.store(
                key=f"rate-limit:{timezone.now():%Y-%m-%dT%H}",
                title=_("Claude's rate limit was reached"),
                body=_(
                    "Some customers were answered without the model. If this goes on, ask Anthropic for a higher limit."
                ),
            )
        return False
    if result.failure in (ModelFailure.OUTAGE, ModelFailure.REJECTED):
        return not _is_an_outage(scope, result.cause)
    breakers.succeeded(BREAKER)
    return True


@transaction.atomic
def _is_an_outage(scope: str, cause: str) -> bool:
    """It takes several conversations in a row. One alone may be failing for something that is in it."""
    opened_at = breakers.failed(BREAKER, threshold=FAILED_CONVERSATIONS, once_for=scope).opened_at
    if opened_at:
        with alerts.in_their_language():
            advice = _("Customers are answered without the model. It is tried again every 30 seconds.")
            alerts.store(
                key=f"outage:{opened_at.isoformat()}", title=_("Claude is not answering"), body=f"{advice}\n{cause}"
            )
    return opened_at is not None
