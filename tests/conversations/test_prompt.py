"""What the model is given without asking."""

from commerce.for_model import products
from commerce.models import Product
from conversations.models import Client, Turn
from knowledge import contents, documents
from tests.buyers import Buyer
from tests.fakes.claude import calls, says

MARTA = "whatsapp:+5491133330004"


def test_what_is_the_same_for_everybody_is_cached_and_the_rest_is_not(buyer, twilio, claude):
    Client.objects.update(delivery_address="Gurruchaga 450")
    buyer.ask("Una consulta")
    Buyer(twilio, claude, MARTA).ask("Una consulta")
    anybody, marta = claude.seen
    assert anybody.static == marta.static
    for fact in (
        "Saturday: 08:00-13:00",
        "Sunday: closed",
        "2027-03-09",
        "minimum order $ 25.000",
        "Almagro",
        "Pan dulce 2x1",
        "10% off",
    ):
        assert fact in anybody.static
    for fact in ("Gurruchaga 450", "omercio", "Cuenta corriente", "Vinos para comercios"):
        assert (fact in marta.dynamic, fact in anybody.dynamic) == (True, False)
    assert "Vinos para comercios" not in anybody.static


def test_a_price_question_takes_one_call_and_is_no_gap(twilio, claude, deli):
    claude.will(says("El jamón está $ 13.020 el kilo y el fernet, $ 14.500."))
    assert "13.020" in Buyer(twilio, claude, MARTA).ask("hola, a cuánto tenés el jamón cocido y el fernet?")
    assert 'JAMON | "Jamón cocido · Doña Rita · kg" | $ 13.020; any fraction; 10 in stock' in claude.last.dynamic
    assert (len(claude.seen), Turn.objects.get().unanswered_question) == (1, "")


def test_products_found_earlier_are_carried_forward_at_their_prices_now(buyer, claude):
    buyer.call("search_products", reply="¿Lo retirás?", query="malbec")
    Product.objects.filter(sku="VINO-1").update(price=5555)
    Product.objects.filter(sku="VINO-2").update(active=False)
    buyer.ask("Voy yo temprano")
    assert ("$ 5.555" in claude.last.dynamic, "VINO-2" in claude.last.dynamic) == (True, False)


def test_a_long_list_gets_something_for_every_line_within_the_budget(buyer, claude):
    kinds = [
        f"{first}{second}ina" for first in ("bal", "cor", "dum", "fet", "gis") for second in ("ab", "ot", "ur", "ef")
    ]
    Product.objects.bulk_create(
        Product(sku=f"{kind}-{n}", name=f"{kind} {'extra ' * 25}{n}", price=1) for kind in kinds for n in range(12)
    )
    buyer.ask("\n".join(f"2 {kind}" for kind in kinds))
    listed = [line for line in claude.last.dynamic.splitlines() if " | $" in line]
    assert {line.partition("-")[0] for line in listed} == set(kinds)
    assert products.BUDGET - 300 < len("\n".join(listed)) <= products.BUDGET


def test_documents_are_listed_and_one_can_be_read(buyer, claude):
    documents.import_file("envases.md", b"# Envases\n## Retornables\nDevolvemos $ 350.\n## Cajones\nSe prestan.")
    result = buyer.call("read_document", reply="Te devolvemos $ 350.", document="envases.md", heading="retornables")
    assert '- "envases.md": "Envases" ["Retornables", "Cajones"]' in claude.last.static
    assert ([section["text"] for section in result["sections"]], buyer.texts) == (
        ["Devolvemos $ 350."],
        ["Te devolvemos $ 350."],
    )
    assert buyer.refused("read_document", document="Envases", heading="Latas")["headings"] == ["Retornables", "Cajones"]


def test_an_unpublished_document_is_neither_listed_nor_read(buyer, claude):
    document = documents.import_file("secreto.md", b"# Secreto\nNada.")
    buyer.ask("Una consulta")
    document.published = False
    documents.save(document)
    assert buyer.refused("read_document", document="secreto.md")["error_type"] == "not_found"
    assert ["Secreto" in seen.static for seen in (claude.seen[0], claude.last)] == [True, False]


def test_a_long_manual_leaves_room_for_the_others_and_is_read_in_pages(buyer):
    documents.import_file("a.md", "".join(f"## Capítulo {n}\n{'Texto. ' * 100}\n" for n in range(400)).encode())
    documents.import_file("z.md", b"# Zonas\n## Sur\nLlegamos.")
    assert (len(contents.listing()) <= contents.BUDGET, '["Sur"]' in contents.listing()) == (True, True)
    page = contents.read(contents.find("a.md"), heading="", page=2)
    assert (page.hits[0].heading, page.pages) == ("Capítulo 8", 50)


def test_the_model_records_an_opt_out_in_any_words(buyer, claude):
    claude.will(calls("opt_out"))
    assert buyer.ask("sáquenme de esa lista").startswith("Listo, no te enviaremos")
    assert (buyer.conversation.opted_out, len(claude.seen)) == (True, 1)
