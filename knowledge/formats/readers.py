"""Turns a file into Markdown. Each parser runs in a process of its own, and is imported only there."""

import io
import zipfile
from pathlib import PurePath

from django.utils.translation import gettext as _

from common.reading import isolation, tables
from common.reading.files import MEGABYTE, UnreadableFile, check_size, decode, is_zip
from common.text import clean, one_line
from knowledge.formats import markup, pdfs
from knowledge.models import MAX_CHARACTERS

MARKUP_LIMITS = isolation.ResourceLimits(megabytes=500, seconds=20)
PDF_LIMITS = isolation.ResourceLimits(megabytes=500, seconds=90)
MOST_DOCX_MEGABYTES = 10  # of its text's XML. More would not be read within the limits.
QUESTION_COLUMNS = tables.by_alias(
    {
        "question": "pregunta, preguntas, pregunta frecuente, consulta, question, questions, q",
        "answer": "respuesta, respuestas, answer, answers, reply, response, a",
    }
)


def to_markdown(name: str, data: bytes) -> str:
    reader = READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise UnreadableFile(
            _("This kind of file cannot be read. Use one of: %(kinds)s.") % {"kinds": " ".join(READERS)}
        )
    check_size(data)
    text = clean(reader(data)).replace("\xa0", " ").strip()
    if not text:
        raise UnreadableFile(_("It has no text."))
    if len(text) > MAX_CHARACTERS:
        raise UnreadableFile(_("It is too large: the limit is %(most)s characters.") % {"most": MAX_CHARACTERS})
    return text


def _html(data: bytes) -> str:
    damaged = _("Its HTML is damaged, or its tags are nested too deeply. Save it again from a browser.")
    return isolation.read(markup.from_html, data, MARKUP_LIMITS, if_damaged=damaged)


def _docx(data: bytes) -> str:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if is_zip(data) else []
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > MOST_DOCX_MEGABYTES * MEGABYTE:
        raise UnreadableFile(_("It is too large once unpacked: over %(most)s MB.") % {"most": MOST_DOCX_MEGABYTES})
    damaged = _("It is corrupt, or not a Word document. Save it again as DOCX.")
    return isolation.read(markup.from_docx, data, MARKUP_LIMITS, if_damaged=damaged)


def _pdf(data: bytes) -> str:
    return isolation.read(
        pdfs.to_markdown, data, PDF_LIMITS, if_damaged=_("It is corrupt, or not a PDF. Save it again.")
    )


def _questions(data: bytes) -> str:
    needs = _("question, answer")
    table = tables.read(
        data, field_of=QUESTION_COLUMNS, is_header=lambda found: len(found) == 2, needs=needs, as_shown=True
    )
    for row in table.rows:
        for field in ("question", "answer"):
            if not row.text(field):
                raise UnreadableFile(_("%(place)s is empty.") % {"place": row.place(field)})
    return "\n\n".join(f"## {one_line(row.text('question'))}\n\n{row.text('answer')}" for row in table.rows)


READERS = {
    **dict.fromkeys([".md", ".markdown", ".txt"], decode),
    **dict.fromkeys([".html", ".htm"], _html),
    ".pdf": _pdf,
    ".docx": _docx,
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xls", ".ods"], _questions),
}
