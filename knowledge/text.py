"""Text as people type and save it."""

import re
import unicodedata

import charset_normalizer
from django.utils.translation import gettext as _

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "mac_roman", "cp850"]
CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
MARKS = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200f\ufe0f\u20e3]")


class UnreadableFile(Exception):
    """Its message names the cause, for the person who sent the file."""


def decode(data: bytes) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=0.8).best()
    if best is None or "\0" in str(best):
        raise UnreadableFile(_("It is not a text file, or its encoding is unknown. Save it as UTF-8."))
    return clean(str(best))


def clean(text: str) -> str:
    """One kind of line end, composed accents and no control characters."""
    return unicodedata.normalize("NFC", CONTROLS.sub("", re.sub(r"\r+\n|\r", "\n", text)))


def fold(text: str) -> str:
    """Lower case with no accents."""
    return text.lower() if text.isascii() else MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def plain(text: str) -> str:
    """For comparing whole phrases, ignoring case, accents, punctuation and emoji."""
    return " ".join(words(text))
