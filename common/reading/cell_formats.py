"""A spreadsheet's cell as its author sees it: 15% and not 0.15, £12.50 and not 12.5, 17:30 and not 17:30:00."""

import re
from datetime import datetime, time, timedelta
from typing import Any

from babel.numbers import format_decimal

DIGITS = re.compile(r"[#0][#0,]*(?:\.[#0]+)?")
# In an Excel format: "[$€-C0A]" is a sign, "[Red]" a colour, and "_(" or "* " only padding.
SIGN_IN_BRACKETS = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
NOT_SHOWN = re.compile(r'\[[^\]]*\]|[_*].|["\\]')


def number(value: float, excel_format: str) -> str | float:
    """The file does not say which decimal mark its author sees, so it is a point, with no thousands separator."""
    positive = NOT_SHOWN.sub("", SIGN_IN_BRACKETS.sub(r"\1", excel_format.partition(";")[0]))
    digits = DIGITS.search(positive)
    if digits is None:
        return value
    shown = format_decimal(value * 100 if "%" in positive else value, digits[0].replace(",", ""), locale="en")
    return f"{positive[: digits.start()]}{shown}{positive[digits.end() :]}".strip()


def plainly(cell: Any) -> Any:
    """Times without their seconds, and dates without a time of midnight."""
    if isinstance(cell, timedelta):
        return f"{cell // timedelta(hours=1)}:{cell.seconds // 60 % 60:02}"
    if isinstance(cell, time):
        return f"{cell:%H:%M}"
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return cell
