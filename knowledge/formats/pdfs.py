"""Reads a PDF by where its words are on the page, which keeps a menu's prices beside their dishes."""

import io
import re
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from common.reading.files import UnreadableFile

if TYPE_CHECKING:
    from pdfplumber.page import Page

MOST_PAGES = 500
# A scanner adds a line such as "Scanned with…", or a date. With fewer letters than this, a page-sized image is a scan.
LETTERS_OF_A_FOOTER = 100
SHARE_OF_THE_PAGE = 0.5


def to_markdown(data: bytes) -> str:
    """Call it through common.reading.isolation."""
    import pdfplumber
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfplumber.utils.exceptions import PdfminerException

    texts = []
    scanned = 0
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if len(pdf.pages) > MOST_PAGES:
                raise UnreadableFile(_("It is too large: the limit is %(most)s pages.") % {"most": MOST_PAGES})
            for page in pdf.pages:
                texts.append("\n".join(_line(line) for line in page.extract_text_lines()))
                if _is_a_scan(page, texts[-1]):
                    scanned += 1
                page.close()  # or every page's layout stays in memory
    except PdfminerException as error:
        [cause] = error.args
        if isinstance(cause, PDFEncryptionError):
            raise UnreadableFile(_("It is encrypted. Save a copy with no password.")) from error
        raise cause from None  # as itself, because it may be a MemoryError
    if scanned == len(texts):
        raise UnreadableFile(_("It has no text: it looks scanned. Run it through OCR first."))
    return "\n\n".join(texts)


def _line(line: dict[str, Any]) -> str:
    """A question in bold becomes a paragraph of its own, and so heads its answer."""
    is_bold = all("bold" in letter["fontname"].lower() for letter in line["chars"] if letter["text"].strip())
    return f"\n**{line['text']}**\n" if is_bold and line["text"].endswith("?") else str(line["text"])


def _is_a_scan(page: "Page", text: str) -> bool:
    if not re.search(r"[^\W\d]{2}", text):  # not even two letters together
        return True
    pictured = sum(image["width"] * image["height"] for image in page.images)
    is_a_picture = pictured > page.width * page.height * SHARE_OF_THE_PAGE
    return is_a_picture and len(text.splitlines()) <= 2 and len(text) < LETTERS_OF_A_FOOTER
