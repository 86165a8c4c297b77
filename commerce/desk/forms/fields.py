"""The fields that the desk's forms share."""

from typing import Any

from django import forms

from conversations.admin.numbers import NumberField

INPUT = {"class": "m-input"}


def number_field(label: Any, locale: str, **options: Any) -> NumberField:
    return NumberField(label=label, locale=locale, widget=forms.TextInput(INPUT), **options)


def own_price_field(label: Any, locale: str) -> NumberField:
    return number_field(label, locale, required=False, min_value=0, max_digits=12, decimal_places=2)
