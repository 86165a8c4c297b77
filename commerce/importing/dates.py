"""Dates in a spreadsheet's cells. As with the decimal mark, the rest of the file says how to read 02/03/2027."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date, datetime

from babel.dates import get_month_names
from django.utils.translation import gettext as _

from commerce.importing.amounts import BadCell
from common.text import plain

DAY_FIRST, MONTH_FIRST = "%d %m", "%m %d"
MONTHS = {name[:3].lower(): number for code in ("en", "es") for number, name in get_month_names(locale=code).items()}


def order_of(cells: Iterable[str], *, usually_day_first: bool) -> str | None:
    """The order that the file's unambiguous dates agree on, or the usual one if it has none. None if they disagree."""
    orders = {order for readings in map(_readings, set(cells)) if len(readings) == 1 for order in readings}
    if not orders:
        return DAY_FIRST if usually_day_first else MONTH_FIRST
    return orders.pop() if len(orders) == 1 else None


def day(cell: str, *, order: str | None) -> date:
    readings = _readings(cell)
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if not readings:
        raise BadCell(_("“%(part)s” is not a date. Write it like 2027-03-24.") % {"part": cell})
    if not order:
        problem = _("“%(cell)s” could be two dates, because the file has both orders. Write it like 2027-03-24.")
        raise BadCell(problem % {"cell": cell})
    return readings[order]


def _readings(cell: str) -> dict[str, date]:
    """What it is in each order. One that begins with its year, or names its month, is the same in both."""
    parts = re.findall(r"\d+|[a-z]{3,}", plain(cell))[:3]  # a time may follow
    if len(parts) < 3:
        return {}
    numbers = " ".join(str(MONTHS.get(part[:3], part)) for part in parts)
    year = "%Y" if len(parts[2]) == 4 else "%y"
    readings = {}
    for order in (DAY_FIRST, MONTH_FIRST):
        if parts[0].isalpha():
            pattern = f"{MONTH_FIRST} {year}"
        elif len(parts[0]) == 4:
            pattern = f"%Y {MONTH_FIRST}"
        else:
            pattern = f"{DAY_FIRST if parts[1].isalpha() else order} {year}"
        with contextlib.suppress(ValueError):
            readings[order] = datetime.strptime(numbers, pattern).date()  # noqa: DTZ007
    return readings
