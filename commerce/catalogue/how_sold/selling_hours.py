"""When a product may be had: its own days and hours, and the notice that it needs."""

from dataclasses import dataclass
from datetime import date, timedelta

from commerce.catalogue.how_sold import belonging
from commerce.models import Product, SellingHours
from conversations.hours import DAY, Period, Schedule
from skills_app.shared_reads import shared


@dataclass(frozen=True)
class Limits:
    windows: list[SellingHours]  # it is sold in any of them. With none, it is sold at any time.
    notice_hours: int

    @property
    def notice(self) -> timedelta:
        return timedelta(hours=self.notice_hours)

    def periods_around(self, day: date, schedule: Schedule) -> list[Period]:
        """Those in which it is sold on that day and on the one before, whose last may run past midnight."""
        found = []
        for one in (day - DAY, day):
            all_day = [Period(schedule.midnight(one), schedule.end_of(one))]
            for window in (window for window in self.windows if window.includes(one)):
                found += schedule.periods_on(one, window.shifts) if window.hours else all_day
        return found


def of(product: Product) -> Limits:
    """Its own hours take the place of its section's, and so does its own notice."""
    scopes = _scopes()
    own = [scope.row for scope in scopes if scope.names(product)]
    its_sections = [scope.row for scope in scopes if scope.has_the_section_of(product)]
    return Limits(_windows(own) or _windows(its_sections), _notice(own) or _notice(its_sections))


def are_used() -> bool:
    return bool(_scopes())


@shared
def _scopes() -> list[belonging.Scope[SellingHours]]:
    return belonging.scopes(SellingHours.objects.all())


def _windows(rows: list[SellingHours]) -> list[SellingHours]:
    return [row for row in rows if row.days or row.hours]


def _notice(rows: list[SellingHours]) -> int:
    return max((row.notice_hours for row in rows), default=0)
