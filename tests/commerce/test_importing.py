import csv
import io
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from commerce.importing import running
from commerce.models import Price, Product
from conversations.models import Client, ClientCategory
from conversations.workers import jobs
from tests.files import workbook

pytestmark = pytest.mark.usefixtures("shop")


CLEAN = "Código;Descripción;Precio\n007;Yerba Ñandú, 1 kg;1.234,50\nA-2;Azúcar común;980,00\n"
EXPECTED = [("007", "Yerba Ñandú, 1 kg", Decimal("1234.50")), ("A-2", "Azúcar común", Decimal(980))]


def load(data, kind="products", decimal=None):
    data = data.encode() if isinstance(data, str) else data
    return running.run(kind, data, apply=True, decimal=decimal, progress=lambda _: None)


def catalogue():
    return list(Product.objects.order_by("sku").values_list("sku", "name", "price"))


SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "mac_roman", "cp850")},
    "tabs and CR": CLEAN.replace(";", "\t").replace("\n", "\r"),
    "English": 'sku,NAME,Unit Price\r\n007,"Yerba Ñandú, 1 kg","$1,234.50"\r\nA-2,Azúcar común,980\r\n',
    "titles and gaps": "sep=;\nLista de precios, diciembre\n\n"
    + CLEAN.replace("\nA-2", "\n;;\nALMACÉN;;\n\nA-2")
    + "Total;;2.214,50\n",
    "signs": CLEAN.replace("1.234,50", "$ 1\xa0234,50")
    .replace("980,00", "ARS 980.-")
    .replace("Precio", " PRECIO ($) "),
    "a dated price": CLEAN.replace("Precio", "Precio Diciembre"),
    "exponent": CLEAN.replace("980,00", "9,8E+02"),
    "guarded zeros": CLEAN.replace("007", '="007"'),
    "repeated header": CLEAN + CLEAN,
    "xlsx": workbook(
        [
            ["Lista"],
            [],
            [None, "SKU", "Producto", "Precio"],
            [None, "007", "Yerba Ñandú, 1 kg", 1234.5],
            [None, "A-2", "Azúcar común", "980,00"],
        ]
    ),
    "xlsx, zeros by format": workbook(
        [["sku", "name", "price"], [7, "Yerba Ñandú, 1 kg", 1234.5], ["A-2", "Azúcar común", 980]],
        formats=[("A2", "000")],
    ),
    "xlsx, a sheet each": workbook(
        [["Notas"]],
        [["sku", "name", "price"], ["007", "Yerba Ñandú, 1 kg", 1234.5]],
        [["precio", "código", "nombre"], [980, "A-2", "Azúcar común"]],
    ),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_price_list_reads_the_same_however_it_was_saved(saved):
    assert load(SAVED[saved]).errors == []
    assert catalogue() == EXPECTED


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("B;Sal;barato", "Row 4, column “Precio”: “barato” is not a number"),
        ("B;Sal;", "Row 4, column “Precio”: It is empty"),
        ("B;Sal;-5", "not a possible price"),
        ("B;Sal;US$ 5", "not an amount in ARS"),
        ("B;Sal;1,2,3", "not a number"),
        ("a-2;Otra;5", "Row 4, column “Código”: This SKU is also in row 3"),
        ("7,79E+12;Sal;5", "Format the column as text"),
        ("B;Sal;1;50", "Row 4 has more cells"),
        ('B;"Sal;5\nC;Ajo;6', "quote"),
        ("B-9;;", "It is empty"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_imported(row, message):
    assert message in load(CLEAN + row).errors[0]
    assert catalogue() == []


def test_an_ambiguous_price_is_never_guessed():
    unclear = "sku;name;price\nA;Sal;1.234\nB;Ajo;980\n"
    assert "could be 1234 or 1.234" in load(unclear).errors[0]
    for settled in (load(unclear, decimal="comma"), load(unclear + "C;Té;5,50")):
        assert (settled.errors, Product.objects.get(sku="A").price) == ([], 1234)


def test_a_formula_with_no_value_is_not_an_empty_cell():
    assert "not a number" in load(workbook([["sku", "name", "price", "stock"], ["A", "Sal", 5, "=1+1"]])).errors[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"PK\x03\x04cut", "corrupt"), (b"a;b\n1;2", "No header row"), (b"x" * 21 * 2**20, "too large")],
    ids=range(4),
)
def test_an_unreadable_file_names_its_cause(data, cause):
    assert cause in load(data).errors[0]


def test_a_partial_file_leaves_the_other_columns():
    load("sku;name;price;stock;precio desde 10;Precio Mayorista;costo\nA;Sal;100;1.200;90;80;1")
    report = load("sku;precio\na;110")
    assert load("sku;precio mayorista\nA;80").errors == []
    product = Product.objects.get()
    assert (report.updated, product.sku, product.name, product.price, product.stock) == (1, "A", "Sal", 110, 1200)
    assert set(Price.objects.values_list("category__name", "from_quantity", "amount")) == {
        (None, 10, 90),
        ("Mayorista", 1, 80),
    }


def test_an_export_holds_no_formula_and_imports_back_the_same(tmp_path):
    load(
        "sku;name;brand;price;stock;precio desde 10;precio bar y café desde 5\n"
        "-1;=HYPERLINK(1);@x;5,50;;4;\n007;''+raro;;7;0;;6"
    )
    call_command("export_products", stdout=(first := io.StringIO()))
    assert not [
        cell for row in csv.reader(io.StringIO(first.getvalue())) for cell in row if cell.startswith(tuple("=+-@"))
    ]
    before = catalogue()
    Product.objects.all().delete()
    ClientCategory.objects.all().delete()
    (tmp_path / "again.csv").write_text(first.getvalue())
    call_command("import_products", tmp_path / "again.csv")
    call_command("export_products", stdout=(second := io.StringIO()))
    assert (second.getvalue(), catalogue()) == (first.getvalue(), before)


def test_orders_export_a_row_a_line(order):
    Client.objects.update(name="=cmd()")
    call_command("export_orders", stdout=(out := io.StringIO()))
    (row,) = csv.DictReader(io.StringIO(out.getvalue()))
    assert (row["client"], row["quantity"], row["order_total"]) == ("'=cmd()", "3", "3703.50")


def test_the_command_fails_on_a_missing_file():
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_products", "nowhere.csv")


def test_an_imported_client_is_the_one_who_writes(customer):
    local = f"011 15-{customer.address[-8:]}"
    assert load(f"Celular;Nombre;Categoría\n{local};Kiosco Río;mayorista", "clients").created == 1
    customer.ask("Una consulta")
    assert (Client.objects.get().name, Client.objects.get().category.name) == ("Kiosco Río", "Mayorista")
    assert "Row 2, column “phone”" in load("phone,name\n123,x", "clients").errors[0]


def test_admin_previews_before_it_imports(owner):
    preview = owner.post("/admin/import/products/", {"file": SimpleUploadedFile("lista.csv", CLEAN.encode())}).url
    assert "Queued" in owner.get(preview).text
    jobs.work("import")
    assert ("1234.50" in owner.get(preview).text, catalogue()) == (True, [])
    owner.post(preview)
    jobs.work("import")
    assert catalogue() == EXPECTED
