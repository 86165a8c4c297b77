"""How much of a product: whole units, or up to three decimals of a kilo, a litre or a metre."""

from decimal import Decimal

from babel.numbers import format_decimal

from common import units
from common.text import words

# A whole quantity is always an int, so that it is written as one in JSON, exports and messages.
Quantity = int | Decimal
PLACES = 3
FINEST_STEP = Decimal("0.001")
MOST_UNITS = 1_000_000
FLOAT_PLACES = 9  # past these, a float holds only noise, as in 0.30000000000000004
SMALLER_UNITS = {"kg": ("g", 1000), "l": ("ml", 1000), "m": ("cm", 100)}

AROUND_A_MEASURE = {"x", "por", "el", "al", "per", "by", "the", "lineal", "lineales", "linear"}


def exact(value: Quantity | float) -> Quantity:
    number = Decimal(repr(round(value, FLOAT_PLACES))) if isinstance(value, float) else Decimal(value)
    return int(number) if number == number.to_integral_value() else number.normalize()


def is_whole(quantity: Quantity) -> bool:
    return isinstance(exact(quantity), int)


def as_json(quantity: Quantity) -> int | float:
    return int(quantity) if is_whole(quantity) else float(quantity)


def show(quantity: Quantity, locale: str) -> str:
    """With no thousands separator, which could be taken for the decimal mark."""
    return format_decimal(quantity, "0.###", locale=locale)


def with_measure(quantity: Quantity, measure: str, locale: str) -> str:
    """Such as "300 g", "1,5 kg" or, with no measure, "2"."""
    if measure and 0 < quantity < 1:
        smaller, in_one = SMALLER_UNITS[measure]
        return f"{show(quantity * in_one, locale)} {smaller}"
    return f"{show(quantity, locale)} {measure}".strip()


def measure_of(unit: str) -> str:
    """It is "kg" for "Kilos" or "x kg", and likewise "l" or "m". A pack, such as "bolsa 25 kg", has none."""
    found = units.UNITS.get(" ".join(word for word in words(unit) if word not in AROUND_A_MEASURE), "")
    return found if found in units.MEASURES else ""


def usual_step(unit: str) -> Quantity:
    return FINEST_STEP if measure_of(unit) else 1
