"""Which backend answers: the configured one, unless the model is down or the day's money is spent."""

from datetime import datetime, time
from decimal import Decimal

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from conversations import alerts
from conversations.models import Business, Turn
from skills_app import breakers

BREAKER = "model"
FAILED_TURNS = 3


def backend_name(business: Business) -> str:
    if settings.AGENT_BACKEND == "menu":
        return "menu"
    if cap_reached(business):
        alerts.store(
            key=f"cap:{business.now().date()}",
            title=_("The daily spending cap was reached"),
            body=_("Customers are answered without the model until midnight, or until you raise the cap."),
        )
        return "menu"
    return str(settings.AGENT_BACKEND) if breakers.allows(BREAKER) else "menu"


def cap_reached(business: Business) -> bool:
    if business.daily_cap is None:
        return False
    midnight = datetime.combine(business.now().date(), time(), business.zone)
    spent = Turn.objects.filter(started_at__gte=midnight).aggregate(total=Sum("cost", default=Decimal(0)))["total"]
    return bool(spent >= business.daily_cap)


@transaction.atomic
def model_failed() -> bool:
    """Counts a turn lost to an outage, and says whether the breaker is open."""
    opened_at = breakers.failed(BREAKER, threshold=FAILED_TURNS).opened_at
    if opened_at:
        alerts.store(
            key=f"outage:{opened_at.isoformat()}",
            title=_("Claude is not answering"),
            body=_("Customers are answered without the model. It is tried again every 30 seconds."),
        )
    return opened_at is not None


def model_answered() -> None:
    breakers.succeeded(BREAKER)
