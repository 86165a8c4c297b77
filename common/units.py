"""Units of weight, volume and length, and the quantities that a text speaks of."""

import functools
import re
from dataclasses import dataclass
from decimal import Decimal

from common import numbers

SPELLINGS = {
    "kg": "kg kgs kgr kgrs k kl kilo kilos kilogramo kilogramos kilogram kilograms",
    "l": "l lt lts ltr ltrs litro litros liter liters litre litres",
    "m": "m mt mts mtr mtrs metro metros meter meters metre metres",
    "g": "g gr grs gramo gramos gram grams",
    "ml": "ml cc",
    "cm": "cm",
    "mm": "mm",
}
MEASURES = ("kg", "l", "m")  # a product may be sold by these
PIECES = ("u", "un", "und", "unid", "unidad", "unidades", "unit", "units")
UNITS = {spelling: unit for unit, spellings in SPELLINGS.items() for spelling in spellings.split()}
# The size of each spelling's unit. Kilos, litres and metres share one scale, since "un kilo" is said of a litre too.
_THOUSANDTHS = {"kg": 1000, "l": 1000, "m": 1000, "cm": 10, "g": 1, "ml": 1, "mm": 1}
THOUSANDTHS = {spelling: _THOUSANDTHS[unit] for spelling, unit in UNITS.items()}

# Patterns for folded text.
ANY_UNIT = "(?:{})".format("|".join(UNITS))
ANY_MEASURE = "(?:{})".format("|".join(spelling for spelling, unit in UNITS.items() if unit in MEASURES))
QUANTITY = re.compile(
    rf"(?<![\d.,#$])(?<!\$ )(?P<number>{numbers.DIGITS})(?![\d%]|[.,]\d| %)(?: ?(?P<unit>{ANY_UNIT})\b)?"
)
# Each way of saying a part of a measure, that part, and the whole number that is meant if none comes before it.
FRACTIONS = [
    (re.compile(rf"\b(?:(?P<whole>\d{{1,6}}) |un |a )?{ANY_MEASURE} (?:y medio|and a half)\b"), "0.5", 1),
    (re.compile(rf"\b(?:(?P<whole>\d{{1,6}}) |un )?{ANY_MEASURE} y cuarto\b"), "0.25", 1),
    (re.compile(rf"\b(?:(?P<whole>\d{{1,6}}) )?(?:medio|half an?|1[/⁄]2) ?{ANY_MEASURE}\b"), "0.5", 0),
    (re.compile(r"\b(?:medio|1[/⁄]2)(?= de\b)"), "0.5", 0),
    (re.compile(rf"\b(?:3 cuartos|3[/⁄]4)(?: ?(?:de )?{ANY_MEASURE}\b|(?= de\b))"), "0.75", 0),
    (re.compile(rf"\b(?:cuarto|cuartito|quarter|1[/⁄]4(?![/\d]))(?: ?(?:de |of a )?{ANY_MEASURE})?\b"), "0.25", 0),
]
GRAMS_FROM = 50  # "300 de queso" is grams, and "3 de queso" kilos
LARGEST = 10**6


@dataclass(frozen=True)
class WrittenQuantity:
    number: Decimal
    measure: Decimal | None  # in kilos, litres or metres, if it is written with a unit

    def of(self, *, is_measured: bool) -> Decimal | None:
        """In the unit that a product is sold by. For one that is sold in pieces, "750 ml" is a size and no quantity."""
        if not is_measured:
            return self.number if self.measure is None else None
        if self.measure is not None:
            return self.measure
        return self.number / 1000 if self.number >= GRAMS_FROM else self.number


def fractions_in_digits(folded: str) -> str:
    """Turns "medio kilo" into "0.5 kg". "Medio litro" becomes the same, because only the number matters."""
    for pattern, part, assumed_whole in FRACTIONS:
        folded = pattern.sub(functools.partial(_in_kilos, Decimal(part), assumed_whole), folded)
    return folded


def quantities_in(folded: str) -> list[WrittenQuantity]:
    """The text must already have its numbers and fractions in digits."""
    found = []
    for match in QUANTITY.finditer(folded):
        number = numbers.value(match["number"])
        if number and number <= LARGEST:
            measure = number * THOUSANDTHS[match["unit"]] / 1000 if match["unit"] else None
            found.append(WrittenQuantity(number, measure))
    return found


def _in_kilos(part: Decimal, assumed_whole: int, said: re.Match[str]) -> str:
    return f"{part + int(said.groupdict().get('whole') or assumed_whole)} kg"
