"""Opening hours: split shifts, shifts past midnight, closed dates and special hours, in the business's time zone."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.text import plain

# "09:00", "9", "8.30", "5 pm", "18 hs".
TIME = r"(\d{1,2})(?:[:.]([0-5]\d))?(?: ?(?:([ap])\.? ?m\b\.?|h(?:r?s)?\b\.?))?"
SHIFT = re.compile(rf"(?:(?:de|from) )?{TIME}\s*(?:-|–|a|to)\s*{TIME}", re.IGNORECASE)
BETWEEN_SHIFTS = re.compile(r"[,;]|\by\b|\band\b")
CLOSED = ("closed", "cerrado", "cerrada", "cerramos", "no abre", "no abrimos", "fechado")
# "25/12", "25/12/2027" or "25-12-27". Without a year, "12-25" is already how a date is stored.
LOCAL_DATE = re.compile(r"(?<![\d/:-])(\d\d?)([/-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\d/:-])")
BETWEEN_DATES = re.compile(r"(?<=\d) +(?:-|–|a|al|to|hasta) +(?=\d+[/-])")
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
        """Such as "09:00-13:00", or "16:00" for a single moment."""
        return "-".join(f"{one.seconds // 3600:02}:{one.seconds // 60 % 60:02}" for one in dict.fromkeys(self))

    @property
    def is_overnight(self) -> bool:
        return self.end > DAY


class Period(NamedTuple):
    """Both ends are included, and they are the same for a single moment."""

    start: datetime
    end: datetime

    def holds(self, other: "Period") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Period") -> bool:
        return self.holds(other) or (self.start < other.end and other.start < self.end)


class TypedTime(NamedTuple):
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


class Dates(NamedTuple):
    """Two ISO dates, or two MM-DD for every year. Both are included."""

    first: str
    last: str

    def __str__(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"

    def includes(self, day: date) -> bool:
        written = day.isoformat()[-len(self.first) :]  # without its year, for those of every year
        if self.first > self.last:  # over New Year, such as 12-24..01-02
            return written >= self.first or written <= self.last
        return self.first <= written <= self.last


class Special(NamedTuple):
    """Hours that take the place of the weekday's on those dates."""

    dates: Dates
    shifts: list[Shift]


ALL_DAY = Shift(timedelta(0), DAY)


@dataclass(frozen=True)
class Schedule:
    zone: ZoneInfo
    week: list[list[Shift]]  # from Monday
    closed: list[Dates]
    special: list[Special] = field(default_factory=list)

    def next_opening(self, now: datetime) -> datetime | None:
        """None while open."""
        yesterday = now.astimezone(self.zone).date() - timedelta(days=1)  # its last shift may still be running
        for offset in range(DAYS_SEARCHED + 1):
            day = yesterday + timedelta(days=offset)
            midnight = self.midnight(day)
            for start, end in self.shifts_on(day):
                if now < midnight + start:
                    # Through UTC, so that an hour skipped by daylight saving becomes one that exists.
                    return (midnight + start).astimezone(UTC).astimezone(self.zone)
                if now < midnight + end:
                    return None
        return None

    def midnight(self, day: date) -> datetime:
        """The moment from which that day's shifts are counted."""
        return datetime.combine(day, time(), self.zone)

    def day_of(self, moment: datetime) -> date:
        """The day whose business a moment belongs to. That is the day before, while its last shift still runs."""
        today = moment.astimezone(self.zone).date()
        return today - DAY if moment < self.end_of(today - DAY) else today

    def end_of(self, day: date) -> datetime:
        """The next midnight, or the end of a shift that runs past it."""
        return self.midnight(day) + max([DAY, *(shift.end for shift in self.shifts_on(day))])

    def periods_on(self, day: date, shifts: list[Shift] | None = None) -> list[Period]:
        """Those shifts on that day, or else the ones in which the business is open."""
        midnight = self.midnight(day)
        return [Period(midnight + start, midnight + end) for start, end in shifts or self.shifts_on(day)]

    def is_closed_date(self, day: date) -> bool:
        return any(closed.includes(day) for closed in self.closed)

    def special_hours_on(self, day: date) -> list[Shift]:
        """Of the last line that has the day, or none."""
        return next((special.shifts for special in reversed(self.special) if special.dates.includes(day)), [])

    def usual_hours_on(self, day: date) -> list[Shift]:
        """With no hours set, it is open all day."""
        return self.week[day.weekday()] if any(self.week) else [ALL_DAY]

    def shifts_on(self, day: date) -> list[Shift]:
        return [] if self.is_closed_date(day) else self.special_hours_on(day) or self.usual_hours_on(day)

    def is_open_throughout(self, day: date, times: list[Shift]) -> bool:
        shifts = self.shifts_on(day)
        return all(any(shift.start <= one.start and one.end <= shift.end for shift in shifts) for one in times)


def shown(shifts: list[Shift]) -> str:
    return ", ".join(map(str, shifts))


