"""Turns a file into Markdown. Each parser is imported when needed, because most processes never read a file."""

import io
from pathlib import PurePath

from django.utils.translation import gettext as _

from common import tables
from common.files import UnreadableFile, check_size, decode
from common.text import clean, one_line
from knowledge.models import MAX_CHARACTERS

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


def _html(markup: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(markup, "html.parser")
    for unread in page(["script", "style", "title", "nav", "noscript", "template", "img", "svg"]):
        unread.decompose()
    converter = MarkdownConverter(
        heading_style="ATX", table_infer_header=True, escape_underscores=False, escape_asterisks=False
    )
    return str(converter.convert_soup(page))


def _docx(data: bytes) -> str:
    import mammoth

    try:
        converted = mammoth.convert_to_html(
            io.BytesIO(data), style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda image: []
        )
    except Exception as error:  # the parser raises whatever the damage happens to cause
        raise UnreadableFile(_("It is corrupt, or not a Word document. Save it again as DOCX.")) from error
    return _html(converted.value)


def _pdf(data: bytes) -> str:
    from knowledge import pdfs

    return pdfs.to_markdown(data)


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
    **dict.fromkeys([".html", ".htm"], lambda data: _html(decode(data))),
    ".pdf": _pdf,
    ".docx": _docx,
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xls", ".ods"], _questions),
}
