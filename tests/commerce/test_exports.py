"""Files as shop platforms and address books save them, and what the preview says of a file."""

import html
import io
import re
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from commerce import catalogue
from commerce.catalogue import tags
from commerce.importing import running
from commerce.models import Account, Price, Product, Promotion
from conversations.models import Business, Client, ClientCategory
from conversations.workers import jobs
from tests.buyers import Buyer, items
from tests.repository import ROOT

pytestmark = pytest.mark.usefixtures("shop")
FILES = ROOT / "tests/exports"

WOOCOMMERCE = """\
ID,Tipo,SKU,Nombre,Publicado,Descripción corta,Día en que termina el precio rebajado,¿En inventario?,Inventario,\
Precio rebajado,Precio normal,Categorías,Imágenes,Superior,Valor(es) del atributo 1
1,simple,,Mate,1,<p>De <b>calabaza</b></p>,2099-01-01 23:59:59,1,,7000,9500,"Bazar, Bazar > Mates",\
"https://t.example/a.jpg, https://t.example/b.jpg",,"Chico, Grande"
2,variable,BOI,Boina,1,,,1,,,,Ropa,,,"Negra, Roja"
3,variation,BOI-N,Boina - Negra,1,,,0,,,12000,,,BOI,Negra
4,"variation, virtual",,Boina,1,,,1,parent,,12500,,,id:2,Roja
5,simple,VIEJO,Farol,-1,,,1,-2,,800,Sin categorizar,,,
6,simple,SP,A pedido,1,,,1,,,,,,,
"""
WIX = """\
handleId,fieldType,name,productImageUrl,collection,sku,price,surcharge,visible,discountMode,discountValue,inventory,\
productOptionDescription1
p1,Product,Vela,ab~mv2.jpg;cd~mv2.jpg,Deco;Regalos,,2000,,true,PERCENT,10,InStock,Chica;Grande
p1,Variant,,,,V-C,,,true,,,OutOfStock,Chica
p1,Variant,,,,,,500,true,,,3,Grande
p2,Product,Jabón,,,J,900,,false,PERCENT,0.0,InStock,Rosa;Lima
"""
SQUARE = """\
Token,Item Name,Variation Name,SKU,Categories,Price,Archived,Current Quantity Centro,Price Centro
T1,Café,Chico,,Bebidas > Calientes,1500.00,N,4,1600.00
T2,Café,Grande,,Bebidas > Calientes,2100.00,N,,
T3,Tostado,Regular,TOS,Cocina,3000.00,Y,,
T4,Propina,Regular,,,variable,N,,
"""
EXPORTS = {
    "WooCommerce": (
        WOOCOMMERCE,
        {
            "1": ("Mate", 9500, None, True),
            "BOI-N": ("Boina - Negra", 12000, 0, True),
            "4": ("Boina - Roja", 12500, None, True),
            "VIEJO": ("Farol", 800, 0, False),
        },
    ),
    "Wix": (
        WIX,
        {
            "V-C": ("Vela - Chica", 2000, 0, True),
            "p1-grande": ("Vela - Grande", 2500, 3, True),
            "J": ("Jabón", 900, None, False),
        },
    ),
    "Square": (
        SQUARE,
        {
            "T1": ("Café - Chico", 1500, 4, True),
            "T2": ("Café - Grande", 2100, None, True),
            "TOS": ("Tostado", 3000, None, False),
        },
    ),
    "Shopify": (
        (FILES / "shopify.csv").read_bytes(),
        {
            "SH-ALP-38": ("Alpargata de yute - 38", 15000, 4, True),
            "SH-ALP-40": ("Alpargata de yute - 40", 15500, 2, True),
            "SH-FAJA": ("Faja tejida", 8000, 9, True),
        },
    ),
    "Tiendanube": (
        (FILES / "tiendanube_hidden.csv").read_bytes(),
        {"TN-VELA": ("Vela de lavanda", 5200, 8, True), "TN-JABON": ("Jabón discontinuado", 1900, 3, False)},
    ),
    "Odoo": (
        (FILES / "odoo_products.csv").read_bytes(),
        {"OD-BAN": ("Banqueta de pino", 42000, None, True), "OD-PER": ("Perchero de pared", 18500, None, True)},
    ),
    "Meta": (
        (FILES / "meta_feed.csv").read_bytes(),
        {"MF-1": ("Lámpara de mimbre", 24000, None, True), "MF-2": ("Canasto chico", Decimal("6500.50"), None, True)},
    ),
}


