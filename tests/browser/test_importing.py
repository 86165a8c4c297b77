import pytest
from playwright.sync_api import expect

from commerce.models import Product
from knowledge.models import Document
from sources.models import Reading
from tests.browser.steps import click_twice, fits
from tests.fakes.site import Site
from tests.repository import ROOT

pytestmark = pytest.mark.usefixtures("shop")


def test_a_document_is_read_corrected_and_published(open_as, member):
    page = open_as(member("Editors"), "knowledge/document/import/", width=390)
    page.set_input_files("[name=files]", ROOT / "tests/exports/menu_side_by_side.pdf")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="HUMITA 6.200")).to_be_visible()
    page.get_by_text("Correct the text").click()
    page.fill("[name=text]", page.input_value("[name=text]").replace("6.200", "6.300"))
    click_twice(page, page.get_by_role("button", name="Publish"))
    expect(page.get_by_text("Imported menu_side_by_side.pdf").first).to_be_visible()
    assert "HUMITA 6.300" in Document.objects.get().versions.get().body


def test_a_price_list_is_followed_from_its_address(open_as, member):
    site = Site()
    site.pages["/lista"] = "nombre;precio\nSal;100\nAjo;consultar"
    page = open_as(member("Owners"), "import/products/", width=390, locale="es")
    page.get_by_role("link", name="Google Sheets").click()
    page.fill("#id_name", "Mi lista")
    page.fill("#id_url", f"{site.url}/lista")
    expect(page.locator("#id_most_pages")).to_be_hidden()
    page.locator("[name=_save]").click()
    click_twice(page, page.get_by_role("button", name="Importar el resto"))
    expect(page.get_by_text("Al día")).to_be_visible()
    site.pages["/lista"] = "nombre;precio\nSal;1000"
    page.get_by_role("button", name="Leer ahora").click()
    expect(page.locator("#held")).to_contain_text("más de un tercio")
    assert fits(page)
    click_twice(page, page.get_by_role("button", name="Dejar lo que tenemos"))
    expect(page.locator("#held")).to_have_count(0)
    assert (Product.objects.get().price, Reading.objects.count()) == (100, 2)
