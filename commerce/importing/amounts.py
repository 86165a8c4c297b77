"""Numbers in cells, as people write them. One that can be read two ways is never guessed."""

import re
from collections.abc import Iterable
from decimal import Decimal

from babel.numbers import get_currency_symbol
from django.utils.translation import gettext as _

from common.tables import Cell
from common.text import fold

SIGNED = re.compile(r"([^\d.,-]*)(-?[\d.,][\d.,'’ ]*?)(?:[.,]-)?([^\d.,][^\d]*)?")
READINGS = {
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:([.' ])\d{3})(?:\1\d{3})*|\d*)(?:,\d+)?"),
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:([,' ])\d{3})(?:\1\d{3})*|\d*)(?:\.\d+)?"),
}


class BadCell(ValueError):
    pass


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The mark that the file's unambiguous numbers agree on."""
    marks = set()
    for cell in set(cells):
        if isinstance(cell, str) and (parts := _parts(cell)) and len(readings := _readings(parts[1])) == 1:
            marks |= set(readings)
    return marks.pop() if len(marks) == 1 else None


def number(cell: Cell, *, mark: str | None, currency: str | None = None) -> Decimal:
    """`currency` is the one that a sign, if there is one, must stand for."""
    if isinstance(cell, float):
        return Decimal(repr(cell))
    if re.fullmatch(r"\d([.,]\d{1,15})?[eE][+-]?\d\d?", cell):
        return Decimal(cell.replace(",", "."))
    parts = _parts(cell)
    readings = _readings(parts[1]) if parts else {}
    if not parts or not readings or (parts[0] and not currency):
        raise BadCell(_("“%(cell)s” is not a number.") % {"cell": cell})
    if parts[0] and currency and parts[0] not in _signs(currency):
        raise BadCell(_("“%(cell)s” is not an amount in %(currency)s.") % {"cell": cell, "currency": currency})
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark:
        return readings[mark]
    small, large = sorted(readings.values())
    message = _("“%(cell)s” could be %(large)s or %(small)s. Write its cents, or choose the decimal mark.")
    raise BadCell(message % {"cell": cell, "large": large, "small": small.normalize()})


def _parts(cell: str) -> tuple[str, str] | None:
    """The currency sign and the digits."""
    match = SIGNED.fullmatch(fold(cell).replace("−", "-").replace("s/.", "s/").strip()) if len(cell) < 50 else None
    return (re.sub(r"[\s.]", "", match[1] + (match[3] or "")), match[2].replace("’", "'").strip()) if match else None


def _readings(digits: str) -> dict[str, Decimal]:
    sign, bare = (-1, digits[1:]) if digits.startswith("-") else (1, digits)
    return {
        mark: sign * Decimal(re.sub(rf"[^\d{mark}]", "", bare).replace(",", "."))
        for mark, pattern in READINGS.items()
        if bare and pattern.fullmatch(bare)
    }


def _signs(currency: str) -> set[str]:
    code = currency.lower()
    symbols = {fold(get_currency_symbol(currency, locale)) for locale in ("en", "es", "es_419", "es_PE")}
    return {"$", code, f"{code[:2]}$", f"{code}$", f"${code}", *symbols} | (
        {"u$s", "dolares"} if currency == "USD" else {"euros"} if currency == "EUR" else {"pesos", "$pesos"}
    )