def load(data, kind="products", apply=True, **columns):
    data = data.encode() if isinstance(data, str) else data
    report = running.run(kind, data, apply=apply, decimal=None, progress=running.no_progress, columns=columns)
    assert report.errors == []
    return report


def products(*fields):
    return {sku: tuple(rest) for sku, *rest in Product.objects.values_list("sku", *fields)}


@pytest.mark.parametrize("platform", EXPORTS)
def test_an_export_imports_as_it_is_and_again_with_no_change(platform):
    data, expected = EXPORTS[platform]
    assert f"Read as an export from {platform}." in load(data).notes
    assert products("name", "price", "stock", "active") == expected
    again = load(data)
    assert (again.created, again.updated, again.unchanged, ClientCategory.objects.count()) == (0, 0, len(expected), 0)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (WOOCOMMERCE, {"BOI-N": ("Boina", "Negra"), "4": ("Boina", "Roja")}),
        (WIX, {"V-C": ("Vela", "Chica"), "p1-grande": ("Vela", "Grande")}),
        (SQUARE.replace("Café,Chico", "Café,Regular"), {"T1": ("Café", "Regular"), "T2": ("Café", "Grande")}),
        (
            "Item Name,Variation Name,Price\nCafé,Regular,1500\nCafé,Grande,2100\n",
            {"cafe": ("Café", "Regular"), "cafe-grande": ("Café", "Grande")},
        ),
        (EXPORTS["Shopify"][0], {"SH-ALP-38": ("Alpargata de yute", "38"), "SH-ALP-40": ("Alpargata de yute", "40")}),
        (
            "id,title,availability,price,item_group_id\n"
            "A,Gorro - Azul,in stock,10 ARS,g1\nB,Gorro - Gris claro,in stock,10 ARS,g1\nC,Bufanda,in stock,9 ARS,g2\n",
            {"A": ("Gorro", "Azul"), "B": ("Gorro", "Gris claro")},
        ),
        (
            "nombre,variante de,variante,precio\nRemera,Remera,M,100\nRemera,Remera,L,110\nGorra,,,50\n",
            {"remera-m": ("Remera", "M"), "remera-l": ("Remera", "L")},
        ),
    ],
)
def test_variants_keep_their_product(data, expected):
    load(data)
    assert {sku: its for sku, its in products("variant_of", "variant").items() if any(its)} == expected
    assert (load(data).created, load(data).updated) == (0, 0)


def test_a_total_under_an_export_is_skipped_and_a_spreadsheets_error_is_no_missing_price():
    export = (FILES / "shopify.csv").read_text()
    assert load(f"{export}Total,,,,,,,,15,38500.00,,,,\n").created == 3
    broken = export.replace("15500.00", "#N/A").encode()
    [error] = running.run("products", broken, apply=True, decimal=None, progress=running.no_progress).errors
    assert "#N/A" in error


def test_sections_descriptions_and_photos_come_along():
    notes = load(WOOCOMMERCE).notes
    load(WIX)
    found = products("section", "subsection", "description", "photo_url")
    assert found["1"] == ("Bazar", "Mates", "De calabaza", "https://t.example/a.jpg")
    assert (found["BOI-N"][0], found["VIEJO"][0]) == ("Ropa", "")
    assert found["V-C"][3] == "https://static.wixstatic.com/media/ab~mv2.jpg"
    assert {
        "Products with negative stock, taken as sold out: 1.",
        "Skipped because they have no price: rows 7.",
    } <= set(notes)


def test_a_sale_price_is_an_offer_until_an_import_ends_it(twilio, claude):
    header = "código;nombre;unidad;precio;precio oferta;precio x bulto\n"
    listed = header + "A;Mate;;9500;7000;90000\nB;Queso;kg;9000;6000;\n"
    load(listed)
    buyer = Buyer(twilio, claude)
    reply = "El mate está en oferta a $ 7.000."
    assert buyer.call("price_items", reply=reply, items=items({"A": 2, "B": 0.5}))["total"] == "$ 17.000"
    assert (buyer.texts, "Oferta de" in claude.last.static, Price.objects.count()) == ([reply], False, 0)
    assert "(en oferta a $ 7.000)" in tags.line(catalogue.search("mate", limit=1).products[0], None, Business.current())
    assert load(listed).updated == 0
    assert load(header + "A;Mate;;9500;;\n").changes == [["A · Mate", "sale price", "7000.00", "—"]]
    assert [offer.sale_of.sku for offer in Promotion.objects.all()] == ["B"]


