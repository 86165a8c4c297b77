"""Opening hours: split shifts, shifts past midnight and closed dates, in the business's time zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

Shift = tuple[timedelta, timedelta]  # from the day's midnight
Closed = tuple[str, str]  # ISO dates, or MM-DD for every year
SHIFT = re.compile(r"(\d{1,2})(?:[:.]([0-5]\d))?\s*(?:-|–|a|to)\s*(\d{1,2})(?:[:.]([0-5]\d))?")


@dataclass(frozen=True)
class Schedule:
    zone: ZoneInfo
    week: list[list[Shift]]
    closed: list[Closed]

    def next_opening(self, now: datetime) -> datetime | None:
        """None while open, and when no hours are set."""
        today = now.astimezone(self.zone).date()
        for day in (today + timedelta(days=offset) for offset in range(-1, 400)):
            midnight = datetime.combine(day, time(), self.zone)
            for start, end in [] if self._is_closed(day) else self.week[day.weekday()]:
                if now < midnight + end:
                    # Through UTC, so that an hour skipped by daylight saving becomes one that exists.
                    return (midnight + start).astimezone(UTC).astimezone(self.zone) if now < midnight + start else None
        return None

    def _is_closed(self, day: date) -> bool:
        for first, last in self.closed:
            text = day.isoformat()[-len(first) :]
            if first <= text <= last or (first > last and not last < text < first):
                return True
        return False


def parse_shifts(text: str) -> list[Shift]:
    shifts = []
    for part in filter(None, map(str.strip, re.split(r"[,;]|\by\b|\band\b", text))):
        match = SHIFT.fullmatch(part)
        if not match or int(match[1]) > 23 or int(match[3]) > 24:
            raise ValidationError(_("“%(part)s” is not a shift. Write it like 09:00-13:00.") % {"part": part})
        start, end = (timedelta(hours=int(match[n]), minutes=int(match[n + 1] or 0)) for n in (1, 3))
        shifts.append((start, end if end > start else end + timedelta(days=1)))
    return sorted(shifts)


def parse_closed(text: str) -> list[Closed]:
    ranges = []
    for part in re.sub(r"\s*\.\.\s*", "..", text).replace(",", " ").split():
        first, _dots, last = part.partition("..")
        last = last or first
        try:
            for day in (first, last):
                date.fromisoformat(f"2000-{day}" if len(day) == 5 else day)
            if len(first) not in (5, 10) or len(first) != len(last) or (len(first) == 10 and first > last):
                raise ValueError
        except ValueError:
            raise ValidationError(_("“%(part)s” is not a date. Write it like 2027-03-24.") % {"part": part}) from None
        ranges.append((first, last))
    return ranges


def validate_shifts(text: str) -> None:
    parse_shifts(text)


def validate_closed(text: str) -> None:
    parse_closed(text)


def validate_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Unknown time zone. Write it like Europe/Madrid."))
