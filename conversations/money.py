"""Amounts as the business's customers read them."""

import functools
import re
from decimal import ROUND_HALF_UP, Decimal

from babel import Locale, UnknownLocaleError, numbers
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Where shops write a space after the sign although Babel's data has none.
PATTERNS = {"es_AR": "¤ #,##0.00"}
STORED_DECIMALS = 2


@functools.lru_cache(maxsize=1024)
def show(amount: Decimal, currency: str, locale: str) -> str:
    """With cents only when there are some."""
    amount = rounded(amount, currency)
    pattern = PATTERNS.get(locale) or Locale.parse(locale).currency_formats["standard"].pattern
    has_cents = amount != amount.to_integral_value()
    if not has_cents:
        pattern = pattern.replace(".00", "")
    text = numbers.format_currency(amount, currency, pattern, locale=locale, currency_digits=has_cents)
    return re.sub(r"\s", " ", text)  # Babel writes no-break spaces, which would not match the same amount typed


def rounded(amount: Decimal | int, currency: str) -> Decimal:
    """To the currency's smallest unit, and never finer than the decimals that are stored."""
    decimals = min(STORED_DECIMALS, numbers.get_currency_precision(currency))
    return Decimal(amount).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)


def validate_currency(code: str) -> None:
    if not numbers.is_currency(code):
        raise ValidationError(_("Unknown currency. Use its three capital letters, such as USD."))


def validate_locale(name: str) -> None:
    try:
        Locale.parse(name)
    except (UnknownLocaleError, ValueError):
        raise ValidationError(_("Unknown format. Write it like es_MX or en_GB.")) from None
