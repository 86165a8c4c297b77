import io
import json

import pytest
from django.core.management import call_command
from model_bakery import baker

from knowledge import documents
from knowledge.models import Document, Passage, Stem, SynonymGroup
from knowledge.search import search

pytestmark = pytest.mark.usefixtures("shop")


def add(name, text):
    return documents.import_file(name, text.encode())


def top(query):
    return [hit.document for hit in search(query).hits][:1]


@pytest.fixture
def shelf():
    add("quotes.md", "# Cotizaciones\n\nCada cotización vale dos días.")
    add("returns.md", "# Devoluciones\n\nLos envases se devuelven en el depósito. Los envíos se pagan aparte.")
    add("shipping.md", "# Envíos\n\nHacemos envíos a todo el país. El envío tarda tres días.")
    add("english.md", "# Warranty\n\nWe repair the broken frames of all our bicycles for free.")


@pytest.mark.parametrize(
    ("query", "document"),
    [
        ("COTIZACION", "quotes.md"),
        ("cotizaciones", "quotes.md"),
        ("cotisasion", "quotes.md"),
        ("debolucion de embases", "returns.md"),
        ("¿Cuánto tardan los envios?", "shipping.md"),
        ("envío", "shipping.md"),
        ("is a bicycle repaired", "english.md"),
        ("envases' | !(:* & \\ \0", "returns.md"),
    ],
)
def test_a_question_is_found_however_it_is_typed(shelf, query, document):
    assert top(query) == [document]


@pytest.mark.parametrize(
    ("query", "match"),
    [("envío país", "all_terms"), ("envío jirafa", "any_term"), ("jirafa", "none"), ("de la", "none"), ("", "none")],
)
def test_a_result_says_how_it_matched(shelf, query, match):
    assert search(query).match == match


def test_a_result_says_when_there_is_more(shelf):
    assert (search("días", limit=1).more, search("días").more) == (True, False)


def test_synonyms_take_effect_as_they_are_edited(shelf):
    assert top("presupuesto") == []
    group = baker.make(SynonymGroup, words="cotización, presupuesto, precio estimado")
    assert top("presupuestos") == top("presupusto") == top("un precio estimado") == ["quotes.md"]
    assert top("precio") == []
    group.delete()
    assert top("presupuesto") == []


def test_the_sample_business_knows_presupuesto(demo):
    assert "cotización" in search("presupuesto").hits[0].text


def test_replaced_drafted_and_deleted_text_is_not_found_and_the_counts_follow(shelf):
    add("quotes.md", "Ahora hablamos de jirafas.")
    assert (top("cotización"), top("jirafa")) == ([], ["quotes.md"])
    draft = Document.objects.get(name="shipping.md")
    draft.published = False
    documents.save(draft)
    assert top("país") == []
    for document in Document.objects.all():
        documents.delete(document)
    assert not Stem.objects.exclude(passages=0).exists()


def test_the_end_of_a_long_document_is_found():
    add(
        "long.md",
        "# Manual\n\n"
        + "Condiciones generales de la casa. " * 900
        + "\n\n## Cerrado los feriados\n\n## Tornillos\nVan en bolsa.",
    )
    assert search("tornillos").hits[0].text == "Van en bolsa."
    assert search("feriados").hits[0].text == "Cerrado los feriados"
    assert search("condiciones").hits[0].cut
    assert max(len(passage.text) for passage in Passage.objects.all()) <= 1500


def test_an_ordinary_question_takes_one_model_call(shelf, customer, claude):
    customer.ask("cuanto tarda el envio")
    assert ("tres días" in claude.last.dynamic, "Warranty" in claude.last.dynamic, len(claude.seen)) == (True, False, 1)


def test_the_command_answers_each_line(shelf, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("cotización\n\njirafa\n"))
    call_command("search_knowledge", "--json", stdout=(out := io.StringIO()))
    assert [json.loads(line)["match"] for line in out.getvalue().splitlines()] == ["all_terms", "none", "none"]
