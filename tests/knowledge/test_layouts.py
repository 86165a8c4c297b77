"""What must stay together when a file becomes a document."""

import io
from datetime import time

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from fpdf import FPDF

from common.reading.files import UnreadableFile
from knowledge import documents, passages
from knowledge.formats import readers
from knowledge.models import Document
from tests.files import picture, workbook
from tests.repository import ROOT


def read(name):
    return readers.read(name, (ROOT / "tests/exports" / name).read_bytes()).text


def pdf_of(*lines, scanned=False):
    pdf = FPDF()
    pdf.add_page()
    if scanned:
        pdf.image(io.BytesIO(picture()), 0, 0, pdf.w, pdf.h)
    for line in lines:
        pdf.set_font("Helvetica", "B" if line.endswith("?") else "")
        pdf.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    return bytes(pdf.output())


def test_a_menus_prices_stay_beside_their_dishes():
    assert "Budín de algarroba $2.650" in read("menu_two_columns.pdf")


def test_a_question_in_bold_heads_its_answer():
    [piece] = [one for one in passages.pieces(read("faq_bold_questions.docx")) if "conservatorio" in one.text]
    assert "bandoneones" in piece.heading
    from_pdf = readers.read("faq.pdf", pdf_of("¿Abren?", "Sí.", "¿Envían?", "No.")).text
    for body in (from_pdf, "**¿Abren?** Sí.\n\n**¿Envían?**\nNo."):
        assert [(one.heading, one.text) for one in passages.pieces(body)] == [("¿Abren?", "Sí."), ("¿Envían?", "No.")]


def test_a_spreadsheets_cells_read_as_they_are_shown():
    rows = [["pregunta", "respuesta"], ["a", 0.15], ["b", 12.5], ["c", time(17, 30)], ["d", 1200], ["e", 7]]
    formats = [("B2", "0%"), ("B3", '"£"#,##0.00'), ("B4", "h:mm"), ("B5", r"#,##0\ [$€-C0A];[Red]\-#,##0")]
    body = readers.read("faq.xlsx", workbook(rows, formats=formats)).text
    assert [piece.text for piece in passages.pieces(body)] == ["15%", "£12.50", "17:30", "1200 €", "7"]


def test_a_scan_with_only_its_scanners_footer_is_refused():
    with pytest.raises(UnreadableFile, match="looks scanned"):
        readers.read("a.pdf", pdf_of("Escaneado con CamScanner", scanned=True))
    assert readers.read("a.pdf", pdf_of("Cerrado los domingos")).text == "Cerrado los domingos"


def test_an_import_says_when_the_document_stays_unpublished(shop, owner, tmp_path):
    documents.import_file("a.md", b"Uno")
    Document.objects.update(published=False)
    page = owner.post("/admin/knowledge/document/import/", {"name": "a.md", "text": "Dos"}, follow=True)
    (tmp_path / "a.md").write_text("Tres")
    call_command("import_knowledge", tmp_path, stdout=(out := io.StringIO()))
    assert ("stays unpublished" in page.text, "stays unpublished" in out.getvalue()) == (True, True)


def test_a_word_documents_footer_is_kept_once_under_its_title():
    document = docx.Document()
    document.add_heading("Envíos", 1)
    document.add_heading("Costo", 2)
    document.add_paragraph("Sin cargo.")
    margins = document.sections[0]
    margins.different_first_page_header_footer = True
    for footer in (margins.footer, margins.first_page_footer):
        footer.paragraphs[0].text = "Pedidos:\t4555-0100"
        footer.add_paragraph("Página 1 de 3")
    document.save(packed := io.BytesIO())
    assert readers.read("a.docx", packed.getvalue()).text == "# Envíos\n\nPedidos: 4555-0100\n\n## Costo\n\nSin cargo."


PAGE = """<header><b>La Espiga</b><a href="/">Inicio</a></header>
<div id="m"><ul><li><a href="/tienda">Tienda</a><li><a href="/contacto">Contacto</a></ul></div>
<h1>Ayuda</h1>
<h2><button>¿Envían?</button></h2><div class="collapse" style="display:none" aria-hidden="true">Sí, los jueves.</div>
<details><summary>¿Abren el lunes?</summary><p>No.</p></details>
<a class="menu-item" href="/locro"><h3>Locro</h3><span>$ 9.800</span><sup>50</sup></a><button>Comprar</button>
<table><tr><th>Zona<th>Costo<tr><td>Sur<td>500</table>
<h2>Cerrado en enero</h2>
<footer><a href="/legales">Legales</a><p>Tel. 4555-0100<br>© 2027</p></footer>"""


def test_a_web_page_gives_all_of_its_own_text_and_none_of_its_navigation():
    assert [line.strip() for line in readers.read("a.html", PAGE.encode()).text.splitlines() if line] == [
        *("# Ayuda", "Tel. 4555-0100", "## ¿Envían?", "Sí, los jueves.", "## ¿Abren el lunes?", "No."),
        *("### Locro", "$ 9.800,50", "| Zona | Costo |", "|---|---|", "| Sur | 500 |", "Cerrado en enero"),
    ]


def test_a_question_with_no_answer_is_left_out_and_named(shop, tmp_path):
    (tmp_path / "faq.csv").write_text("pregunta;respuesta\n¿Abren?;Sí.\n¿Envían?;\n¿Fían?;No; nunca.\n")
    call_command("import_knowledge", tmp_path, "--dry-run", stdout=(out := io.StringIO()))
    assert ("## ¿Abren?" in out.getvalue(), Document.objects.count()) == (True, 0)
    call_command("import_knowledge", tmp_path, stderr=(out := io.StringIO()))
    assert Document.objects.get().body == "## ¿Abren?\n\nSí."
    assert ("Row 3, column “respuesta” is empty" in out.getvalue(), "Row 4 has more" in out.getvalue()) == (True, True)


def test_admin_shows_the_text_and_stores_nothing_until_it_is_published(shop, owner):
    files = [SimpleUploadedFile("a.md", b"# Hola\n\n<script>x</script>"), SimpleUploadedFile("b.pdf", b"no")]
    page = owner.post("/admin/knowledge/document/import/", {"files": files}).text
    assert ("<h1>Hola</h1>" in page, "<script>x" in page, "b.pdf: It is corrupt" in page) == (True, False, True)
    assert not Document.objects.exists()