def times_within(text: str) -> list[Shift]:
    """The hours in a text such as "Mañana (9 a 13)", or the one moment that a text such as "16:00" is."""
    if moment := re.fullmatch(TIME, text.strip().lower()):
        at = TypedTime(*moment.groups("")).time
        return [Shift(at, at)] if at < DAY else []
    return [shift for match in SHIFT.finditer(text) if (shift := shift_within(match[0]))]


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
    for part in _shifts_in(text):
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
    read = [overnight % {"shift": shift} if shift.is_overnight else str(shift) for shift in parse_shifts(text)]
    return ", ".join(read) or _("closed")


def says_closed(text: str) -> bool:
    return plain(text) in CLOSED


def with_stored_dates(text: str, *, day_first: bool) -> str:
    """Rewrites closed dates that were typed in the local way, such as "25/12", as they are stored."""

    def stored(typed: re.Match[str]) -> str:
        first, mark, second, year = int(typed[1]), typed[2], int(typed[3]), typed[4]
        is_day_first = first > 12 or (second <= 12 and day_first and bool(mark == "/" or year))
        month, day = (second, first) if is_day_first else (first, second)
        written = f"{f'20{year}'[-4:]}-{month:02}-{day:02}" if year else f"{month:02}-{day:02}"
        return written if _is_valid(Dates(written, written)) else typed[0]

    return LOCAL_DATE.sub(stored, BETWEEN_DATES.sub("..", text))


def special_with_stored_dates(text: str, *, day_first: bool) -> str:
    """As `with_stored_dates`, for the date that begins each line of special hours."""
    dates = re.compile(r"^ *[\d/-]+(?: *\.\. *[\d/-]+| +(?:al|hasta|to|a) +\d+/[\d/]+)?", re.MULTILINE)
    return dates.sub(lambda found: with_stored_dates(found[0], day_first=day_first), text)


def parse_closed(text: str) -> list[Dates]:
    ranges = []
    for part in re.sub(r"\s*\.\.\s*", "..", text).replace(",", " ").split():
        first, _dots, last = part.partition("..")
        closed = Dates(first, last or first)
        if not _is_valid(closed):
            raise ValidationError(_("“%(part)s” is not a date. Write it like 2027-03-24.") % {"part": part})
        ranges.append(closed)
    return ranges


def parse_special(text: str) -> list[Special]:
    return [Special(dates, parse_shifts(shifts)) for dates, shifts in _special_lines(text)]


# Migrations name these four by their path.


def validate_shifts(text: str) -> None:
    """Stricter than reading, because hours that are already stored must go on being read."""
    parse_shifts(text)
    for part in _shifts_in(text)[:1]:
        first, last = _ends(part)
        if first.may_be_pm and last.may_be_pm and int(first.hour) <= LATEST_DOUBTFUL_HOUR:
            doubt = _("“%(part)s” could be morning or afternoon. Write it like 15:00-19:00, or like 3pm-7pm.")
            raise ValidationError(doubt % {"part": part})


def validate_closed(text: str) -> None:
    parse_closed(text)


def validate_special(text: str) -> None:
    for _dates, shifts in _special_lines(text):
        validate_shifts(shifts)


def validate_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Unknown time zone. Write it like Europe/Madrid."))


def _special_lines(text: str) -> Iterator[tuple[Dates, str]]:
    for line in filter(str.strip, re.sub(r" *\.\. *", "..", text).splitlines()):
        dates, *shifts = line.split(maxsplit=1)
        found = parse_closed(dates.rstrip(":"))
        if len(found) != 1 or not _parts("".join(shifts)):
            problem = _("“%(line)s” needs one date and then its hours. Write it like 12-31 09:00-13:00.")
            raise ValidationError(problem % {"line": line.strip()})
        yield found[0], shifts[0]


def _shifts_in(text: str) -> list[str]:
    return [] if says_closed(text) else _parts(text)


def _parts(text: str) -> list[str]:
    return [part.strip() for part in BETWEEN_SHIFTS.split(text) if part.strip()]


def _ends(text: str) -> tuple[TypedTime, TypedTime]:
    if match := SHIFT.fullmatch(text):
        groups = [group.lower() for group in match.groups("")]
        first, last = TypedTime(*groups[:3]), TypedTime(*groups[3:])
        if int(first.hour) <= 23 and int(last.hour) <= 24:
            return first, last
    raise ValidationError(_("“%(part)s” is not a shift. Write it like 09:00-13:00.") % {"part": text})


def _shift(first: TypedTime, last: TypedTime) -> Shift:
    """It ends at the first time after its start that `last` can mean, so "9-5" ends at 17:00 and "20-2" at 02:00."""
    start, end = first.time, last.time
    if first.may_be_pm and last.half == "p" and start + HALF_A_DAY < end:  # "2-6pm"
        start += HALF_A_DAY
    on_a_12_hour_clock = last.may_be_pm and (int(first.hour) <= 12 or last.hour == "12")
    while end <= start:
        end += HALF_A_DAY if on_a_12_hour_clock else DAY
    return Shift(start, end)


def _is_valid(closed: Dates) -> bool:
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
def parse_schedule(zone: ZoneInfo, week: tuple[str, ...], closed: str, special: str) -> Schedule:
    specials = parse_special(special)
    closed_dates = parse_closed(closed) + [line.dates for line in specials if not line.shifts]
    return Schedule(zone, [parse_shifts(day) for day in week], closed_dates, [line for line in specials if line.shifts])
