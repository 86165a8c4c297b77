"""Numbers written in words, in Spanish and English, as digits."""

import re
from decimal import Decimal

from common.numbers import DIGITS, value

SMALL_NUMBERS = [
    "cero|zero", "un|uno|una|one", "dos|two", "tres|three", "cuatro|four", "cinco|five", "seis|six", "siete|seven",
    "ocho|eight", "nueve|nine", "diez|ten", "once|eleven", "doce|twelve", "trece|thirteen", "catorce|fourteen",
    "quince|fifteen", "dieciseis|sixteen", "diecisiete|seventeen", "dieciocho|eighteen", "diecinueve|nineteen",
    "veinte|twenty", "veintiuno|veintiun|veintiuna", "veintidos", "veintitres", "veinticuatro", "veinticinco",
    "veintiseis", "veintisiete", "veintiocho", "veintinueve",
]  # fmt: skip
TENS = [
    "treinta|thirty",
    "cuarenta|forty",
    "cincuenta|fifty",
    "sesenta|sixty",
    "setenta|seventy",
    "ochenta|eighty",
    "noventa|ninety",
]
HUNDREDS = [
    "cien|ciento",
    "doscientos|doscientas",
    "trescientos|trescientas",
    "cuatrocientos|cuatrocientas",
    "quinientos|quinientas",
    "seiscientos|seiscientas",
    "setecientos|setecientas",
    "ochocientos|ochocientas",
    "novecientos|novecientas",
]


def _counted(spellings: list[str], *, first: int, step: int) -> dict[str, int]:
    return {word: first + place * step for place, words in enumerate(spellings) for word in words.split("|")}


def _longest_first(words: list[str]) -> str:
    """A pattern for any of them, in which "dos" cannot take the start of "doscientos"."""
    return "(?:{})".format("|".join(sorted(words, key=len, reverse=True)))


VALUES = (
    _counted(SMALL_NUMBERS, first=0, step=1)
    | _counted(TENS, first=30, step=10)
    | _counted(HUNDREDS, first=100, step=100)
)
SMALL_SCALES = {"hundred": 100, "docena": 12, "docenas": 12, "dozen": 12}
SCALES = {"mil": 10**3, "thousand": 10**3, "millon": 10**6, "millones": 10**6, "million": 10**6}
HALF = ("medio", "media", "half")
# These are words in their own right, and numbers only in "un peso" or "one percent".
ARTICLES = ("un", "una", "uno", "one", "once")
MAKES_AN_ARTICLE_A_NUMBER = re.compile(r" (?:pesos?|dolar(?:es)?|dollar|euros?|luca|palo|por ciento|percent)\b")

_WORD = _longest_first([*VALUES, *SMALL_SCALES, *SCALES])
_SCALE = _longest_first([*SMALL_SCALES, *SCALES])
# "siete", "7 mil", "medio millón"
_FIRST = rf"(?:(?:{DIGITS}|medi[oa]|half a) ?{_SCALE}|{_WORD})\b"
# "treinta y cinco", "two hundred and five", "twenty-one", "7 mil 500"
_NEXT = rf"(?:(?:(?<=nta) y |(?<=red|and) and |[ -]){_WORD}\b|(?<=mil) [0-9]{{3}}\b)"
# "dos por treinta" has a second number, and "diez por ciento" has not.
_AFTER_POR = rf"(?<=por )(?!ciento\b|cien\b){_WORD}\b(?:(?:(?<=nta) y | ){_WORD}\b)*"
PHRASE = re.compile(rf"(?<![\w.,])(?<!por ){_FIRST}{_NEXT}*|{_AFTER_POR}")


def in_digits(folded: str) -> str:
    return PHRASE.sub(_as_digits, folded)


def _as_digits(phrase: re.Match[str]) -> str:
    if phrase[0] in ARTICLES and not MAKES_AN_ARTICLE_A_NUMBER.match(phrase.string, phrase.end()):
        return phrase[0]
    total = Decimal(0)  # the thousands and millions so far
    current = Decimal(0)  # what has been said since the last of those
    said = re.findall(rf"{DIGITS}|[a-z]+", phrase[0])
    article = ""
    if said[0] in ("un", "una") and said[1:2] and said[1] in VALUES:  # "un diez por ciento" is not eleven
        article = f"{said.pop(0)} "
    for word in said:
        if word in SCALES:
            total += (current or 1) * SCALES[word]
            current = Decimal(0)
        elif word in SMALL_SCALES:
            current = (current or Decimal(1)) * SMALL_SCALES[word]
        elif word in HALF:
            current = Decimal("0.5")
        else:
            current += VALUES.get(word) or value(word) or 0  # "y" and "and" add nothing
    return f"{article}{(total + current).normalize():f}"
