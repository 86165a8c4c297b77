"""When a sale is for: its date, its slot or the time that the customer named, and when it is due."""

from datetime import date, datetime, timedelta

from commerce import delivery
from commerce.models import DeliveryOption, Quote, Sale
from commerce.orders import errors
from conversations import hours
from conversations.hours import ALL_DAY, DAY, HALF_A_DAY, Period, Shift
from conversations.models import Business

DATES_SUGGESTED = 4
# An order for a named time may be confirmed this much too late to be on time. It is then due that much later.
TIME_TO_ANSWER = timedelta(minutes=10)


def set_for_customer(quote: Quote, option: DeliveryOption, business: Business) -> None:
    """Raises CannotQuote for a time that cannot be had. The one that their order already has stands."""
    if keeps_its_time(quote, quote.amends):
        return
    is_unusual = business.is_closed() or bool(business.schedule.special_hours_on(business.now().date()))
    if option.is_scheduled or quote.delivery_date or quote.delivery_slot or is_unusual:  # it must say when it is for
        schedule(quote, option, business)
    if option.minutes and not quote.delivery_slot and (closing := _closing_time(business)):
        quote.expires_at = min(quote.expires_at, closing)


def keeps_its_time(quote: Quote, order: Sale | None) -> bool:
    terms = ("delivery_code", "delivery_date", "delivery_slot")
    return order is not None and all(getattr(quote, name) == getattr(order, name) for name in terms)


def schedule(quote: Quote, option: DeliveryOption, business: Business) -> None:
    """With no date, the first that has the slot. The quote then runs out when it is too late for that date."""
    if option.takes_a_time and quote.delivery_slot:
        day = _set_named_time(quote, option, business)
    else:
        slot = delivery.slot_named(option, quote.delivery_slot) if quote.delivery_slot else ""
        if slot is None:
            raise errors.SlotNotOffered(option.slots)
        day = _available_day(quote.delivery_date, option, business, slot=slot)
        if slot and slot not in (still_open := delivery.open_slots(option, day, business)):
            raise errors.SlotNotOffered(still_open)
        quote.delivery_date, quote.delivery_slot = day, slot
        if option.takes_a_time:
            _set_soonest_time(quote, day, business)
    slot = quote.delivery_slot if option.slots else ""
    quote.expires_at = min(quote.expires_at, delivery.last_moment(option, day, slot, business))


def still_holds(quote: Quote, business: Business) -> bool:
    """Only a customer's own new time is checked again. The quote is left as it would be placed now."""
    if quote.amends_id:
        return True
    if quote.due_at:  # the quote runs out when it is too late for it
        days = {business.schedule.day_of(quote.due_at + margin) for margin in (timedelta(minutes=-1), timedelta(0))}
        opening = (period for day in days for period in business.schedule.periods_on(day))
        return any(period.holds(Period(quote.due_at, quote.due_at)) for period in opening)
    if quote.delivery_date:
        return _can_schedule(quote, business)
    date_if_closed(quote, business)
    return True


def date_if_closed(quote: Quote, business: Business) -> None:
    """For one that is confirmed after closing time. Only its order gets the date, because the quote is not saved."""
    if quote.delivery_date is None and not quote.amends_id and business.is_closed():
        _can_schedule(quote, business)


def periods(sale: Sale, business: Business) -> list[Period]:
    """When the goods may be handed over, from now on. It is now for a sale that is for as soon as possible."""
    now, opening = business.now(), business.schedule
    times = hours.times_within(sale.delivery_slot)
    if times:
        found = opening.periods_on(sale.delivery_date or now.date(), times)
    elif sale.delivery_date and not (sale.minutes and sale.delivery_date == now.date()):
        found = opening.periods_on(sale.delivery_date) or opening.periods_on(sale.delivery_date, [ALL_DAY])
    else:
        found = []
    return [Period(max(start, now), end) for start, end in found if end >= now] or [Period(now, now)]


def slot_start(sale: Sale, business: Business) -> datetime | None:
    """None unless its slot gives a time. One with no date is for the day on which the sale was made."""
    times = hours.times_within(sale.delivery_slot)
    day = sale.delivery_date or sale.created_at.astimezone(business.zone).date()
    return business.schedule.midnight(day) + times[0].start if times else None


