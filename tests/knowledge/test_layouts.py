"""What must stay together when a file becomes a document."""

import io
from datetime import time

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
    return readers.to_markdown(name, (ROOT / "tests/exports" / name).read_bytes())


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
    from_pdf = readers.to_markdown("faq.pdf", pdf_of("¿Abren?", "Sí.", "¿Envían?", "No."))
    for body in (from_pdf, "**¿Abren?** Sí.\n\n**¿Envían?**\nNo."):
        assert [(one.heading, one.text) for one in passages.pieces(body)] == [("¿Abren?", "Sí."), ("¿Envían?", "No.")]


def test_a_spreadsheets_cells_read_as_they_are_shown():
    rows = [["pregunta", "respuesta"], ["a", 0.15], ["b", 12.5], ["c", time(17, 30)], ["d", 1200], ["e", 7]]
    formats = [("B2", "0%"), ("B3", '"£"#,##0.00'), ("B4", "h:mm"), ("B5", r"#,##0\ [$€-C0A];[Red]\-#,##0")]
    body = readers.to_markdown("faq.xlsx", workbook(rows, formats=formats))
    assert [piece.text for piece in passages.pieces(body)] == ["15%", "£12.50", "17:30", "1200 €", "7"]


def test_a_scan_with_only_its_scanners_footer_is_refused():
    with pytest.raises(UnreadableFile, match="looks scanned"):
        readers.to_markdown("a.pdf", pdf_of("Escaneado con CamScanner", scanned=True))
    assert readers.to_markdown("a.pdf", pdf_of("Cerrado los domingos")) == "Cerrado los domingos"


def test_an_import_says_when_the_document_stays_unpublished(shop, owner, tmp_path):
    documents.import_file("a.md", b"Uno")
    Document.objects.update(published=False)
    page = owner.post("/admin/knowledge/document/import/", {"files": SimpleUploadedFile("a.md", b"Dos")}, follow=True)
    (tmp_path / "a.md").write_text("Tres")
    call_command("import_knowledge", tmp_path, stdout=(out := io.StringIO()))
    assert ("stays unpublished" in page.text, "stays unpublished" in out.getvalue()) == (True, True)
