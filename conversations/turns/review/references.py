"""Reference numbers and links must be among those that the model was given."""

import re
from decimal import Decimal

from conversations.turns.review.reading import figures, numerals
from conversations.turns.review.reading.figures import Figure, Kind


def check(reply: str, given: str) -> list[str]:
    """Those of the reply that are not in `given`, as they are written."""
    refs = [figure for figure in figures.find(reply) if figure.kind == Kind.REF]
    numbers = _numbers(given) if refs else set()
    links = {_bare(link) for link in figures.links(given)}
    missing = [ref.written for ref in refs if ref.value not in numbers]
    return missing + [link for link in figures.links(reply) if _bare(link) not in links]


def is_some_other_number(figure: Figure, given: str, customer_said: list[str]) -> bool:
    """What only looks like an amount may be a stock level or a postcode that we gave the model."""
    if figure.kind != Kind.MAYBE_MONEY or figure.value not in _numbers(given):
        return False
    theirs = {one.value for text in customer_said for one in figures.find(text)}
    prices = {one.value for one in figures.find(given) if one.kind == Kind.MONEY}
    return figure.value not in theirs | prices


def _numbers(text: str) -> set[Decimal | None]:
    """Read whole and in parts, so that "1015,1016" gives both references."""
    numbers = {numerals.value(digits) for digits in re.findall(numerals.DIGITS, text)}
    return numbers | {Decimal(digits) for digits in re.findall(r"[0-9]{1,12}", text)}


def _bare(link: str) -> str:
    """The same for links that differ only in https://, www., the host's case or a final slash."""
    host, slash, path = re.sub(r"(?i)^(https?://)?(www\.)?", "", link).partition("/")
    return (host.lower() + slash + path).rstrip("/")
