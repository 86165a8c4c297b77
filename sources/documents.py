"""A page or a site at an address. Each page is a document, whose text is replaced only when the page changes.

So a text that staff corrected or rolled back stays until then, and one that they unpublished stays unpublished.
"""

import hashlib
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from django.contrib.auth.models import User
from django.utils.text import slugify
from django.utils.translation import gettext as _

from commerce.importing.report import Report
from common.text import words
from knowledge import documents, index
from knowledge.models import Document
from sources import crawling
from sources.crawling import Page, Pages
from sources.models import Source

GONE = ""  # in Source.imported, in place of the digest of a page that was unpublished because it had gone
LONGEST_SLUG = 40
SHARE_THAT_STAYS = 1 / 3  # of a page's words, in any ordinary edit


def fetch(source: Source) -> bytes:
    if source.kind == Source.Kind.PAGE:
        return crawling.one_page(source.url).model_dump_json().encode()
    known = [url for url, digest in source.imported.items() if digest != GONE]
    return crawling.site(source.url, most=source.most_pages, known=known).model_dump_json().encode()


def review(source: Source, content: bytes, columns: dict[str, str]) -> tuple[Report, list[str]]:
    """Returns what importing it would do, and why it looks like an accident, if it does."""
    found = Pages.model_validate_json(content)
    return _report(source, found), list(_doubts(source, found))


def take(source: Source, content: bytes, columns: dict[str, str], user: User | None) -> Report:
    """Imports it, and notes on the source what it said. The caller saves that."""
    found = Pages.model_validate_json(content)
    report = _report(source, found)
    for page in _changed(source, found):
        document = documents.import_text(name_of(page.url), page.text, title=page.title or source.name, user=user)
        if source.imported.get(page.url) == GONE:
            _set_published(document.name, True)
        source.imported[page.url] = _digest(page.text)
    for url in found.gone:
        if _set_published(name_of(url), False):
            source.imported[url] = GONE
        else:  # staff had unpublished it, so it must not be published if it comes back
            source.imported.pop(url, None)
    source.size = sum(digest != GONE for digest in source.imported.values())
    return report


def changed_pages(source: Source, content: bytes) -> list[Page]:
    return _changed(source, Pages.model_validate_json(content))


def name_of(url: str) -> str:
    """Of a page's document. The model sees it, so it is not the address itself, which may be a secret."""
    parts = urlsplit(url)
    last_part = slugify(unquote(parts.path).rstrip("/").rpartition("/")[2].partition(".")[0])
    readable = [parts.hostname or "", last_part if len(last_part) <= LONGEST_SLUG else ""]
    return "-".join([*filter(None, readable), _digest(url)[:8]])[-documents.LONGEST_NAME :]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _changed(source: Source, found: Pages) -> list[Page]:
    return [page for page in found.pages if source.imported.get(page.url) != _digest(page.text)]


def _set_published(name: str, published: bool) -> bool:
    """Returns whether that changed it."""
    index.touch()
    document = Document.objects.filter(name=name).exclude(published=published).first()
    if document:
        document.published = published
        documents.save(document)
    return document is not None


def _report(source: Source, found: Pages) -> Report:
    changed = _changed(source, found)
    known = Document.objects.filter(name__in=[name_of(page.url) for page in changed]).count()
    gone = Document.objects.filter(name__in=map(name_of, found.gone), published=True)
    left_out = found.failed + [problem for page in found.pages for problem in page.left_out]
    return Report(
        created=len(changed) - known,
        updated=known + len(gone),
        unchanged=len(found.pages) - len(changed),
        bad_rows=len(left_out),
        left_out=left_out,
        notes=found.notes,
        warnings=[
            _("“%(title)s” is no longer among the site's pages, and is unpublished.") % {"title": one.title}
            for one in gone
        ],
    )


def _doubts(source: Source, found: Pages) -> Iterator[str]:
    if len(found.gone) > source.size / 2:
        yield _("Most pages are gone: %(count)s of %(before)s.") % {"count": len(found.gone), "before": source.size}
    now = {name_of(page.url): set(words(page.text)) for page in _changed(source, found)}
    for document in Document.objects.filter(name__in=now, published=True):
        before = set(words(document.body))
        if len(before & now[document.name]) < len(before) * SHARE_THAT_STAYS:
            yield _("Most of the text of “%(title)s” is gone or was replaced.") % {"title": document.title}
