from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from conversations import money
from conversations.admin.numbers import NumberField


@pytest.mark.parametrize(
    ("locale", "is_weight", "typed", "value"),
    [
        ("es_AR", False, "12.000", "12000"),
        ("es_AR", False, "12000,50", "12000.5"),
        ("es_AR", False, "$ 1.234.567,8", "1234567.8"),
        ("es_AR", False, "12000.50", "12000.5"),
        ("es_AR", False, "-$ 1.500", "-1500"),
        ("es_AR", False, "−10 %", "-10"),
        ("es_ES", False, "12\xa0000,5 €", "12000.5"),
        ("es_MX", False, "12,000", "12000"),
        ("es_AR", True, "1,250", "1.25"),
        ("es_AR", True, "0.520", "0.52"),
        ("es_MX", True, "1.250", "1.25"),
    ],
)
def test_a_number_is_read_as_the_locale_writes_it(locale, is_weight, typed, value):
    assert NumberField(locale=locale, is_weight=is_weight, decimal_places=2).clean(typed) == Decimal(value)


@pytest.mark.parametrize(
    ("locale", "is_weight", "typed"),
    [("es_AR", False, "12,000"), ("es_MX", False, "12.000"), ("es_AR", True, "1.250"), ("es_MX", True, "1,250")],
)
def test_an_ambiguous_one_is_refused_with_both_readings(locale, is_weight, typed):
    with pytest.raises(ValidationError, match=r"could be (12000 or 12|1250 or 1.25)"):
        NumberField(locale=locale, is_weight=is_weight).clean(typed)


@pytest.mark.parametrize("typed", ["1.2.3", "doce", "1e3", "NaN", "-", "1 2", "9" * 39, "9" * 500, "1\0"])
def test_anything_else_is_no_number(typed):
    with pytest.raises(ValidationError):
        NumberField(locale="es_AR", max_digits=12).clean(typed)


@given(st.decimals(0, 99999, places=3), st.sampled_from(["es_AR", "es_MX", "en_GB", "fr_FR"]))
def test_what_a_page_shows_reads_back_the_same(weight, locale):
    field = NumberField(locale=locale, is_weight=True)
    assert field.clean(field.prepare_value(weight)) == weight


@pytest.mark.parametrize(
    ("amount", "currency", "locale", "shown"),
    [
        ("1200.00", "ARS", "es_AR", "$ 1.200"),
        ("1200.50", "ARS", "es_AR", "$ 1.200,50"),
        ("1199.999", "MXN", "es_MX", "$1,200"),
        ("-12", "EUR", "es_ES", "-12 €"),
        ("-12", "CLP", "es_CL", "$-12"),
        ("0.05", "USD", "en_US", "$0.05"),
    ],
)
def test_an_amount_has_cents_only_when_there_are_some(amount, currency, locale, shown):
    assert money.show(Decimal(amount), currency, locale) == shown
