"""Whether a sale's goods can be had at the time that it is for: not sold out, within their hours, and with notice.

What an order already has stands. Only what it grows by is checked, and all of it if it moves to another time.
"""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from commerce.catalogue.how_sold import selling_hours
from commerce.catalogue.how_sold.selling_hours import Limits
from commerce.models import DeliveryOption, Product, ProductOption, Quote, SoldLine
from commerce.orders import errors
from commerce.orders.checks import scheduling
from conversations.hours import Period
from conversations.models import Business

DAYS_SEARCHED = 15  # for the soonest time that would do
TIMES_APART = timedelta(minutes=15)


@dataclass(frozen=True)
class _Thing:
    """A product or an option that a line has."""

    line: SoldLine
    name: str
    sold_out_until: datetime | None
    limits: Limits
    ordered_at: datetime  # from which its notice counts


def check(quote: Quote, lines: Sequence[SoldLine], option: DeliveryOption | None, business: Business) -> None:
    """Raises NotThen. With no `option`, as for staff, only what is sold out is refused.

    The quote is made to run out when it would be too late for the notice that its goods need.
    """
    things = _things(quote, lines, business)
    if refusal := _refusal(things, quote, option, business):
        refusal.soonest = _soonest(things, quote, option, business) if option else None
        raise refusal
    start = scheduling.periods(quote, business)[0].start
    for thing in things:
        if option and thing.limits.notice and thing.ordered_at >= quote.created_at:
            quote.expires_at = min(quote.expires_at, start - thing.limits.notice)


def is_still_in_hours(quote: Quote, business: Business) -> bool:
    """For a customer's quote, as it is confirmed."""
    option = DeliveryOption.objects.filter(code=quote.delivery_code).first() if selling_hours.are_used() else None
    if option is None:
        return True
    periods = scheduling.periods(quote, business)
    things = _things(quote, list(quote.lines.all()), business)
    return all(_is_in_hours(thing, quote, periods, option, business) for thing in things)


def require_none_sold_out(quote: Quote, lines: Sequence[SoldLine], business: Business) -> None:
    """For a quote that is being confirmed. Raises OutOfStock."""
    if refusal := _refusal(_things(quote, lines, business), quote, None, business):
        raise errors.OutOfStock(refusal.name)


def _things(quote: Quote, lines: Sequence[SoldLine], business: Business) -> list[_Thing]:
    order = quote.amends
    had = _counted(list(order.lines.all()) if order else [])
    wanted = _counted(lines)
    has_moved = not scheduling.keeps_its_time(quote, order)
    products = Product.objects.in_bulk({pk for model, pk in wanted if model is Product})
    options = ProductOption.objects.in_bulk({pk for model, pk in wanted if model is ProductOption})
    things = []
    for line in lines:
        for model, pk in _counted([line]):
            row = products.get(pk) if model is Product else options.get(pk)
            if row is None:
                continue
            limits = selling_hours.of(row) if isinstance(row, Product) else Limits([], 0)
            if wanted[model, pk] > had[model, pk] and not line.asked_quantity:  # a weighing asks for no more
                things.append(_Thing(line, row.name, row.sold_out_until, limits, business.now()))
            elif order and has_moved:
                # Goods that were ordered for today are set aside, and those for another day are not.
                was_for_later = scheduling.periods(order, business)[0].start >= (row.sold_out_until or business.now())
                until = row.sold_out_until if was_for_later else None
                things.append(_Thing(line, row.name, until, limits, order.created_at))
    return things


def _counted(lines: Sequence[SoldLine]) -> Counter[tuple[type, int]]:
    """How much of each product and option they have, by its model and its id."""
    counts: Counter[tuple[type, int]] = Counter()
    for line in lines:
        for need in (need for need in line.needs if need.product_id):
            counts[Product, need.product_id] += need.quantity  # type: ignore[index, assignment]
        for pick in line.picks:
            counts[ProductOption, pick.option_id] += pick.quantity * line.quantity  # type: ignore[assignment]
    return counts


def _refusal(
    things: list[_Thing], quote: Quote, option: DeliveryOption | None, business: Business
) -> errors.NotThen | None:
    periods = scheduling.periods(quote, business)
    for thing in things:
        if thing.sold_out_until and periods[0].start < thing.sold_out_until:
            return errors.NotThen(thing.line.key, thing.name, limits=None)
        if option and not _is_in_hours(thing, quote, periods, option, business):
            return errors.NotThen(thing.line.key, thing.name, thing.limits)
    return None


def _is_in_hours(
    thing: _Thing, quote: Quote, periods: list[Period], option: DeliveryOption, business: Business
) -> bool:
    """Where the customer could choose a narrower time, all of it must be within the hours. Otherwise some must."""
    limits = thing.limits
    if limits.notice and periods[0].start < thing.ordered_at + limits.notice:
        return False
    if not limits.windows:
        return True
    sold = limits.periods_around(periods[0].start.date(), business.schedule)
    if option.takes_a_time or (option.slots and not quote.delivery_slot):
        return all(any(one.holds(period) for one in sold) for period in periods)
    return any(one.overlaps(period) for one in sold for period in periods)


def _soonest(things: list[_Thing], quote: Quote, option: DeliveryOption, business: Business) -> tuple[date, str] | None:
    """The first date and slot at which all of it can be had, with time for the customer to answer."""
    longest_notice = max(thing.limits.notice for thing in things)
    earliest = business.now() + max(longest_notice, timedelta(minutes=quote.minutes or 0)) + TIMES_APART
    for day, slot in _times_from(earliest, option, business):
        trial = copy.copy(quote)
        trial.delivery_date, trial.delivery_slot = day, slot
        try:
            scheduling.schedule(trial, option, business)
        except errors.CannotQuote:
            continue
        if not _refusal(things, trial, option, business):
            return day, slot
    return None


def _times_from(earliest: datetime, option: DeliveryOption, business: Business) -> Iterator[tuple[date, str]]:
    for day in (earliest.date() + timedelta(days=ahead) for ahead in range(DAYS_SEARCHED)):
        if not option.takes_a_time:
            yield from ((day, slot) for slot in option.slots or [""])
            continue
        for start, end in business.schedule.periods_on(day):
            moments = (start + TIMES_APART * step for step in range((end - start) // TIMES_APART))
            yield from ((moment.date(), f"{moment:%H:%M}") for moment in moments if moment >= earliest)
