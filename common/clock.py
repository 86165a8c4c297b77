"""Due times that survive a clock which ran fast and was then set back.

Such a clock leaves times that are hours ahead. Nothing is ever put off for longer than some known pause, so a time
that is further ahead than that pause counts as due.
"""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

SLACK = timedelta(minutes=1)  # between the clocks of two machines


def latest_now() -> datetime:
    """Returns the latest time that another machine's clock may show now. A later one came from a fast clock."""
    return timezone.now() + SLACK


def horizon(longest: timedelta) -> datetime:
    """Returns the latest time that a pause of at most `longest` can end at."""
    return latest_now() + longest


def is_ahead(moment: datetime | None, *, longest: timedelta) -> bool:
    """Returns whether the moment is still to be waited for."""
    return moment is not None and timezone.now() < moment <= horizon(longest)


def due(field: str, *, longest: timedelta) -> Q:
    """Filters for the rows whose time in that field need not be waited for."""
    return Q((f"{field}__lte", timezone.now())) | Q((f"{field}__gt", horizon(longest)))
