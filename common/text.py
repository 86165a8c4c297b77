"""Text as people type and save it."""

import re
import unicodedata

import charset_normalizer
from django.utils.translation import gettext as _

UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = ["cp1252", "mac_roman", "cp850"]
SPANISH = re.compile(r"(?<=[a-zA-Z])[áéíóúñü](?![A-Z])|[áéíóúñ](?=[a-z])|(?<![a-z])[ÁÉÍÓÚÑ]|(?<!\w)[¿¡]")
SOUNDS = [
    (re.compile(letters), heard)
    for letters, heard in {
        "nv": "mb", "v": "b", "z|c(?=[ei])": "s", "qu|c(?!h)": "k", "g(?=[ei])": "j", "ll": "y",
        "(?<!c)h|(?<=...)e?s$|(?<=...)e$": "",
    }.items()
]  # fmt: skip
CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
MARKS = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200f\ufe0f\u20e3]")


class UnreadableFile(Exception):
    """Its message names the cause, for the person who sent the file."""


def decode(data: bytes) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=UNICODE, threshold=1).best()
    text = str(best) if best and (best.bom or best.encoding == "utf_8" or b"\0" in data) else _from_code_page(data)
    if text.count("\0") > max(1, len(text) / 100):
        raise UnreadableFile(_("It is not a text file, or its encoding is unknown. Save it as UTF-8."))
    return clean(text)


def _from_code_page(data: bytes) -> str:
    """The library cannot tell them apart in a short file. It is Windows's unless another gives more Spanish."""

    def spanish_letters(text: str) -> int:
        return len(set(SPANISH.findall(text)))

    usual, *others = (data.decode(page, "replace") for page in CODE_PAGES)
    other = max(others, key=spanish_letters)
    # Windows's apostrophes and dashes are Spanish letters on a Mac, so they prove nothing.
    doubtful = {"í", "ó", "ñ"} if other is others[0] else {"á"}
    proven = set(SPANISH.findall(other)) - doubtful
    return other if proven and spanish_letters(other) > spanish_letters(usual) else usual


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


def sound(word: str) -> str:
    """The same for folded spellings that sound alike in Spanish, and for singular and plural."""
    for letters, heard in SOUNDS if word.isalpha() else ():
        word = letters.sub(heard, word) or word
    return word
