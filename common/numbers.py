"""Digits as people write them, with either decimal mark."""

import re
from decimal import Decimal

# By decimal mark: digits, perhaps in thousands with one other separator throughout, and then perhaps decimals.
WELL_FORMED = {
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:([.' ])\d{3})(?:\1\d{3})*|\d*)(?:,\d+)?"),
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:([,' ])\d{3})(?:\1\d{3})*|\d*)(?:\.\d+)?"),
}
DIGITS = r"[0-9]+(?:[.,][0-9]+)*"  # a number in a sentence
MOST_DIGITS = 24
LONGEST_ID = 18  # digits; more might not fit a column


def row_id(text: str) -> int | None:
    """The id that a URL or a form gives. For anything else it is None, which a lookup matches with no row."""
    return int(text) if text.isdecimal() and len(text) <= LONGEST_ID else None


def readings(digits: str) -> dict[str, Decimal]:
    """What they are worth under each decimal mark that fits them. "1.500" fits both."""
    unsigned = digits.removeprefix("-")
    found = {}
    for mark, pattern in WELL_FORMED.items():
        if unsigned and pattern.fullmatch(unsigned):
            value = Decimal(re.sub(rf"[^\d{mark}]", "", unsigned).replace(",", "."))
            found[mark] = -value if digits.startswith("-") else value
    return found


def value(digits: str) -> Decimal | None:
    """What they are worth in a chat, where "1.500" means thousands, because money has only two decimals."""
    return max(readings(digits).values(), default=None) if len(digits) <= MOST_DIGITS else None
