"""Text as people type it."""

import re
import unicodedata

# A terminal's colour codes, control characters other than tab and line feed, lone surrogates and byte order marks.
CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
# Accents, soft hyphens, zero-width characters and what turns a digit into a keycap emoji.
MARKS = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200f\ufe0f\u20e3]")
# A sentence also ends with its line, and where a question opens: "Ya te derivo, ¿algo más?" is two.
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+|(?=¿)")
# Spanish spellings that sound alike, and what each is reduced to. They are applied in this order.
SOUNDS = [
    (re.compile("nv"), "mb"),  # envase, embase
    (re.compile("v"), "b"),
    (re.compile("z|c(?=[ei])"), "s"),  # azucar, asucar
    (re.compile("qu|c(?!h)"), "k"),  # queso, keso
    (re.compile("g(?=[ei])"), "j"),  # gel, jel
    (re.compile("ll"), "y"),
    (re.compile("(?<!c)h|(?<=...)e?s$|(?<=...)e$"), ""),  # a silent h, and the ending of a plural or its singular
]


def clean(text: str) -> str:
    """One kind of line end, composed accents and no control characters."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    return unicodedata.normalize("NFC", CONTROLS.sub("", text))


def one_line(text: str) -> str:
    """With single spaces between its words, and none around them."""
    return " ".join(text.split())


def clean_line(text: str) -> str:
    """For a short text that comes from outside: on one line, and with no control characters."""
    return one_line(clean(text))


def join_filled(separator: str, parts: list[str]) -> str:
    """Joins the parts that are not empty."""
    return separator.join(part for part in parts if part)


def fold(text: str) -> str:
    """Lower case with no accents."""
    if text.isascii():
        return text.lower()
    return MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def words(text: str) -> list[str]:
    """Its runs of letters and digits, folded."""
    return re.findall(r"[^\W_]+", fold(text))


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in SENTENCE_END.split(text) if sentence.strip()]


def plain(text: str) -> str:
    """For comparing whole phrases, ignoring case, accents, punctuation and emoji."""
    return " ".join(words(text))


def sound(word: str) -> str:
    """The same for folded spellings that sound alike in Spanish, and for singular and plural."""
    if not word.isalpha():
        return word
    for spelling, heard in SOUNDS:
        word = spelling.sub(heard, word) or word
    return word
