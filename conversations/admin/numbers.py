"""Amounts and quantities in admin, typed and shown as the business's locale writes them."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from babel.numbers import get_decimal_symbol
from django import forms
from django.contrib import admin
from django.contrib.admin.utils import label_for_field
from django.db import models
from django.http import HttpRequest
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextInputWidget

from common import numbers
from conversations import money
from conversations.models import Business

LONGEST = 40
SIGNS = re.compile(r"^\s*(-?)\s*[$€£¥₡₲+]?\s*|[$€£¥₡₲%]\s*$")


class NumberField(forms.DecimalField):
    """Text such as "1.500" reads in two ways. It is taken only where the locale and the field agree on one.

    Money and whole units never have three decimals, so there it must be the locale's way of writing 1500. A weight
    often has, so there it must be the locale's way of writing one and a half. Anything else is refused.
    """

    def __init__(self, *, locale: str, is_weight: bool = False, **options: Any) -> None:
        self.mark = get_decimal_symbol(locale)
        self.is_weight = is_weight  # a form may change it once it knows the product
        options["widget"] = options.get("widget") or UnfoldAdminTextInputWidget()
        options["widget"].attrs |= {"inputmode": "decimal", "autocomplete": "off"}
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        """With no thousands separator, so that it reads back in one way."""
        return f"{Decimal(value):f}".replace(".", self.mark) if isinstance(value, int | Decimal) else value

    def to_python(self, value: Any) -> Any:
        if not isinstance(value, str) or not value.strip():
            return super().to_python(value.strip() if isinstance(value, str) else value)
        digits = " ".join(SIGNS.sub(r"\1", value[:LONGEST].replace("−", "-")).split())
        readings = numbers.readings(digits) if len(value) <= LONGEST else {}
        if not readings:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        smaller, larger = min(readings.values(), key=abs), max(readings.values(), key=abs)
        expected = smaller if self.is_weight else larger
        if smaller != larger and readings.get(self.mark) != expected:
            both = {
                "typed": value.strip(),
                "one": self.prepare_value(larger),
                "other": self.prepare_value(_trimmed(smaller)),
            }
            problem = _("“%(typed)s” could be %(one)s or %(other)s. Write it in one of those ways.")
            raise forms.ValidationError(problem % both, code="ambiguous")
        return _trimmed(expected)


class WholeNumberField(NumberField):
    def clean(self, value: Any) -> int | None:
        number = super().clean(value)
        if number is not None and number != int(number):
            raise forms.ValidationError(forms.IntegerField.default_error_messages["invalid"], code="invalid")
        return None if number is None else int(number)


class LocalNumbers:
    """For an admin class or an inline. Put it before the base class."""

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if isinstance(db_field, models.DecimalField | models.PositiveIntegerField):
            form_class = NumberField if isinstance(db_field, models.DecimalField) else WholeNumberField
            return db_field.formfield(form_class=form_class, locale=Business.current().locale, **kwargs)
        return super().formfield_for_dbfield(db_field, request, **kwargs)  # type: ignore[misc]


class AmountColumns:
    """For an admin class. Its list shows the fields in `amounts` as the business's customers read money."""

    amounts: list[str] = []
    model: type[models.Model]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        business = Business.current()
        columns = super().get_list_display(request)  # type: ignore[misc]
        return [self._column(name, business) if name in self.amounts else name for name in columns]

    def _column(self, name: str, business: Business) -> Callable[[Any], str | None]:
        @admin.display(description=str(label_for_field(name, self.model)), ordering=name)
        def column(row: Any) -> str | None:
            amount, currency = getattr(row, name), getattr(row, "currency", business.currency)
            return None if amount is None else money.show(amount, currency, business.locale)

        column.__name__ = name  # admin makes the cell's class of it
        return column


def _trimmed(number: Decimal) -> Decimal:
    """Without zeros at the end of its decimals, which would count against the field's limit."""
    return Decimal(int(number)) if number == number.to_integral_value() else number.normalize()
