"""Opening hours: split shifts, shifts past midnight and closed dates, in the business's time zone."""

import functools
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# "09:00-13:00", "9 a 13", "8.30 to 12".
SHIFT = re.compile(
    r"(?P<from_hour>\d{1,2})(?:[:.](?P<from_minute>[0-5]\d))?"
    r"\s*(?:-|–|a|to)\s*"
    r"(?P<to_hour>\d{1,2})(?:[:.](?P<to_minute>[0-5]\d))?"
)
BETWEEN_SHIFTS = re.compile(r"[,;]|\by\b|\band\b")
DAYS_SEARCHED = 400  # for the next opening
YEARLY = len("12-25")
DATED = len("2027-03-24")
LEAP_YEAR = 2000


class Shift(NamedTuple):
    """Counted from the day's midnight, so a shift that runs past the next one ends after more than 24 hours."""

    start: timedelta
    end: timedelta

    def __str__(self) -> str:
        """Such as "09:00-13:00"."""
        return "-".join(f"{moment.seconds // 3600:02}:{moment.seconds // 60 % 60:02}" for moment in self)


class Closed(NamedTuple):
    """Two ISO dates, or two MM-DD for every year. Both are included."""

    first: str
    last: str

    def __str__(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"

    def includes(self, day: date) -> bool:
        written = f"{day:%m-%d}" if len(self.first) == YEARLY else day.isoformat()
        if self.first > self.last:  # over New Year, such as 12-24..01-02
            return written >= self.first or written <= self.last
        return self.first <= written <= self.last


@dataclass(frozen=True)
class Schedule:
    zone: ZoneInfo
    week: list[list[Shift]]  # from Monday
    closed: list[Closed]

    def next_opening(self, now: datetime) -> datetime | None:
        """None while open, and when no hours are set."""
        if not any(self.week):
            return None
        yesterday = now.astimezone(self.zone).date() - timedelta(days=1)  # its last shift may still be running
        for offset in range(DAYS_SEARCHED + 1):
            day = yesterday + timedelta(days=offset)
            midnight = datetime.combine(day, time(), self.zone)
            for start, end in self._shifts_on(day):
                if now < midnight + start:
                    # Through UTC, so that an hour skipped by daylight saving becomes one that exists.
                    return (midnight + start).astimezone(UTC).astimezone(self.zone)
                if now < midnight + end:
                    return None
        return None

    def is_closed_date(self, day: date) -> bool:
        return any(closed.includes(day) for closed in self.closed)

    def opens_on(self, day: date) -> bool:
        """With no hours set, it opens every day but the closed dates."""
        return bool(self._shifts_on(day)) if any(self.week) else not self.is_closed_date(day)

    def _shifts_on(self, day: date) -> list[Shift]:
        return [] if self.is_closed_date(day) else self.week[day.weekday()]


def shift_within(text: str) -> Shift | None:
    """The hours in a text such as "Mañana (9 a 13)"."""
    match = SHIFT.search(text)
    try:
        return _shift(match[0]) if match else None
    except ValidationError:
        return None


def parse_shifts(text: str) -> list[Shift]:
    parts = [part.strip() for part in BETWEEN_SHIFTS.split(text)]
    return sorted(_shift(part) for part in parts if part)


def parse_closed(text: str) -> list[Closed]:
    ranges = []
    for part in re.sub(r"\s*\.\.\s*", "..", text).replace(",", " ").split():
        first, _dots, last = part.partition("..")
        closed = Closed(first, last or first)
        if not _is_valid(closed):
            raise ValidationError(_("“%(part)s” is not a date. Write it like 2027-03-24.") % {"part": part})
        ranges.append(closed)
    return ranges


# Migration 0001 names these three by their path.


def validate_shifts(text: str) -> None:
    parse_shifts(text)


def validate_closed(text: str) -> None:
    parse_closed(text)


def validate_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Unknown time zone. Write it like Europe/Madrid."))


def _shift(text: str) -> Shift:
    match = SHIFT.fullmatch(text)
    if not match or int(match["from_hour"]) > 23 or int(match["to_hour"]) > 24:
        raise ValidationError(_("“%(part)s” is not a shift. Write it like 09:00-13:00.") % {"part": text})
    start = timedelta(hours=int(match["from_hour"]), minutes=int(match["from_minute"] or 0))
    end = timedelta(hours=int(match["to_hour"]), minutes=int(match["to_minute"] or 0))
    if end <= start:
        end += timedelta(days=1)
    return Shift(start, end)


def _is_valid(closed: Closed) -> bool:
    try:
        if len(closed.first) == len(closed.last) == YEARLY:
            for day in closed:
                date.fromisoformat(f"{LEAP_YEAR}-{day}")
            return True
        if len(closed.first) == len(closed.last) == DATED:
            return date.fromisoformat(closed.first) <= date.fromisoformat(closed.last)
    except ValueError:
        return False
    return False


@functools.lru_cache(maxsize=4)  # every turn asks for it, many times
def parse_schedule(zone: ZoneInfo, week: tuple[str, ...], closed: str) -> Schedule:
    return Schedule(zone, [parse_shifts(day) for day in week], parse_closed(closed))
