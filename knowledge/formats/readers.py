"""Turns a file into Markdown. Each parser runs in a process of its own, and is imported only there."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from django.utils.translation import gettext as _

from common.reading import isolation, tables
from common.reading.files import MEGABYTE, UnreadableFile, check_size, decode, is_zip
from common.text import clean, join_filled, one_line, words
from knowledge.formats import pdfs, web_pages, word
from knowledge.models import MAX_CHARACTERS

MARKUP_LIMITS = isolation.ResourceLimits(megabytes=500, seconds=20)
PDF_LIMITS = isolation.ResourceLimits(megabytes=500, seconds=90)
MOST_DOCX_MEGABYTES = 10  # of its text's XML. More would not be read within the limits.
QUESTION_COLUMNS = {
    **dict.fromkeys(
        ["pregunta", "preguntas", "pregunta frecuente", "consulta", "question", "questions", "q"], "question"
    ),
    **dict.fromkeys(["respuesta", "respuestas", "answer", "answers", "reply", "response", "a"], "answer"),
}


class _Questions:
    """The `tables.Layout` of a sheet of questions."""

    def is_header(self, line: list[str]) -> bool:
        return set(self.fields_of(line, [])) >= {"question", "answer"}

    def fields_of(self, header: list[str], columns: list[list[tables.Cell]]) -> tables.Fields:
        return [QUESTION_COLUMNS.get(tables.header_key(name)) for name in header]


class FileText(NamedTuple):
    text: str  # as Markdown
    left_out: Sequence[str] = ()  # what could not be used, and why


def read(name: str, data: bytes) -> FileText:
    """Raises UnreadableFile. The ending of its name says what kind of file it is."""
    reader = READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise UnreadableFile(
            _("This kind of file cannot be read. Use one of: %(kinds)s.") % {"kinds": " ".join(READERS)}
        )
    check_size(data)
    text, left_out = reader(data)
    return FileText(checked(text), left_out)


def checked(text: str) -> str:
    text = clean(text).replace("\xa0", " ").strip()
    if not text:
        raise UnreadableFile(_("It has no text."))
    if len(text) > MAX_CHARACTERS:
        raise UnreadableFile(_("It is too large: the limit is %(most)s characters.") % {"most": MAX_CHARACTERS})
    return text


def web_page(data: bytes) -> web_pages.WebPage:
    damaged = _("Its HTML is damaged, or its tags are nested too deeply. Save it again from a browser.")
    return isolation.read(web_pages.read, data, MARKUP_LIMITS, if_damaged=damaged)


def with_footer(text: str, lines: list[str]) -> str:
    """They go under its title. At the end, they would be read as part of its last section."""
    title, rest = "", text.strip()
    if rest.startswith("# "):
        title, _newline, rest = rest.partition("\n")
    return join_filled("\n\n", [title, *lines, rest.strip()])


def _plain_text(data: bytes) -> FileText:
    return FileText(decode(data))


def _html(data: bytes) -> FileText:
    page = web_page(data)
    return FileText(with_footer(page.text, page.footer))


def _docx(data: bytes) -> FileText:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if is_zip(data) else []
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > MOST_DOCX_MEGABYTES * MEGABYTE:
        raise UnreadableFile(_("It is too large once unpacked: over %(most)s MB.") % {"most": MOST_DOCX_MEGABYTES})
    damaged = _("It is corrupt, or not a Word document. Save it again as DOCX.")
    return FileText(with_footer(*isolation.read(word.read, data, MARKUP_LIMITS, if_damaged=damaged)))


def _pdf(data: bytes) -> FileText:
    damaged = _("It is corrupt, or not a PDF. Save it again.")
    return FileText(isolation.read(pdfs.to_markdown, data, PDF_LIMITS, if_damaged=damaged))


def _questions(data: bytes) -> FileText:
    table = tables.read(data, _Questions(), needs=_("question, answer"), as_shown=True)
    sections = []
    left_out = list(table.broken)
    for row in table.rows:
        if not words(row.text("question") + row.text("answer")):  # a line of dashes, say
            continue
        if empty := next((field for field in ("question", "answer") if not row.text(field)), None):
            left_out.append(_("%(place)s is empty.") % {"place": row.place(empty)})
        else:
            sections.append(f"## {one_line(row.text('question'))}\n\n{row.text('answer')}")
    if not sections:
        raise UnreadableFile(left_out[0] if left_out else _("It has no text."))
    return FileText("\n\n".join(sections), left_out)


READERS = {
    **dict.fromkeys([".md", ".markdown", ".txt"], _plain_text),
    **dict.fromkeys([".html", ".htm"], _html),
    ".pdf": _pdf,
    ".docx": _docx,
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xls", ".ods"], _questions),
}
