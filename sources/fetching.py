"""Gets what is at an address, within limits of size and time, and only where the site's robots.txt allows it."""

import re
import time
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

import anyio
import httpx2
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from protego import Protego

from common import addresses
from common.reading.files import MAX_MEGABYTES, MEGABYTE
from skills_app.waiting import release_connection

AGENT = "Mostrador"
SECONDS = 60  # for one answer, however slowly it trickles in
MOST_REDIRECTS = 5
USUAL_PAUSE = 0.5  # seconds between two requests to one site
LONGEST_PAUSE = 30
ROBOTS_BYTES = MEGABYTE // 2  # the standard asks that at least this much be read
GOOGLE_FILE = re.compile(
    r"https://docs\.google\.com/(?P<kind>spreadsheets|document)(?:/u/\d+)?/d/(?P<published>e/)?(?P<id>[\w-]+)"
    r"(?:/(?:edit|view|preview|htmlview|pubhtml|pub|export))?/?(?:[?#]|$)"
)
GOOGLE_TAB = re.compile(r"[?&#]gid=(\d+)")


class NotFetched(Exception):
    """Its message names the cause, for the owner. It never has the address."""


class Passing(NotFetched):
    """It may well work a little later."""


class Gone(NotFetched):
    """There is nothing there for us."""


class Answer(NamedTuple):
    url: str  # after any redirects
    status: int
    content_type: str
    content: bytes
    location: str


def download_address(url: str) -> str | None:
    """Returns where Google gives the file of a Sheet or a Doc: the tab that the link names, or else every tab."""
    google = GOOGLE_FILE.match(url)
    if google is None or (google["kind"] == "document" and google["published"]):
        return None
    tab = GOOGLE_TAB.search(url)
    of_a_sheet = "csv" if tab else "xlsx"
    kind = "docx" if google["kind"] == "document" else of_a_sheet
    which = f"&gid={tab[1]}" if tab else ""
    if google["published"]:
        return f"https://docs.google.com/spreadsheets/d/e/{google['id']}/pub?output={kind}{which}"
    return f"https://docs.google.com/{google['kind']}/d/{google['id']}/export?format={kind}{which}"


def check_redirect(origin: str, target: str) -> None:
    """It follows the rule for an owner's address. Besides, a site on the internet cannot send us to a private one."""
    try:
        addresses.validate_url(target)
    except ValidationError as error:
        raise NotFetched(
            _("It redirects to an address that is not allowed: %(why)s") % {"why": error.messages[0]}
        ) from None
    if addresses.is_private(target) and not addresses.is_private(origin):
        raise NotFetched(_("It redirects to an address on your own network."))


class Fetcher:
    """For one reading of one source. It asks each site for its robots.txt once, and pauses between requests."""

    def __init__(self) -> None:
        self._robots: dict[str, Protego] = {}
        self._last_asked: dict[str, float] = {}

    def get(self, url: str) -> Answer:
        """Raises NotFetched. No robots.txt applies to a Google file, which its owner has shared for this."""
        download = download_address(url)
        answer = self._follow(download or url, obeys_robots=download is None, most_bytes=MAX_MEGABYTES * MEGABYTE)
        if answer.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise NotFetched(asks_to_sign_in())
        if answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise Gone(_("There is nothing at that address (HTTP %(status)s).") % {"status": answer.status})
        if answer.status != HTTPStatus.OK:
            raise NotFetched(_("It answered HTTP %(status)s.") % {"status": answer.status})
        if len(answer.content) > MAX_MEGABYTES * MEGABYTE:
            raise NotFetched(_("It is too large: the limit is %(most)s MB.") % {"most": MAX_MEGABYTES})
        return answer

    def _follow(self, url: str, *, obeys_robots: bool, most_bytes: int) -> Answer:
        for _hop in range(MOST_REDIRECTS + 1):
            if obeys_robots:
                self._wait_for_leave(url)
            answer = _ask(url, most_bytes)
            if not answer.location:
                return answer
            check_redirect(url, answer.location)
            url = answer.location
        raise NotFetched(_("It redirects too many times."))

    def _wait_for_leave(self, url: str) -> None:
        site = urljoin(url, "/")
        if site not in self._robots:
            answer = self._follow(f"{site}robots.txt", obeys_robots=False, most_bytes=ROBOTS_BYTES)
            rules = answer.content.decode("utf-8-sig", errors="replace") if answer.status == HTTPStatus.OK else ""
            self._robots[site] = Protego.parse(rules)
        if not self._robots[site].can_fetch(url, AGENT):
            raise Gone(_("The site's robots.txt does not allow it to be read. Allow the agent “Mostrador” there."))
        if site in self._last_asked:
            pause = min(self._robots[site].crawl_delay(AGENT) or USUAL_PAUSE, LONGEST_PAUSE)
            time.sleep(max(0, self._last_asked[site] + pause - time.monotonic()))
        self._last_asked[site] = time.monotonic()


def asks_to_sign_in() -> str:
    return _("It asks to sign in. Share it so that anyone with the link can view it.")


def _ask(url: str, most_bytes: int) -> Answer:
    """One request. It stops reading just past `most_bytes`."""

    async def exchange() -> Answer:
        headers = {"User-Agent": AGENT, "Accept-Encoding": "identity"}
        content = bytearray()
        with anyio.fail_after(SECONDS):
            async with (
                httpx2.AsyncClient(headers=headers, timeout=None) as client,
                client.stream("GET", url) as response,
            ):
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > most_bytes:
                        break
        content_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        location = urldefrag(str(response.next_request.url)).url if response.next_request else ""
        return Answer(url, response.status_code, content_type, bytes(content), location)

    release_connection()
    try:
        answer = anyio.run(exchange)
    except TimeoutError:
        raise Passing(_("It gave no whole answer in %(seconds)s seconds.") % {"seconds": SECONDS}) from None
    except httpx2.HTTPError:
        raise Passing(_("Its server cannot be reached, broke off, or has no valid certificate.")) from None
    except (httpx2.InvalidURL, UnicodeError):
        raise NotFetched(_("Write the whole address, beginning with https://.")) from None
    if answer.status == HTTPStatus.TOO_MANY_REQUESTS or answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise Passing(_("It answered HTTP %(status)s.") % {"status": answer.status})
    return answer
