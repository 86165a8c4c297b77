"""Price lists in layouts that nobody has listed, with the bad rows that real ones have."""

import csv
import html
import io
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from commerce import exporting
from commerce.importing import running
from commerce.models import Price, Product, Promotion
from conversations.models import ClientCategory
from conversations.workers import jobs
from tests.commerce.test_exports import FILES, load, products
from tests.files import pdf, workbook

pytestmark = pytest.mark.usefixtures("shop")


def attempt(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return running.run("products", data, apply=True, decimal=None, progress=running.no_progress, **options)


def special_prices():
    return set(Price.objects.values_list("product__sku", "category__name", "amount"))


WITH_BAD_ROWS = """\
código;nombre;precio
A;Sal;110
B;Ajo;0
C;Té;consultar
D;Miel;40
D;Mostaza;45
E;Café;1;50
F;Yerba;70
F;Yerba;70
"""


def test_bad_rows_stop_a_list_unless_they_are_skipped_and_then_change_nothing(tmp_path):
    load("sku;name;price\nA;Sal;100\nB;Ajo viejo;50\nD;Miel;30")
    before = products("name", "price")
    (path := tmp_path / "lista.csv").write_text(WITH_BAD_ROWS)
    with pytest.raises(CommandError, match="To import the other 2 and leave these rows out, add --skip-bad-rows"):
        call_command("import_products", path)
    assert products("name", "price") == before
    call_command("import_products", path, "--skip-bad-rows", stdout=(out := io.StringIO()))
    assert products("name", "price") == before | {"A": ("Sal", 110), "F": ("Yerba", 70)}
    named = sorted(line[:5] for line in out.getvalue().splitlines() if line.startswith("Row "))
    assert (named, "Rows left out: 5." in out.getvalue()) == ([f"Row {n}" for n in range(3, 8)], True)


def test_the_preview_names_each_bad_row_and_offers_the_rest(owner):
    many = WITH_BAD_ROWS + "".join(f"X{n};Cosa;variable\n" for n in range(80))
    preview = owner.post("/admin/import/products/", {"file": SimpleUploadedFile("l.csv", many.encode())}).url
    jobs.work("import")
    page = html.unescape(owner.get(preview).text)
    assert ("Row 89, column" in page, "left out: 85." in page, "Import the rest" in page) == (True, True, True)
    assert products() == {}
    done = owner.post(preview).url
    jobs.work("import")
    assert (set(products()), "left out: 85." in owner.get(done).text) == ({"A", "F"}, True)


def test_with_no_good_row_there_is_nothing_to_skip_to():
    assert "not a number" in attempt("sku;name;price\nA;Sal;barato", skip_bad_rows=True).errors[0]


@pytest.mark.parametrize(
    ("headers", "cells", "price"),
    [
        ("Unit price;Price tax included", ";121", 121),
        ("Precio;Precio de venta", "0,00;121", 121),
        ("Price (tax excl.);Price (tax incl.)", "100;121", 121),
        ("Precio sin IVA;Precio", "100;121", 121),
        ("Precio base;Precio final", "100;121", 121),
        ("Price tax excluded;Unit price", "100;", 100),
        ("Precio;Precio público con IVA", "121;200", 121),
        ("P. LISTA;P. C/IVA", "100;121", 121),
        ("Precio base;Precio total", "100;121", 121),
        ("Precio unitario;Precio total", "121;363", 121),
        ("Precio costo;Precio público", "60;121", 121),
        ("Default price;Price [Centro]", ";121", 121),
        ("Price [Centro];Price [Norte]", "121;121", 121),
        ("Show price (0 = No, 1 = Yes);Precio diciembre", "1;121", 121),
        ("Tipo de precio;Precio diciembre", "Fijo;121", 121),
        ("PRECIO （$）;Obs", "121;", 121),
    ],
)
def test_which_column_is_the_price(headers, cells, price):
    load(f"sku;name;{headers}\nA;Sal;{cells}\n")
    assert (products("price"), ClientCategory.objects.count()) == ({"A": (price,)}, 0)


def test_two_branches_with_different_prices_are_the_owners_choice():
    listed = "sku;name;Price [Centro];Price [Norte]\nA;Sal;100;110"
    assert "mean the same" in attempt(listed).errors[0]
    load(listed, **{"Price [Norte]": "price"})
    assert products("price") == {"A": (110,)}


def test_an_empty_price_column_changes_no_price_and_promotes_no_category():
    load("sku;name;price\nA;Sal;100")
    load("sku;precio;precio mayorista;stock\nA;;80;4")
    assert (products("price", "stock"), special_prices()) == ({"A": (100, 4)}, {("A", "Mayorista", 80)})


def test_a_category_is_made_only_if_its_header_is_plain_or_the_owner_says_so(tmp_path):
    listed = "sku;name;precio;Precio mayoreo;Precio tarjeta;Wholesale price\nA;Sal;100;80;110;60\nB;Ajo;50;$0.00;55;30"
    (path := tmp_path / "lista.csv").write_text(listed)
    call_command("import_products", path, stdout=(out := io.StringIO()))
    assert special_prices() == {("A", "Mayoreo", 80)}
    assert """--column 'Precio tarjeta=price "tarjeta"'""" in out.getvalue()
    load(listed, **{"Precio tarjeta": 'price "tarjeta"'})
    load("sku;precio tarjeta\nA;120")
    assert special_prices() == {("A", "Mayoreo", 80), ("A", "Tarjeta", 120), ("B", "Tarjeta", 55)}


def test_loyverse():
    load((FILES / "loyverse_by_weight.csv").read_bytes())
    report = load((FILES / "loyverse_variants.csv").read_bytes())
    assert products("name", "section", "price", "unit", "step", "stock", "active", "variant") == {
        "LV-1": ("Masas finas", "Dulces", 21000, "kg", Decimal("0.001"), Decimal("3.5"), True, ""),
        "LV-2": ("Pan de molde", "Panes", 2800, "", 1, 12, True, ""),
        "LV-3": ("Rosca de Pascua", "Dulces", 9000, "", 1, None, False, ""),
        "LV-11": ("Fugazza - Chica", "Pizzas", 8000, "", 1, None, True, "Chica"),
        "LV-12": ("Fugazza - Grande", "Pizzas", 12500, "", 1, None, True, "Grande"),
    }
    assert (report.notes[-1], report.warnings) == ("Skipped because they have no price: rows 4.", [])
    assert load((FILES / "loyverse_by_weight.csv").read_bytes()).updated == 0


def test_a_variant_takes_what_its_product_says_of_weight_and_stock_but_is_for_sale_by_itself():
    load(
        "Handle,SKU,Name,Sold by weight,Option 1 value,Track stock,Available for sale [A],Price [A],In stock [A]\n"
        "q,1,Queso,Y,Duro,N,N,9000,0\nq,2,,,Blando,,Y,7000,0\np,3,Pan,N,,Y,Y,900,12.000\ns,4,Sal,Y,,Y,Y,50,0.500"
    )
    found = products("step", "stock", "active")
    assert (found["2"], found["1"][2], found["3"][1]) == ((Decimal("0.001"), None, True), False, 12)


def test_a_product_that_turns_out_to_be_weighed_keeps_a_step_that_staff_chose():
    load("sku;name;price;step\nA;Jamón;100;\nB;Queso;100;0,25\nC;Pan;100;0,5")
    load("sku;Tipo de venta\nA;Granel\nB;Granel\nC;Unidad")
    assert products("step", "minimum") == {"A": (Decimal("0.001"),) * 2, "B": (Decimal("0.25"),) * 2, "C": (1, 1)}


def test_prestashop():
    ClientCategory.objects.create(name="Wholesale")
    load((FILES / "prestashop_products.csv").read_bytes())
    load(
        "Name *;Categories (x,y,z...);Price tax included;Discount percent;Discount to (yyyy-mm-dd);Reference #\n"
        "Mate;Bazar,Regalos;2000;10;0000-00-00;PS-3"
    )
    assert products("name", "brand", "section", "price", "stock", "active") == {
        "PS-1": ("Termo de acero", "Pampero", "Bazar", 30000, 14, True),
        "PS-2": ("Bombilla de alpaca", "Pampero", "Bazar", 7000, 0, False),
        "PS-3": ("Mate", "", "Bazar", 2000, None, True),
    }
    assert (special_prices(), Promotion.objects.get().price) == (set(), 1800)


def test_mercado_libre():
    load((FILES / "mercadolibre_listings.xlsx").read_bytes())
    assert products("name", "price", "stock", "variant_of") == {
        "ML-1": ("Pinza de punta", 9500, 4, ""),
        "ML-2M": ("Guante de trabajo - Talle M", 3200, 7, "Guante de trabajo"),
    }
    assert not ClientCategory.objects.exists()


def test_rows_that_explain_the_columns_are_no_products():
    rows = [
        ["ITEM_ID", "SKU", "TITLE", "VARIATIONS", "QUANTITY", "PRICE", "CURRENCY_ID", "STATUS"],
        ["Publicaciones", "", "", "", "Información del producto", "Condiciones de venta", "", ""],
        ["Número de publicación", "SKU", "Título", "Variantes", "Cantidad", "Precio", "Moneda", "Estado"],
        ["", "", "", "", "Obligatorio", "Ej: 1500", "", ""],
        ["MLA1", "", "Gorra", "-", 5, 900, "$", "Inactiva"],
        ["MLA1", "", "Gorra", "Roja", 5, "", "", ""],
        ["MLA2", "U", "Reloj", "-", 1, 80, "U$S", "Activa"],
    ]
    report = attempt(workbook(rows), skip_bad_rows=True)
    assert products("name", "price", "active") == {"MLA1-roja": ("Gorra - Roja", 900, False)}
    assert "Skipped as help for the columns: rows 2, 3, 4." in report.notes
    assert report.left_out == ["Row 7, column “CURRENCY_ID”: The business charges in ARS."]


def test_a_first_row_with_a_code_is_never_taken_for_help():
    assert "Row 2" in attempt("sku;name;price\nA1;Torta;a consultar por privado\nB;Sal;5").errors[0]


@pytest.mark.parametrize("name", ["Producto", "Descripción", "Artículo"])
def test_a_variant_takes_its_name_from_the_row_above(name):
    load(f"{name};Rubro;Talle;Precio\nRemera;Ropa;M;100\n;;L;110\nGorra;Ropa;;50\nBuzo;Ropa;;\n;;S;200")
    assert products("name", "section", "price", "variant_of") == {
        "remera-m": ("Remera - M", "Ropa", 100, "Remera"),
        "remera-l": ("Remera - L", "Ropa", 110, "Remera"),
        "gorra": ("Gorra", "Ropa", 50, ""),
        "buzo-s": ("Buzo - S", "Ropa", 200, "Buzo"),
    }


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        (
            "product_sku,product_name,product_price,product_is_inventory_tracked,product_quantity,Product Visible?\n"
            ",,$,,-,\nA,Mate,100,true,4,1.0\nB,Termo,200,false,0,N",
            {"A": ("Mate", 4, True, None), "B": ("Termo", None, False, None)},
        ),
        (
            "Product ID [x],Variant ID [x],Title,Option Value 1,Price,Sale Price,On Sale,Stock,Stock Unlimited\n"
            "p,a1,Buzo,S,20,15,No,0,YES\n,a2,,M,20,15,Yes,3,NO",
            {"a1": ("Buzo - S", None, True, None), "a2": ("Buzo - M", 3, True, 15)},
        ),
        (
            "Permalink,Name,SKU,Status,Stock,Price,Variant 1 Option Value\n"
            "BUZO,Buzo,S,disabled,N/A,20,S\nbuzo,,M,,2,20,M",
            {"S": ("Buzo - S", None, False, None), "M": ("Buzo - M", 2, False, None)},
        ),
        (
            "sku,name,price,qty,is_in_stock,Oferta\nA,Mate,34,100.0000,1,1\nB,Termo,32,5.0000,0,0",
            {"A": ("Mate", 100, True, None), "B": ("Termo", 0, True, None)},
        ),
    ],
    ids=["prefixes", "an offer's flag", "a shared link", "ones that mean yes"],
)
def test_layouts_that_no_list_names(listed, expected):
    load(listed)
    assert products("name", "stock", "active", "sale__price") == expected


