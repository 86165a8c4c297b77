"""When and where a delivery option goes."""

import re
from datetime import date, datetime, time, timedelta
from itertools import islice

from commerce.models import DeliveryOption
from commerce.models.terms import Weekday
from common.text import plain, words
from conversations import hours
from conversations.models import Business

FURTHEST = timedelta(days=120)
# "Av. Avellaneda 1200" is a street, although Avellaneda is also a town.
NOT_A_STREET = r"(?! (?:al )?\d)"


def next_dates(option: DeliveryOption, business: Business, *, most: int, slot: str = "") -> list[date]:
    """With `slot`, only the dates that have it."""
    today = business.now().date()
    days = (today + timedelta(days=ahead) for ahead in range(FURTHEST.days + 1))
    available = (day for day in days if is_available(option, day, business))
    return list(islice((day for day in available if not slot or slot in open_slots(option, day, business)), most))


def is_available(option: DeliveryOption, day: date, business: Business) -> bool:
    """Whether an order that is confirmed now can be for that day."""
    now = business.now()
    if not business.schedule.day_of(now) <= day <= now.date() + FURTHEST or now >= last_moment(
        option, day, "", business
    ):
        return False
    if option.slots and not open_slots(option, day, business):
        return False
    schedule = business.schedule
    if option.days:  # they hold even on a weekday when the shop itself is shut
        return Weekday.values[day.weekday()] in option.days and not schedule.is_closed_date(day)
    return bool(schedule.shifts_on(day))


def open_slots(option: DeliveryOption, day: date, business: Business) -> list[str]:
    return [
        slot
        for slot in option.slots
        if business.now() < last_moment(option, day, slot, business) and _fits_special_hours(slot, day, business)
    ]


def _fits_special_hours(slot: str, day: date, business: Business) -> bool:
    """A slot whose name gives no hours fits only a day that has lost none of its usual ones."""
    schedule = business.schedule
    if not schedule.special_hours_on(day):
        return True
    return schedule.is_open_throughout(day, hours.times_within(slot) or schedule.usual_hours_on(day))


def last_moment(option: DeliveryOption, day: date, slot: str, business: Business) -> datetime:
    """For confirming an order for that day: the first of the cut-off, the end of the slot, and closing time.

    A delivery whose slots have hours of their own may go on after the shop has closed.
    """
    schedule = business.schedule
    moments = [schedule.end_of(day)]
    if option.cutoff or option.notice_days:
        last_day = day - timedelta(days=option.notice_days)
        moments.append(datetime.combine(last_day, option.cutoff or time.max, business.zone))
    ends = hours.times_within(slot)[-1:]
    if option.is_pickup or not any(map(hours.times_within, option.slots)):
        ends += schedule.shifts_on(day)[-1:]
    return min(moments + [schedule.midnight(day) + shift.end for shift in ends])


def hours_left(day: date, business: Business) -> str:
    """When the shop is open on that day, from now on. It is empty if that is all day."""
    schedule = business.schedule
    left = [shift for shift in schedule.shifts_on(day) if business.now() < schedule.midnight(day) + shift.end]
    return "" if left == [hours.ALL_DAY] else hours.shown(left)


def slot_named(option: DeliveryOption, said: str) -> str | None:
    """The option's slot with that text, or the only one that has all of its words."""
    same = [slot for slot in option.slots if plain(slot) == plain(said)]
    having_the_words = [slot for slot in option.slots if words(said) and set(words(said)) <= set(words(slot))]
    found = same or having_the_words
    return found[0] if len(found) == 1 else None


def options_covering(address: str, options: list[DeliveryOption]) -> list[DeliveryOption]:
    """Those with a place that the address names."""
    # Each part on its own, so that the postcode in "Flores, 1406" is not taken for a street's number.
    parts = [plain(part) for part in address.split(",")]

    def is_named(place: str) -> bool:
        pattern = rf"\b{re.escape(plain(place))}\b{NOT_A_STREET}"
        return bool(plain(place)) and any(re.search(pattern, part) for part in parts)

    return [option for option in options if any(is_named(place) for place in option.places)]
