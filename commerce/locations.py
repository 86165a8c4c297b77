"""Points on the map, written as "latitude,longitude" in degrees."""

import math
import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

EARTHS_RADIUS_KM = 6371
POINT = re.compile(r"\s*(-?\d{1,2}(?:\.\d+)?)\s*,\s*(-?\d{1,3}(?:\.\d+)?)\s*")


def point(text: str) -> tuple[float, float] | None:
    match = POINT.fullmatch(text)
    if match is None or abs(float(match[1])) > 90 or abs(float(match[2])) > 180:
        return None
    return float(match[1]), float(match[2])


def validate(text: str) -> None:
    """Migrations name it by its path. With no decimals, "34,6" is half of a point that was typed with commas."""
    if point(text) is None or text.count(".") < 2:
        raise ValidationError(_("Write the latitude and the longitude, like this: -34.6037, -58.3816"))


def km_between(one: str, other: str) -> float | None:
    """In a straight line, by the haversine formula. None unless both are points."""
    first, second = point(one), point(other)
    if first is None or second is None:
        return None
    north, east, other_north, other_east = map(math.radians, (*first, *second))
    along = math.sin((other_north - north) / 2) ** 2
    across = math.cos(north) * math.cos(other_north) * math.sin((other_east - east) / 2) ** 2
    return 2 * EARTHS_RADIUS_KM * math.asin(min(1, math.sqrt(along + across)))