def test_with_no_code_a_product_is_known_by_its_name_and_brand():
    load("sku;nombre;marca;precio\nY-1;Yerba;Monte;100")
    load("Artículo;Marca;Precio\nyerba;MONTE;110\nYerba;Sierra;120")
    load("Artículo;Marca;Precio\nYerba;Sierra;130")
    load("Artículo;Precio\nY-1;115")
    assert products("price") == {"Y-1": (115,), "yerba-sierra": (130,)}


def test_whether_there_is_any_keeps_a_count_that_we_have():
    load("sku;name;price;stock\nA;Sal;1;14\nB;Ajo;1;0\nC;Té;1;5")
    load("sku;In stock?\nA;1\nB;1\nC;0")
    assert products("stock") == {"A": (14,), "B": (None,), "C": (0,)}


def test_the_retail_price_is_everybodys_and_a_category_keeps_its_accents():
    load("Código;Nombre;Precio minorista;Precio gastronómico\nA;Sal;500;400")
    assert (products("price"), str(Price.objects.get().category)) == ({"A": (500,)}, "Gastronómico")


def test_a_semicolon_in_a_comma_file_is_text():
    load('sku,name,price,notes\nA,Sal;fina,5,"uno;""dos\ntres"\n')
    assert products("name") == {"A": ("Sal;fina",)}


@pytest.mark.parametrize(
    ("kind", "data", "warning"),
    [
        ("products", "sku;precio\nA;120", "category or volume prices stay as they were (1): A."),
        ("products", "sku;stock\nA;9", "A 3 → 9. If the file is old"),
        ("products", "sku;precio revendedor\nA;70", "“precio revendedor” is the only price, so it replaces"),
        ("products", "sku;precio;precio mayoristas\nA;100;70", "“Mayoristas” is spelled nearly like “Mayorista”"),
        ("clients", "celular;categoría\n+5491155550101;Mayorsita", "“Mayorsita” is spelled nearly like “Mayorista”"),
        ("products", "sku;precio;precio mayorista;stock\nA;120;90;2", None),
    ],
)
def test_the_preview_warns_of_what_may_be_a_mistake(kind, data, warning):
    load("sku;name;price;stock;precio mayorista\nA;Sal;100;3;80")
    warnings = load(data, kind, apply=False).warnings
    assert any(warning in one for one in warnings) if warning else warnings == []


def test_the_preview_has_old_and_new_values_and_counts_only_real_changes():
    load("sku;name;price\nA;Sal;100\nB;Ajo;50")
    report = load("sku;name;price\na;Sal;120,00\nB;Ajo;50,00\nC;Té;5", apply=False)
    assert (report.created, report.updated, report.unchanged) == (1, 1, 1)
    assert report.changes == [["A · Sal", "price", "100.00", "120.00"]]


UNKNOWN = "Lista de otoño\n\nCosa;Cuánto;Obs\nSal;100;x\n"


def test_the_owner_says_what_the_columns_are_once(owner):
    def page(response):
        jobs.work("import")
        return response.url, html.unescape(owner.get(response.url).text)

    first, text = page(owner.post("/admin/import/products/", {"file": SimpleUploadedFile("l.csv", UNKNOWN.encode())}))
    assert re.findall(r"<label>(\w+)\s+<select", text) == ["Cosa", "Cuánto", "Obs"]
    second, text = page(owner.post(first, {"column-0": "name", "column-1": "price", "column-2": "ignore"}))
    assert ("New: 1." in text, products()) == (True, {})
    page(owner.post(second, {"column-0": "name", "column-1": "price", "column-2": "ignore"}))
    load(UNKNOWN.replace("100", "150"))
    assert products("name", "price") == {"sal": ("Sal", 150)}


