"""Numbers in cells, as people write them. One that can be read two ways is never guessed."""

import functools
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_symbol, is_currency
from django.utils.translation import gettext as _

from commerce.importing.layouts import WORDS
from common import numbers
from common.reading.tables import Cell
from common.text import fold

LONGEST_CELL = 49
# "$ 1.234,50", "1'234.50 CHF", "1500.-"
WITH_CURRENCY = re.compile(r"(?P<before>[^\d.,-]*)(?P<digits>-?[\d.,][\d.,'’ ]*?)(?:[.,]-)?(?P<after>[^\d.,][^\d]*)?")
# "1,5E+06", as a spreadsheet writes a large number
WITH_EXPONENT = re.compile(r"\d([.,]\d{1,15})?[eE][+-]?\d\d?")
# "1.200" or "1,200", but not "1.000", which a system may write for one.
SURELY_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?P<separator>[.,])(?!000)\d{3}")
ZERO = re.compile(r"[^\d#]*0[0.,]*\D*")  # "$ 0,00", but not "#DIV/0!"
CURRENCY_WORDS = {"USD": {"u$s", "dolar", "dolares"}, "EUR": {"euro", "euros"}}
WORDS_FOR_PESOS = {"pesos", "$pesos"}


class BadCell(ValueError):
    pass


class _Written(NamedTuple):
    currency_sign: str
    readings: dict[str, Decimal]  # what it is worth under each decimal mark that fits it


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The mark that the file's unambiguous numbers agree on."""
    marks: set[str] = set()
    for cell in set(cells):
        readings = _read(cell).readings if isinstance(cell, str) else {}
        if len(readings) == 1:
            marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def number(cell: Cell, *, mark: str | None, currency: str | None = None) -> Decimal:
    """`currency` is the one that a sign, if there is one, must stand for."""
    if isinstance(cell, float):
        return Decimal(repr(cell))
    if WITH_EXPONENT.fullmatch(cell):
        digits, _e, exponent = cell.lower().partition("e")
        return min(numbers.readings(digits).values()).scaleb(int(exponent))
    sign, readings = _read(cell)
    if not readings or (sign and not currency):
        raise BadCell(_("“%(cell)s” is not a number.") % {"cell": cell})
    if sign and currency and sign not in _signs_of(currency):
        raise BadCell(_("“%(cell)s” is not an amount in %(currency)s.") % {"cell": cell, "currency": currency})
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark:
        return readings[mark]
    small, large = sorted(readings.values())
    message = _("“%(cell)s” could be %(large)s or %(small)s. Write its cents, or choose the decimal mark.")
    raise BadCell(message % {"cell": cell, "large": large, "small": small.normalize()})


def is_one(cell: Cell) -> bool:
    """Whether it is written like an amount, in any currency."""
    return isinstance(cell, float) or bool(_read(cell).readings or WITH_EXPONENT.fullmatch(cell))


def is_nothing(text: str) -> bool:
    """Whether it is empty, a dash or zero."""
    return text in WORDS["not_given"] or bool(ZERO.fullmatch(text))


def names_another_currency(text: str, currency: str) -> bool:
    """For a column of currencies. What names none that we know, such as "MN", is taken for the business's own."""
    sign = re.sub(r"[\s.]", "", fold(text))
    is_known = is_currency(sign.upper()) or any(sign in _signs_of(code) for code in CURRENCY_WORDS)
    return is_known and sign not in _signs_of(currency)


def mark_if_whole(cell: Cell) -> str | None:
    """The decimal mark that follows from knowing that this number has no decimals."""
    grouped = SURELY_THOUSANDS.fullmatch(cell) if isinstance(cell, str) else None
    if grouped is None:
        return None
    return "." if grouped["separator"] == "," else ","


def _read(cell: str) -> _Written:
    # The point of "S/." is part of the sol's sign, and would be taken for a decimal mark.
    text = fold(cell).replace("−", "-").replace("s/.", "s/").strip()
    match = WITH_CURRENCY.fullmatch(text) if len(cell) <= LONGEST_CELL else None
    if match is None:
        return _Written("", {})
    sign = re.sub(r"[\s.]", "", match["before"] + (match["after"] or ""))
    return _Written(sign, numbers.readings(match["digits"].replace("’", "'").strip()))


@functools.cache
def _signs_of(currency: str) -> set[str]:
    code = currency.lower()
    symbols = {fold(get_currency_symbol(currency, locale)) for locale in ("en", "es", "es_419", "es_PE")}
    with_dollar_sign = {"$", f"{code[:2]}$", f"{code}$", f"${code}"}
    return {code} | symbols | with_dollar_sign | CURRENCY_WORDS.get(currency, WORDS_FOR_PESOS)
