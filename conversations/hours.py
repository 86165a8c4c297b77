"""Opening hours: split shifts, shifts past midnight and closed dates, in the business's time zone."""

import functools
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# "09:00", "9", "8.30", "5 pm", "18 hs".
TIME = r"(\d{1,2})(?:[:.]([0-5]\d))?(?: ?(?:([ap])\.? ?m\b\.?|h(?:r?s)?\b\.?))?"
SHIFT = re.compile(rf"(?:(?:de|from) )?{TIME}\s*(?:-|–|a|to)\s*{TIME}", re.IGNORECASE)
BETWEEN_SHIFTS = re.compile(r"[,;]|\by\b|\band\b")
DAYS_SEARCHED = 400  # for the next opening
YEARLY = len("12-25")
DATED = len("2027-03-24")
LEAP_YEAR = 2000
HALF_A_DAY = timedelta(hours=12)
DAY = timedelta(days=1)
LATEST_DOUBTFUL_HOUR = 5  # "5-9" may be a bakery's morning or a bar's evening


class Shift(NamedTuple):
    """Counted from the day's midnight, so a shift that runs past the next one ends after more than 24 hours."""

    start: timedelta
    end: timedelta

    def __str__(self) -> str:
        """Such as "09:00-13:00"."""
        return "-".join(f"{moment.seconds // 3600:02}:{moment.seconds // 60 % 60:02}" for moment in self)

    @property
    def is_overnight(self) -> bool:
        return self.end > DAY


class Written(NamedTuple):
    """One end of a shift, as it was typed."""

    hour: str
    minute: str
    half: str  # "a" or "p", from am or pm

    @property
    def time(self) -> timedelta:
        hour = int(self.hour)
        if self.half and hour <= 12:
            hour = hour % 12 + (12 if self.half == "p" else 0)
        return timedelta(hours=hour, minutes=int(self.minute or 0))

    @property
    def may_be_pm(self) -> bool:
        """As "5" may, and "05", "17" and "5 am" may not."""
        return not self.half and not self.hour.startswith("0") and int(self.hour) <= 12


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
        return _shift(*_ends(match[0])) if match else None
    except ValidationError:
        return None


def parse_shifts(text: str) -> list[Shift]:
    """As they were meant. tests/conversations/test_hours.py has a table of examples."""
    shifts: list[Shift] = []
    for part in _parts(text):
        first, last = _ends(part)
        shift = _shift(first, last)
        # As the second half of "9-1, 2-6".
        follows_a_morning = bool(shifts) and shifts[-1].start < HALF_A_DAY and shift.start < shifts[-1].end
        if follows_a_morning and first.may_be_pm and shift.start < HALF_A_DAY:
            shift = _shift(first._replace(half="p"), last)
        shifts.append(shift)
    return sorted(shifts)


def as_read(text: str) -> str:
    """For showing whoever typed them how they were understood."""
    overnight = _("%(shift)s (of the next day)")
    return ", ".join(overnight % {"shift": shift} if shift.is_overnight else str(shift) for shift in parse_shifts(text))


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
    """Stricter than reading, because hours that are already stored must go on being read."""
    parse_shifts(text)
    for part in _parts(text)[:1]:
        first, last = _ends(part)
        if first.may_be_pm and last.may_be_pm and int(first.hour) <= LATEST_DOUBTFUL_HOUR:
            doubt = _("“%(part)s” could be morning or afternoon. Write it like 15:00-19:00, or like 3pm-7pm.")
            raise ValidationError(doubt % {"part": part})


def validate_closed(text: str) -> None:
    parse_closed(text)


def validate_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Unknown time zone. Write it like Europe/Madrid."))


def _parts(text: str) -> list[str]:
    return [part.strip() for part in BETWEEN_SHIFTS.split(text) if part.strip()]


def _ends(text: str) -> tuple[Written, Written]:
    if match := SHIFT.fullmatch(text):
        groups = [group.lower() for group in match.groups("")]
        first, last = Written(*groups[:3]), Written(*groups[3:])
        if int(first.hour) <= 23 and int(last.hour) <= 24:
            return first, last
    raise ValidationError(_("“%(part)s” is not a shift. Write it like 09:00-13:00.") % {"part": text})


def _shift(first: Written, last: Written) -> Shift:
    """It ends at the first time after its start that `last` can mean, so "9-5" ends at 17:00 and "20-2" at 02:00."""
    start, end = first.time, last.time
    if first.may_be_pm and last.half == "p" and start + HALF_A_DAY < end:  # "2-6pm"
        start += HALF_A_DAY
    on_a_12_hour_clock = last.may_be_pm and (int(first.hour) <= 12 or last.hour == "12")
    while end <= start:
        end += HALF_A_DAY if on_a_12_hour_clock else DAY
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