def named_time(sale: Sale, business: Business) -> datetime | None:
    """Where its slot is a single moment, such as "21:30". One that has passed today may be tonight's, as "00:15" is."""
    moment = slot_start(sale, business)
    if moment is None or any(start != end for start, end in hours.times_within(sale.delivery_slot)):
        return None
    now, opening = business.now(), business.schedule
    return moment + DAY if moment + HALF_A_DAY < now < moment + DAY <= opening.end_of(moment.date()) else moment


def due_time(quote: Quote, business: Business) -> datetime | None:
    """For the order that it becomes now. A time that staff gave stands, and so does one that the order had."""
    was_agreed = quote.user_id or (quote.amends and quote.amends.due_at == quote.due_at)
    if not quote.minutes or (quote.due_at and was_agreed):
        return quote.due_at
    soonest = (business.now() + _lead(quote)).replace(second=0, microsecond=0)
    return max(periods(quote, business)[0].start, soonest)


def _can_schedule(quote: Quote, business: Business) -> bool:
    option = DeliveryOption.objects.filter(code=quote.delivery_code).first()
    try:
        if option:
            schedule(quote, option, business)
    except errors.CannotQuote:
        return False
    return True


def _available_day(wanted: date | None, option: DeliveryOption, business: Business, *, slot: str = "") -> date:
    day = wanted or next(iter(delivery.next_dates(option, business, most=1, slot=slot)), None)
    if day is None or not delivery.is_available(option, day, business):
        raise errors.DateNotOffered(delivery.next_dates(option, business, most=DATES_SUGGESTED))
    return day


def _set_named_time(quote: Quote, option: DeliveryOption, business: Business) -> date:
    """Returns the day of business that it is in. A time after midnight may be in the shift of the evening before."""
    opening = business.schedule
    times = hours.times_within(quote.delivery_slot)
    after_midnight = [Shift(start + DAY, end + DAY) for start, end in times]
    soonest = business.now() + _lead(quote)

    def fits(day: date, shifts: list[Shift]) -> bool:
        is_in_time = bool(shifts) and soonest < opening.midnight(day) + shifts[-1].end
        return is_in_time and opening.is_open_throughout(day, shifts) and delivery.is_available(option, day, business)

    day = (quote.delivery_date or business.now().date()) - DAY
    shifts = after_midnight
    if not fits(day, shifts):
        day = _available_day(quote.delivery_date, option, business)
        shifts = times if fits(day, times) else after_midnight
    if not fits(day, shifts):
        raise errors.OutsideHours(day, delivery.hours_left(day, business), quote.minutes)
    _set_time(quote, opening.periods_on(day, shifts)[0].start.date(), times, business)
    return day


def _set_soonest_time(quote: Quote, day: date, business: Business) -> None:
    """For somebody who named no time, where they could not guess it."""
    opening, now = business.schedule, business.now()
    if not quote.minutes:
        if business.is_closed() or opening.special_hours_on(day):
            quote.delivery_slot = delivery.hours_left(day, business)
    elif business.is_closed() or day not in (now.date(), opening.day_of(now)):
        shift = next((period for period in opening.periods_on(day) if now < period.start), None)
        if shift:  # a delivery's own days may be ones on which the shop is shut
            due = min(shift.start + _lead(quote), shift.end)
            at = due - opening.midnight(due.date())
            _set_time(quote, due.date(), [Shift(at, at)], business)


def _set_time(quote: Quote, day: date, times: list[Shift], business: Business) -> None:
    quote.delivery_date, quote.delivery_slot = day, hours.shown(times)
    quote.due_at = named_time(quote, business)
    if quote.due_at:
        quote.expires_at = min(quote.expires_at, quote.due_at - max(_lead(quote) - TIME_TO_ANSWER, timedelta(0)))


def _closing_time(business: Business) -> datetime | None:
    """Of the shift that is running. A business with no hours has none."""
    opening, now = business.schedule, business.now()
    running = (period.end for period in opening.periods_on(opening.day_of(now)) if period.start <= now < period.end)
    closing = next(running, None)
    return closing if closing and opening.next_opening(closing) else None


def _lead(sale: Sale) -> timedelta:
    return timedelta(minutes=sale.minutes or 0)
