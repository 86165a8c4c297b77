"""Numbers written in words, in Spanish and English, as digits."""

import re
from decimal import Decimal

UNITS = [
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
HUNDREDS = ["dosc", "tresc", "cuatroc", "quin", "seisc", "setec", "ochoc", "novec"]
VALUES = {
    **{word: value for value, words in enumerate(UNITS) for word in words.split("|")},
    **{word: tens * 10 for tens, words in enumerate(TENS, 3) for word in words.split("|")},
    **{f"{stem}ient{end}": hundreds * 100 for hundreds, stem in enumerate(HUNDREDS, 2) for end in ("os", "as")},
    "cien": 100,
    "ciento": 100,
}
SMALL_SCALES = {"hundred": 100, "docena": 12, "docenas": 12, "dozen": 12}
SCALES = {"mil": 10**3, "thousand": 10**3, "millon": 10**6, "millones": 10**6, "million": 10**6}
ARTICLES = ("un", "una", "uno", "one", "once")  # words in their own right, unless something follows
DIGITS = r"[0-9]+(?:[.,][0-9]+)*"
_WORD = "(?:{})".format("|".join(sorted([*VALUES, *SMALL_SCALES, *SCALES], key=len, reverse=True)))
_SCALE = "(?:{})".format("|".join(sorted([*SMALL_SCALES, *SCALES], key=len, reverse=True)))
PHRASE = re.compile(
    rf"(?<![\w.,])(?<!por )(?:(?:{DIGITS}|medi[oa]|half a) ?{_SCALE}|{_WORD})\b"
    rf"(?:(?:(?<=nta) y |(?<=red|and) and |[ -]){_WORD}\b|(?:(?<=mil) [0-9]{{3}}\b))*"
    rf"|(?<=por )(?!ciento\b|cien\b){_WORD}\b(?:(?:(?<=nta) y | ){_WORD}\b)*"
)


def value(digits: str) -> Decimal | None:
    """`1.234,50`, `1,234.50` or `1 234`. Three digits after the only separator are thousands: money has two."""
    match = re.fullmatch(r"([1-9][0-9]{0,2}(?:([ .,'])[0-9]{3})(?:\2[0-9]{3})*|[0-9]+)(?:(?!\2)[.,]([0-9]+))?", digits)
    if not match or len(digits) > 24:
        return None
    return Decimal(re.sub(r"\D", "", match[1]) + (f".{match[3]}" if match[3] else ""))


def in_digits(folded: str) -> str:
    return PHRASE.sub(_replace, folded)


def _replace(match: re.Match[str]) -> str:
    if match[0] in ARTICLES and not re.match(
        r" (?:pesos?|dolar(?:es)?|dollar|euros?|luca|palo|por ciento|percent)\b", match.string[match.end() :]
    ):
        return match[0]
    total = current = Decimal(0)
    for word in re.findall(rf"{DIGITS}|[a-z]+", match[0]):
        if word in SCALES:
            total, current = total + (current or 1) * SCALES[word], Decimal(0)
        elif word in SMALL_SCALES:
            current = (current or Decimal(1)) * SMALL_SCALES[word]
        elif word in ("medio", "media", "half"):
            current = Decimal("0.5")
        else:
            current += VALUES.get(word) or value(word) or 0
    return f"{(total + current).normalize():f}"
