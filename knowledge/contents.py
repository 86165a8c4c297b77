"""The documents' titles and headings, so that the model can find by meaning what a search misses by wording."""

import functools
import json
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Min

from common.text import plain
from knowledge import passages, vocabulary
from knowledge.models import Document, Passage
from knowledge.search import Hit

BUDGET = 4000  # characters of the list
MOST_DOCUMENTS = 200
MOST_HEADINGS = 1000
PAGE = 6000  # characters that one reading returns


@dataclass(frozen=True)
class Page:
    hits: list[Hit]
    pages: int


def listing() -> str:
    """A line for each published document. Every title comes before any heading gets room."""
    return _listing(vocabulary.current().version)


def find(name: str) -> Document | None:
    published = Document.objects.filter(published=True).defer("body")
    return published.filter(name__iexact=name).first() or published.filter(title__iexact=name).first()


def headings_of(document: Document) -> list[str]:
    paths = document.passages.values("heading").annotate(first=Min("id")).order_by("first")[:MOST_HEADINGS]
    return list(dict.fromkeys(passages.own_heading(path["heading"]) for path in paths if path["heading"]))


def read(document: Document, *, heading: str, page: int) -> Page:
    """All of it, or the sections under that heading. Pages count from 1."""
    pages: list[list[Hit]] = []
    room = 0
    for path, text, cut in document.passages.order_by("id").values_list("heading", "text", "cut"):
        if heading and plain(heading) not in [plain(part) for part in path.split(passages.HEADING_SEPARATOR)]:
            continue
        if len(text) > room:
            pages.append([])
            room = PAGE
        pages[-1].append(Hit(document.name, document.title, path, text, cut, score=0, coverage=1))
        room -= len(text)
    return Page(pages[page - 1] if page <= len(pages) else [], len(pages))


@functools.lru_cache(maxsize=1)
def _listing(_version: UUID | None) -> str:
    published = Document.objects.filter(published=True)
    room = BUDGET
    lines = {}
    for document in published.defer("body").prefetch_related("files").order_by("title", "pk")[:MOST_DOCUMENTS]:
        pk, title = document.pk, document.title
        line = f"- {_quoted(document.name)}: {_quoted(title)}"
        if files := [file.name for file in document.files.all()]:
            line += f" (files: {_quoted(files)})"
        if len(line) < room:
            lines[pk] = (line, title)
            room -= len(line) + 1

    headings: dict[int, list[str]] = {pk: [] for pk in lines}
    share = room // max(1, len(lines))  # or one long manual would leave the others none
    for pk, (_line, title) in lines.items():
        paths = Passage.objects.filter(document=pk).order_by("id").values_list("heading", flat=True)[:MOST_HEADINGS]
        for heading in dict.fromkeys(passages.own_heading(path) for path in paths):
            if heading not in ("", title) and len(_quoted([*headings[pk], heading])) < share:
                headings[pk].append(heading)

    shown = [f"{line} {_quoted(headings[pk])}" if headings[pk] else line for pk, (line, _title) in lines.items()]
    if unlisted := published.count() - len(lines):
        shown.append(f"And {unlisted} more, which only knowledge_search finds.")
    return "\n".join(shown)


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
