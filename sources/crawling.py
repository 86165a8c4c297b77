"""Fetches a page, or the pages of a site, and reads each as an uploaded file would be."""

import mimetypes
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from django.utils.translation import gettext as _
from pydantic import BaseModel

from common.reading.files import UnreadableFile, is_a_web_page
from knowledge.formats import readers
from knowledge.models import MAX_CHARACTERS
from sources import fetching
from sources.fetching import Answer, Fetcher, Gone, NotFetched

SECONDS = 15 * 60  # for a whole site
REQUESTS_A_PAGE = 3  # some links lead to no text, or to a text that we have
LONGEST_ADDRESS = 1000
LONGEST_SHOWN = 100
PAGE_ENDINGS = ("", ".html", ".htm", ".php", ".asp", ".aspx", ".jsp")
OFFICE_TYPES = {
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
}


class Page(BaseModel):
    url: str
    title: str = ""
    text: str
    left_out: list[str] = []


class Pages(BaseModel):
    """What one reading of a source of documents holds."""

    pages: list[Page]
    gone: list[str] = []  # the addresses of known pages that are no longer there
    failed: list[str] = []  # why each of the known pages that could not be read stays as it was
    notes: list[str] = []


def one_page(url: str) -> Pages:
    """Raises NotFetched or UnreadableFile."""
    answer = Fetcher().get(url)
    if not _is_html(answer):
        name = PurePosixPath(unquote(urlsplit(answer.url).path)).name
        if PurePosixPath(name).suffix.lower() not in readers.READERS:
            name += OFFICE_TYPES.get(answer.content_type) or mimetypes.guess_extension(answer.content_type) or ""
        text, left_out = readers.read(f"_{name}", answer.content)
        return Pages(pages=[Page(url=url, text=text, left_out=list(left_out))])
    page = readers.web_page(answer.content)
    if page.asks_to_sign_in or fetching.download_address(url):
        raise NotFetched(fetching.asks_to_sign_in())
    return Pages(
        pages=[Page(url=url, title=page.title, text=readers.checked(readers.with_footer(page.text, page.footer)))]
    )


def site(url: str, *, most: int, known: Iterable[str]) -> Pages:
    """The first page, then the `known` ones, so that the same ones stay within `most`, and then the nearest links.

    Raises NotFetched or UnreadableFile if the first page fails, or if none has any text.
    """
    crawl = _Crawl(url, list(known))
    ends_at = time.monotonic() + SECONDS
    for _request in range(most * REQUESTS_A_PAGE):
        is_full = len(crawl.found.pages) >= most or crawl.characters >= MAX_CHARACTERS
        if is_full or not crawl.waiting or time.monotonic() > ends_at:
            break
        crawl.visit_next()
    if not crawl.found.pages:
        raise UnreadableFile(_("It has no text."))
    if len(crawl.found.pages) >= most:  # it may have been lowered, and no document may be left to grow old
        crawl.found.gone += [url for url in crawl.waiting if url in crawl.known]
    if crawl.waiting:
        note = _("The site has more pages than were read. Pages read: %(count)s.")
        crawl.found.notes.append(note % {"count": len(crawl.found.pages)})
    return crawl.found


class _Crawl:
    def __init__(self, first: str, known: list[str]) -> None:
        self.found = Pages(pages=[])
        self.waiting = deque(dict.fromkeys([first, *known]))
        self.characters = 0
        self._first = first
        self.known = set(known)
        self._seen = set(self.waiting)
        self._texts: set[str] = set()
        self._folder = ""  # every page is under this address, which is known once the first one has answered
        self._fetcher = Fetcher()

    def visit_next(self) -> None:
        """A known page that fails stays as it is, unless it is plainly gone."""
        url = self.waiting.popleft()
        try:
            self._visit(url)
        except (NotFetched, UnreadableFile) as problem:
            if url == self._first:
                raise
            told = f"{urlsplit(url).path[:LONGEST_SHOWN]}: {problem}"
            if not isinstance(problem, Gone):
                (self.found.failed if url in self.known else self.found.notes).append(told)
            elif url in self.known:
                self.found.gone.append(url)

    def _visit(self, url: str) -> None:
        answer = self._fetcher.get(url)
        self._folder = self._folder or urljoin(answer.url, "./")
        if not answer.url.startswith(self._folder) or not _is_html(answer):
            raise Gone(_("It is not a web page."))
        page = readers.web_page(answer.content)
        if page.asks_to_sign_in:
            raise NotFetched(fetching.asks_to_sign_in())
        self._seen.add(answer.url)
        links = [link for link in dict.fromkeys(self._addresses(answer.url, page.links)) if link not in self._seen]
        self._seen.update(links)
        self.waiting.extend(links)
        if page.text in self._texts:  # as a page that was removed does, when it redirects to the home page
            raise Gone
        text = readers.with_footer(page.text, page.footer if url == self._first else [])
        if text or url != self._first:
            self.found.pages.append(Page(url=url, title=page.title, text=readers.checked(text)))
            self._texts.add(page.text)
            self.characters += len(text)

    def _addresses(self, base: str, links: list[str]) -> Iterator[str]:
        for link in links:
            try:
                url = urldefrag(urljoin(base, link.strip())).url
            except ValueError:
                continue
            is_a_page = PurePosixPath(urlsplit(url).path).suffix.lower() in PAGE_ENDINGS
            if is_a_page and url.startswith(self._folder) and len(url) <= LONGEST_ADDRESS and url.isprintable():
                yield url


def _is_html(answer: Answer) -> bool:
    return answer.content_type in ("text/html", "application/xhtml+xml") or is_a_web_page(answer.content)
