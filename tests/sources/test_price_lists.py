import pytest
from django.utils import timezone

from commerce.models import PriceBatch, Product
from conversations.models import Alert, Job
from sources import schedule
from sources.models import Reading, Source
from tests.commerce.test_exports import products
from tests.customers import later
from tests.fakes.http import Response
from tests.files import workbook

SIGN_IN = "<html><body><h1>Acceder</h1><form><input type=password></form>"


def listed(count=10, **prices):
    rows = (f"P{n};Cosa {n};{prices.get(f'P{n}', 100)};5\n" for n in range(count))
    return "código;nombre;precio;stock\n" + "".join(rows)


@pytest.fixture
def sheet(site, follow):
    site.pages["/lista"] = listed()
    source = follow("/lista", "prices")
    assert products() == {}, "nothing is imported until the owner has seen it"
    return source.press("accept")


def alerts():
    return [f"{alert.title}: {alert.body}" for alert in Alert.objects.all()]


def test_the_first_reading_waits_for_the_owner_who_may_say_what_the_columns_are(site, follow):
    site.pages["/lista"] = "Cosa;Cuánto\nSal;100\nAjo;consultar"
    source = follow("/lista", "prices")
    assert "No header row" in source.page
    source.press("accept", **{"column-0": "name", "column-1": "price"})
    assert ("Row 3" in source.page, "Import the rest" in source.page, products()) == (True, True, {})
    source.press("accept")
    site.pages["/lista"] = "Cosa;Cuánto\nSal;110\nAjo;consultar"
    source.read_again()
    assert (products("price"), alerts(), "Up to date" in source.page) == ({"sal": (110,)}, [], True)


def test_it_is_read_on_its_schedule_and_not_while_it_is_paused(site, sheet):
    site.pages["/lista"] = listed(P1=110)
    for minutes, active, price in [(30, True, 100), (61, False, 100), (61, True, 110)]:
        Source.objects.update(active=active)
        with later(minutes=minutes):
            sheet.work()
        assert products("price")["P1"] == (price,)
    assert {bytes(upload) for upload in Job.objects.values_list("upload", flat=True)} == {b""}


def test_only_the_cells_that_changed_are_imported_so_sales_and_an_undo_stand(site, sheet, owner):
    Product.objects.update(stock=2)
    site.pages["/lista"] = listed(P1=110)
    sheet.read_again()
    batch = PriceBatch.objects.get()
    assert (products("price", "stock")["P1"], batch.note) == ((110, 2), "La fuente")
    assert f"/price-changes/{batch.pk}/" in sheet.page
    owner.post(f"/admin/sales/price-changes/{batch.pk}/")
    site.pages["/lista"] = listed(P1=110).replace("Cosa 2;100;5", "Cosa 2;100;9")
    sheet.read_again()
    assert [products("price", "stock")[sku] for sku in ("P1", "P2")] == [(100, 2), (100, 9)]
    sheet.press("afresh").press("accept")
    assert products("price", "stock")["P1"] == (110, 5)


@pytest.mark.parametrize(
    ("accident", "cause"),
    [
        (SIGN_IN, "asks to sign in"),
        (Response(status=403), "asks to sign in"),
        (Response(status=404), "nothing at that address"),
        ("<html><body>En mantenimiento", "It is a web page"),
        ("", "It is empty"),
        (listed(4, P1=110), "of 10 products, 4 are left"),
        (listed().replace("P", "Q"), "of 10 products, 0 are left"),
        (listed().replace("100", "#REF!"), "#REF!"),
        (listed().replace("100", ""), "column of prices is gone"),
        (listed(P1=134, P2=66, P3=200), "more than a third: 3 of 10"),
        (listed(P1=10), "ten times what it was, or a tenth of it: P1"),
    ],
    ids=range(11),
)
def test_an_accident_changes_nothing_alerts_once_and_clears_when_it_is_mended(site, sheet, owner, accident, cause):
    before = products("price")
    site.pages["/lista"] = accident
    sheet.read_again()
    sheet.read_again()
    [alert] = alerts()
    assert (products("price"), cause in alert, cause in sheet.page, site.url in alert) == (before, True, True, False)
    assert "Not being kept current: La fuente" in owner.get("/admin/").text
    site.pages["/lista"] = listed(P1=133, P2=67, P3=200)
    sheet.read_again()
    assert (products("price")["P3"], "Not being kept current" in owner.get("/admin/").text) == ((200,), False)


def test_a_held_change_is_imported_once_and_only_as_it_was_shown(site, sheet):
    site.pages["/lista"] = listed().replace("100", "150")
    sheet.read_again()
    seen = sheet.held
    site.pages["/lista"] = listed().replace("100", "900")
    sheet.read_again()
    assert "changed after you opened it" in sheet.press("accept", seen).page
    assert products("price")["P1"] == (100,)
    seen = sheet.held
    assert "changed after" not in sheet.press("accept").press("accept", seen).page
    assert (products("price")["P1"], PriceBatch.objects.get().author, len(alerts())) == ((900,), "owners", 1)


def test_a_change_that_is_set_aside_is_not_held_again_although_its_bytes_differ(site, sheet):
    rows = [line.split(";") for line in listed().replace("100", "150").splitlines()]
    site.pages["/lista"] = workbook(rows)
    sheet.read_again()
    sheet.press("set_aside")
    site.pages["/lista"] = workbook(rows, formats=[("A1", "0")])
    sheet.read_again()
    assert (sheet.held, products("price")["P1"], Reading.objects.count()) == (None, (100,), 2)


def test_a_row_that_goes_bad_is_reported_while_the_rest_comes_in(site, sheet):
    site.pages["/lista"] = listed(P1="consultar", P2=110)
    sheet.read_again()
    [alert] = alerts()
    assert ("Row 3" in alert, products("price")["P1"], products("price")["P2"]) == (True, (100,), (110,))


def test_a_product_whose_row_is_removed_stays_on_sale_and_staff_are_told(site, sheet):
    site.pages["/lista"] = listed(9)
    sheet.read_again()
    [alert] = alerts()
    assert ("P9 · Cosa 9" in alert, "P9 · Cosa 9" in sheet.page, products("active")["P9"]) == (True, True, (True,))


def test_a_passing_fault_is_tried_again_before_anybody_is_called(site, sheet):
    site.pages["/lista"] = Response(status=503)
    for _ in range(schedule.ATTEMPTS - 1):
        sheet.read_again()
        assert (alerts(), Source.objects.get().due_at <= timezone.now() + schedule.RETRY_AFTER) == ([], True)
    sheet.read_again()
    assert "HTTP 503" in alerts()[0]


def test_what_was_fetched_from_an_address_that_has_since_been_changed_is_dropped(site, sheet):
    site.pages["/lista"] = listed(P1=110)
    Source.objects.update(due_at=timezone.now())
    schedule.fetch_due()
    Source.objects.update(url=f"{site.url}/otra")
    sheet.work()
    assert products("price")["P1"] == (100,)


def test_only_owners_handle_sources(sheet, member, signed_in):
    editor = signed_in(member("Editors"))
    answers = [editor.get(sheet.path), editor.post(sheet.path, {"read": ""}), editor.get("/admin/sources/source/add/")]
    assert [answer.status_code for answer in answers] == [403] * 3