def test_a_price_by_the_kilo_is_of_something_weighed():
    load("Producto;Precio x kilo\nJamón;12000")
    assert products("unit", "step") == {"jamon": ("kg", Decimal("0.001"))}


def test_columns_that_may_mean_something_else_are_left_out():
    report = load("nombre;color;cantidad;estado;precio\nMate;Negro;12;Usado;100")
    assert products("name", "stock", "active") == {"mate": ("Mate", None, True)}
    assert report.notes[0] == "Not understood, and left out: color, cantidad, estado."


def test_a_spreadsheets_error_is_no_price_of_zero():
    assert "#DIV/0!" in attempt((FILES / "shopify.csv").read_text().replace("15500.00", "#DIV/0!")).errors[0]


def test_a_web_page_that_is_called_a_workbook():
    load("<html><table><tr><td colspan=3>Lista<tr><th>Código<th>Nombre<th>Precio<tr><td>007<td>Sal <b>fina</b><td>1,50")
    assert products("name", "price") == {"007": ("Sal fina", Decimal("1.5"))}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ((FILES / "excel_4.xls").read_bytes(), "Excel 4 or earlier. Open it and save it as XLSX"),
        (b'<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?><Workbook><Table/>', "Office 2003"),
        (b"<!DOCTYPE html><html><body><form><input type=password>", "It is a web page"),
        (pdf(), "It is a PDF"),
    ],
    ids=range(4),
)
def test_a_file_of_another_kind_is_named(data, cause):
    assert cause in attempt(data).errors[0]


def exported(**stock):
    rows = list(csv.DictReader(io.StringIO(exporting.products(Product.objects.all()))))
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(row | {"price": "120.00", "stock": stock.get(row["sku"], row["stock"])} for row in rows)
    return text.getvalue()


def test_an_edited_export_sets_only_the_stock_that_was_edited_and_only_once():
    load("sku;name;price;unidad;stock\nA;Sal;100,00;;5\nB;Ajo;100;;5\nC;Té;100;;\nD;Queso;100;kg;1,125")
    edited = exported(B="20")
    Product.objects.update(stock=1)
    assert load(edited).warnings == []
    assert products("price", "stock") == {"A": (120, 1), "B": (120, 20), "C": (120, 1), "D": (120, 1)}
    Product.objects.update(stock=5)
    load(edited)
    assert products("stock")["B"] == (5,)
    load(exported(B="20"))
    assert products("stock")["B"] == (20,)
    load(edited.replace(",20,", ",30,"))
    assert products("stock")["B"] == (30,)
