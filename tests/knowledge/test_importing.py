import io

import docx
import pypdf
import pytest
from django.core.management import CommandError, call_command
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from common.reading.files import UnreadableFile
from knowledge import documents
from knowledge.models import Document
from knowledge.search import search
from tests.files import pdf, picture, workbook

pytestmark = pytest.mark.usefixtures("shop")


FACT = "La garantía de las cañerías cubre un año."


def word_file():
    document = docx.Document()
    document.add_heading("Garantía", 1)
    document.add_paragraph(FACT)
    table = document.add_table(2, 2)
    for cell, text in zip([c for row in table.rows for c in row.cells], ["Zona", "Costo", "Sur", "5"], strict=True):
        cell.text = text
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def text_pdf():
    def named(**entries):
        return DictionaryObject(
            {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
        )

    writer, stream = pypdf.PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(400, 100)
    page[NameObject("/Resources")] = named(
        Font=named(F1=named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"))
    )
    stream.set_data(f"BT /F1 12 Tf 10 50 Td ({FACT}) Tj ET".encode("cp1252"))
    page.replace_contents(stream)
    writer.write(packed := io.BytesIO())
    return packed.getvalue()


FILES = {
    **{
        f"{name}.txt": f"Garantía\r\n\r\n{FACT}\r\n".encode(name)
        for name in ("utf-8-sig", "cp1252", "utf-16", "utf-16-le")
    },
    "page.HTML": f"<title>x</title><script>var oculto</script><h1>Garant&iacute;a</h1><p>{FACT}</p>".encode("cp1252"),
    "word.docx": word_file(),
    "text.pdf": text_pdf(),
    "faq.csv": f'Preguntas frecuentes\n\nPREGUNTA;Respuesta\n¿Hay garantía?;"{FACT}"\n;\n'.encode("cp1252"),
    "faq.xlsx": workbook([["Question", "Answer"], ["¿Hay garantía?", FACT]]),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_its_text(name):
    document = documents.import_file(name, FILES[name])
    assert FACT in search("garantia canerias").hits[0].text
    assert "oculto" not in document.body


@pytest.mark.parametrize(
    "text", ["We’re open—always. I’ll call, 9–5.", "Bolsa de 5\xa0kg", "Promoção de açúcar", "AÑO 1°"]
)
def test_windows_punctuation_is_not_taken_for_another_code_page(text):
    assert documents.import_file("a.txt", text.encode("cp1252")).body == text.replace("\xa0", " ")


def test_a_word_table_keeps_its_header():
    assert "| Zona | Costo |\n| --- | --- |\n| Sur | 5 |" in documents.import_file("a.docx", word_file()).body


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf(), "scanned"),
        ("a.pdf", pdf(password="x"), "encrypted"),
        ("a.pdf", b"%PDF-1.4 nothing", "corrupt"),
        ("a.docx", word_file()[:900], "corrupt"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.txt", b"x" * 21 * 2**20, "too large"),
        ("a.txt", picture(kind="JPEG"), "not a text file"),
        ("a.md", b" \n", "empty"),
        ("a.csv", b"pregunta;respuesta\nHola;", "Row 2"),
        ("a.exe", b"x", "kind of file"),
    ],
    ids=range(10),
)
def test_a_bad_file_names_its_cause_and_the_old_version_stays(name, data, cause):
    documents.save(Document(name=name, title="Old", body="Texto anterior."))
    with pytest.raises(UnreadableFile, match=cause):
        documents.import_file(name, data)
    assert search("anterior").hits[0].document == name


def test_the_command_imports_what_it_can_and_fails_on_the_rest(tmp_path):
    (tmp_path / "good.md").write_text(FACT)
    (tmp_path / "bad.pdf").write_bytes(b"no")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    with pytest.raises(CommandError, match=r"bad\.pdf: It is corrupt"):
        call_command("import_knowledge", tmp_path)
    assert Document.objects.get().name == "good.md"


def test_admin_imports_edits_previews_and_restores(owner):
    base = "/admin/knowledge/document/"
    owner.post(f"{base}import/", {"name": "a.md", "text": FACT})
    document = Document.objects.get()
    owner.post(f"{base}{document.pk}/change/", {"title": "A", "name": "a.md", "body": "Otra cosa.", "published": "on"})
    assert "Nothing found" in owner.get(f"{base}try/?q=garantia").text
    owner.post(f"{base}restore/{document.versions.last().pk}/")
    assert FACT in owner.get(f"{base}try/?q=garantia").text
    assert document.versions.count() == 3
    assert (
        owner.post(f"{base}preview/", {"body": "**a** <script>"}).text == "<p><strong>a</strong> &lt;script&gt;</p>\n"
    )


def test_importing_again_keeps_a_title_that_staff_gave_and_follows_the_file_otherwise():
    titles = [documents.import_file("a.md", f"# {heading}\n\nTexto.".encode()).title for heading in ("Uno", "Dos")]
    Document.objects.update(title="El nuestro")
    titles += [documents.import_file("a.md", f"# {heading}\n\nTexto.".encode()).title for heading in ("Dos", "Tres")]
    assert titles == ["Uno", "Dos", "El nuestro", "El nuestro"]


def test_a_rollback_that_unpublishes_says_so(owner):
    document = documents.save(Document(title="A", body="Write the answer here.", published=False))
    document.body, document.published = FACT, True
    newest, oldest = documents.save(document).versions.all()
    history = f"/admin/knowledge/document/{document.pk}/history/"
    assert "was unpublished" in owner.post(history, {"current": newest.pk, "version": oldest.pk}, follow=True).text
