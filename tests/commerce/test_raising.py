import re
from decimal import Decimal

import pytest

from commerce.catalogue.raising import Plan
from commerce.models import Price, Product

PAGE = "/admin/sales/prices/"


def prices(*skus):
    return [Product.objects.get(sku=sku).price for sku in skus]


def previewed(page):
    return re.search(r'name="apply" value="(\w+)"', page.text)[1]


@pytest.mark.parametrize(
    ("old", "percent", "multiple", "new"),
    [
        ("14800", "7", "100", "15800"),
        ("1234.5", "10", "0.01", "1357.95"),
        ("140", "1", "100", "200"),
        ("160", "-1", "100", "160"),
    ],
)
def test_rounding_never_goes_against_the_change(old, percent, multiple, new):
    assert Plan([], Decimal(percent), Decimal(multiple)).new(Decimal(old)) == Decimal(new)


def test_a_section_rises_with_its_category_prices_once_however_often_it_is_sent(deli, owner):
    form = {"section": "Fiambres", "percent": "10", "multiple": "10"}
    preview = owner.post(PAGE, form)
    assert ("$ 14.320" in preview.text, prices("JAMON")) == (True, [14800])
    answers = [owner.post(PAGE, form | {"apply": previewed(preview)}).status_code for _ in range(2)]
    assert (answers, prices("JAMON", "MORTADELA", "PAN")) == ([302, 200], [16280, 9790, 5400])
    assert Price.objects.get().amount == 14320


def test_a_selection_rises_and_other_figures_than_the_previewed_are_refused(deli, owner, agent, signed_in):
    chosen = Product.objects.get(sku="FERNET").pk
    page = owner.post("/admin/commerce/product/", {"action": "raise_selected", "_selected_action": [chosen]})
    assert "Selected products: 1." in page.text
    form = {"ids": str(chosen), "percent": "10", "multiple": "1"}
    preview = owner.post(PAGE, form)
    assert "offers at a fixed price" in preview.text
    assert "Nothing was changed" in owner.post(PAGE, form | {"percent": "100", "apply": previewed(preview)}).text
    assert signed_in(agent).post(PAGE, form | {"apply": previewed(preview)}).status_code == 403
    owner.post(PAGE, form | {"apply": previewed(preview)})
    assert prices("FERNET", "COCA") == [15950, 3900]
