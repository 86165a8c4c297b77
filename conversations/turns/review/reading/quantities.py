"""How much of something a piece of simplified text speaks of."""

import functools
import re
from dataclasses import dataclass
from decimal import Decimal

from conversations.turns.review.reading import numerals
from conversations.turns.review.reading.cues import any_of

LARGE_UNIT = any_of("kg, kgs, k, kilos?, l, lts?, litros?, liters?, litres?, m, mts?, metros?, meters?, metres?")
THOUSANDTH = any_of("g, grs?, gramos?, grams?, ml, cc")
QUANTITY = re.compile(
    rf"(?<![\d.,#$])(?<!\$ )(?P<number>{numerals.DIGITS})(?![\d%]|[.,]\d| %)"
    rf"(?: ?(?:(?P<large>{LARGE_UNIT})|(?P<small>{THOUSANDTH}))\b)?"
)
# Each way of saying a part of a kilo, a litre or a metre, and what it adds to the whole number before it, if any.
FRACTIONS = [
    (re.compile(rf"\b(?:(?P<whole>\d+) |un |a )?{LARGE_UNIT} (?:y medio|and a half)\b"), Decimal("0.5"), 1),
    (re.compile(rf"\b(?:(?P<whole>\d+) |un )?{LARGE_UNIT} y cuarto\b"), Decimal("0.25"), 1),
    (re.compile(rf"\b(?:(?P<whole>\d+) )?(?:medio|half an?|1[/⁄]2) ?{LARGE_UNIT}\b"), Decimal("0.5"), 0),
    (re.compile(r"\b(?P<whole>)(?:medio|1[/⁄]2)(?= de\b)"), Decimal("0.5"), 0),
    (re.compile(rf"\b(?P<whole>)(?:3 cuartos|3[/⁄]4)(?: ?(?:de )?{LARGE_UNIT}\b|(?= de\b))"), Decimal("0.75"), 0),
    (
        re.compile(rf"\b(?P<whole>)(?:cuarto|cuartito|quarter|1[/⁄]4(?![/\d]))(?: ?(?:de |of a )?{LARGE_UNIT})?\b"),
        Decimal("0.25"),
        0,
    ),
]
GRAMS_FROM = 50  # "300 de queso" is grams, and "3 de queso" kilos
LARGEST = 10**6


@dataclass(frozen=True)
class Quantity:
    number: Decimal  # as it is written
    measure: Decimal | None  # in kilos, litres or metres, if it is written with a unit
    start: int

    def of(self, *, is_measured: bool) -> Decimal | None:
        """In the unit that a product is sold by. For one that is sold in pieces, "750 ml" is a size and no quantity."""
        if not is_measured:
            return self.number if self.measure is None else None
        if self.measure is not None:
            return self.measure
        return self.number / 1000 if self.number >= GRAMS_FROM else self.number


def fractions_in_digits(text: str) -> str:
    """ "Medio kilo" becomes "0.5 kg", and so does "medio litro": only the number matters."""
    for pattern, part, assumed_whole in FRACTIONS:
        for said in reversed(list(pattern.finditer(text))):
            number = part + int((said["whole"] or "")[:6] or assumed_whole)
            text = f"{text[: said.start()]}{number} kg{text[said.end() :]}"
    return text


@functools.lru_cache(maxsize=4096)
def find(text: str) -> list[Quantity]:
    found = []
    for match in QUANTITY.finditer(text):
        number = numerals.value(match["number"])
        if not number or number > LARGEST:
            continue
        measure = None
        if match["large"]:
            measure = number
        elif match["small"]:
            measure = number / 1000
        found.append(Quantity(number, measure, match.start()))
    return found
