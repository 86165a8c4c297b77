from decimal import Decimal

import pytest

from commerce.importing import running
from commerce.models import DeliveryOption, PaymentMethod, Price, Product, Shop
from conversations import hours
from conversations.models import Business
from knowledge import documents, figures
from knowledge.models import Document
from tests.forms import change

pytestmark = pytest.mark.usefixtures("shop")
WARNING = "has a figure that you just changed"


def write(body, **fields):
    return documents.save(Document(title="Condiciones", body=body, **fields))


@pytest.mark.parametrize(
    ("body", "is_found"),
    [
        ("Sale $9500.", True),
        ("| $ 9.500 |", True),
        ("It is 9,500.00 a trip", True),
        ("Sale 19.500", False),
        ("Sale 9.500,50", False),
        ("Código A9500", False),
        ("Un 9500 %", False),
        ("Recargo del 6%", True),
        ("A 6 cuadras", False),
    ],
)
def test_a_figure_is_found_however_it_is_written(body, is_found):
    write(body)
    assert bool(figures.holding([Decimal(9500)], [Decimal(6)])) == is_found


def test_changing_a_delivery_price_names_the_published_document_with_the_old_one(owner, yerba):
    write("El reparto sale $ 500.", name="borrador.md", published=False)
    van = DeliveryOption.objects.get(code="van")
    document = write("El reparto sale $ 500 <b>hoy</b>.")
    assert WARNING not in change(owner, van).save(name="Camioneta")
    page = change(owner, van).save(price="650")
    assert (page.count(WARNING), f"/document/{document.pk}/change/" in page, "<b>hoy" in page) == (1, True, False)


def test_so_does_changing_a_volume_price_or_the_hours(owner, yerba, business):
    business(monday="08:00-13:00")
    write("Desde 10, $ 1.100. Abrimos de 8 a 13.")
    assert WARNING in change(owner, yerba).save(**{"prices-0-amount": "1150"})
    assert WARNING in change(owner, Business.current()).save(monday="9-13")


def test_so_does_the_preview_of_an_import(yerba):
    write("La yerba está a $ 1.234,50.")
    report = running.run("products", b"sku,price\nY-1,1300", apply=False, decimal=None, progress=running.no_progress)
    assert any("“Condiciones” has a price that this changes" in warning for warning in report.warnings)


def test_the_samples_documents_repeat_no_figure_of_its_settings(demo):
    amounts = [*Product.objects.values_list("price", flat=True), *Price.objects.values_list("amount", flat=True)]
    amounts += [value for row in DeliveryOption.objects.values_list("price", "free_from") for value in row]
    assert figures.holding(amounts, PaymentMethod.objects.values_list("percent", flat=True)) == []
    assert str(Shop.current().quote_hours) not in Document.objects.get(name="precios-por-volumen.md").body
    shifts = {shift for day in Business.current().schedule.week for shift in day}
    assert figures.matching(hours.SHIFT, lambda match: hours.shift_within(match[0]) in shifts) == []