def test_the_command_takes_the_same_corrections(tmp_path):
    (path := tmp_path / "lista.csv").write_text(UNKNOWN)
    for flags, problem in [
        ([], "Its columns seem to be: Cosa, Cuánto, Obs"),
        (["--column=Cosa=nombre"], "The meanings are"),
        (["--column=Cosa=name", "--column=cuanto=price", "--column=Nada=brand"], "no column called “Nada”"),
    ]:
        with pytest.raises(CommandError, match=problem):
            call_command("import_products", path, *flags)
    call_command("import_products", path, "--column=Cosa=name", "--column=cuanto=price", stdout=io.StringIO())
    assert products("price") == {"sal": (100,)}


def test_a_lone_price_that_the_owner_gives_to_a_category_is_only_theirs():
    load("sku;name;price\nA;Sal;100")
    load("sku;revendedor\nA;70", revendedor='price "Revendedor"')
    assert (products("price"), Price.objects.get().amount) == ({"A": (100,)}, 70)


VCARD = """\
BEGIN:VCARD
VERSION:3.0
N:Paz;Omar;;;
ORG:Bar Paz;
TEL;TYPE=HOME:011 4555-0100
TEL;TYPE=CELL:+54 9 11 5555-0183
ADR:;;Thames 1500;Palermo;;;
END:VCARD
BEGIN:VCARD
VERSION:3.0
FN:Emergencias
TEL:911
END:VCARD
"""
ODOO = (
    "Display Name,Phone,Email,Street,City\nLía Sosa,+54 9 11 5555-0184,no tiene,Yatay 300,Almagro\nSin teléfono,,,,\n"
)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ((FILES / "google_contacts.csv").read_bytes(), {"Rosa Quiroga": "0171", "Tito Ibáñez": "0172"}),
        ((FILES / "contacts.vcf").read_bytes(), {"Lidia Muñoz": "0181", "Omar Paz": "0182"}),
        (f"{VCARD}  \n".encode("utf-16"), {"Omar Paz": "0183"}),
        (ODOO, {"Lía Sosa": "0184"}),
    ],
    ids=["Google", "vCard 2.1", "vCard 3", "Odoo"],
)
def test_an_address_book_gives_those_who_have_a_phone(data, expected):
    load(data, "clients")
    assert {client.name: client.phone[-4:] for client in Client.objects.all()} == expected
    assert load(data, "clients").updated == 0


def test_exported_clients_import_back_unchanged_and_only_owners_get_them(owner, agent, signed_in):
    load("celular;nombre;categoría;saldo\n+5491155550101;=Ana;Bar;-1500,50", "clients")
    exported = owner.get("/admin/export/clients/").content
    assert (b"'=Ana" in exported, signed_in(agent).get("/admin/export/clients/").status_code) == (True, 403)
    Client.objects.all().delete()
    load(exported, "clients")
    client = Client.objects.get()
    assert (client.name, str(client.category), Account.objects.get().opening) == ("=Ana", "Bar", Decimal("-1500.50"))


def test_a_balance_is_what_they_owe_now_and_an_opening_one_is_added_to(order):
    phone = order.conversation.client.phone
    report = load(f"celular;saldo\n{phone};5000", "clients")
    assert (Account.objects.get().balance, report.changes[0][1:]) == (5000, ["balance now", "3703.50", "5000.00"])
    assert load(f"celular;saldo anterior;saldo\n{phone};1;5000", "clients").updated == 0
    load(f"celular;saldo inicial\n{phone};1000", "clients")
    assert Account.objects.get().balance == 1000 + order.total


def test_a_sale_price_by_the_kilo_is_exact_for_any_weight_and_yields_to_a_better_offer(twilio, claude):
    load("código;nombre;rubro;unidad;precio;precio oferta\nB;Queso;Quesos;kg;18990;13333")
    buyer = Buyer(twilio, claude)
    totals = [buyer.call("price_items", items=items({"B": kilos}))["total"] for kilos in (0.3, 1, 12.5)]
    assert totals == ["$ 3.999,90", "$ 13.333", "$ 166.662,50"]
    Promotion.objects.create(name="Mitad", percent=50, section="Quesos")
    assert buyer.call("price_items", items=items({"B": 1.5}))["total"] == "$ 14.242,50"
