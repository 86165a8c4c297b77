"""Reads a product's name, or what a customer asks for, as words and sizes."""

import functools
import itertools
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from common import currencies, number_words, numbers, units
from common.text import fold, sound
from knowledge.language import STOP_WORDS

TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)?")
# "Té" is a product, although it is a stop word in a sentence.
IGNORED = (STOP_WORDS["spanish"] | {"the", "of", "and", "for", "with", "x"}) - {"te", "sin"}
WITHOUT = ("sin", "without")
ABSENT = "-"  # before a word, as in "-gas" for "sin gas"
UNITS_SAID_ALONE = ("kilo", "litro", "metro")  # "yerba de kilo"
PACKAGING = "caja cajon fardo bulto pack paquete paq bolsa bolson botella lata frasco sachet pote box bag bottle"
SUM_OF_MONEY = re.compile(
    rf"{currencies.SIGN} ?(?P<after_a_sign>{numbers.DIGITS})"
    rf"|(?P<digits>{numbers.DIGITS}) ?(?:{currencies.SIGN}|{currencies.NAME}\b|(?P<thousands>{currencies.THOUSANDS})\b)"
)
# The grades of flour, as they are said: "cuatro ceros" and "triple cero".
HOW_MANY_ZEROS = {"dos": 2, "doble": 2, "2": 2, "tres": 3, "triple": 3, "3": 3, "cuatro": 4, "4": 4}
ZEROS = re.compile(rf"\b({'|'.join(HOW_MANY_ZEROS)}) ceros?\b")
TWO_WORDS_JOINED = re.compile(r"([a-z])[a-z]+ (?:(d)el?|(y)|(c)on) ([a-z])")  # "dulce de leche", "jamon y queso"
MAY_BE_MONEY_FROM = 1000  # with no unit: "5 mil de queso"
# Spellings that are heard alike, mostly in words from English and Italian. `sound` has the Spanish ones.
BY_EAR = [
    (re.compile(spelling), heard)
    for spelling, heard in [
        ("^s(?=[ptkc])", "es"),  # spaghetti, espagueti
        ("t?sh|tch", "ch"),
        ("gh|gu(?=[ei])", "g"),
        ("ph", "f"),
        ("ck", "k"),
        ("oo|w", "u"),
        ("ee|(?<=.)y(?![aeiou])", "i"),
        (r"([^l])\1", r"\1"),
    ]
]


@dataclass
class Wording:
    words: list[str] = field(default_factory=list)  # as they are heard, in order, with no stop words
    sizes: list[Decimal] = field(default_factory=list)  # in grams or millilitres
    numbers: list[str] = field(default_factory=list)  # those with no unit, as in "x12" or "000"


@dataclass
class Query(Wording):
    count: Decimal | None = None  # how many they want: the 6 of "6 latas"
    measure: Decimal | None = None  # or how much, in kilos, litres or metres. It may be a size too: "un kilo de yerba".
    packaging: list[str] = field(default_factory=list)
    count_as_name: str = ""  # "7up", in case the count and the word after it are a name


class Sum(NamedTuple):
    amount: Decimal
    is_certain: bool  # it has a currency. Otherwise it could be a count.


@functools.lru_cache(maxsize=200_000)  # a catalogue repeats its words
def ear(word: str) -> str:
    """The same for spellings that are heard alike, and for singular and plural."""
    for spelling, heard in BY_EAR:
        word = spelling.sub(heard, word)
    return sound(word)


PACKAGING_WORDS = frozenset(ear(word) for word in PACKAGING.split())


def tokens(text: str) -> list[str]:
    """Runs of letters, and numbers, so that "500g" and "500 g" are alike."""
    return TOKEN.findall(re.sub(r"['’´]|\bc/", "", re.sub(r"\bs/", "sin ", fold(text))))


def code(text: str) -> str:
    """The same for "YER-01", "yer 01" and "yer01"."""
    return re.sub(r"[\W_]+", "", fold(text))


def initials(name: str) -> str:
    """As they are heard, for a name that begins with two words and a joining one. Otherwise empty."""
    start = TWO_WORDS_JOINED.match(fold(name))
    return ear("".join(filter(None, start.groups()))) if start else ""


def of_product(text: str) -> Wording:
    wording = Wording()
    said = tokens(text)
    _read(said, wording)
    # "7 Up" is also one word.
    pairs = itertools.pairwise(said)
    wording.words += [_joined(one, other) for one, other in pairs if one.isdigit() and _is_a_name(other)]
    return wording


def of_query(text: str) -> Query:
    folded = ZEROS.sub(lambda said: "0" * HOW_MANY_ZEROS[said[1]], fold(text))
    said = tokens(units.fractions_in_digits(SUM_OF_MONEY.sub(" ", number_words.in_digits(folded))))
    query = Query()
    first = next((place for place, token in enumerate(said) if token not in IGNORED), len(said))
    opening = said[first] if first < len(said) else ""  # the first token that is no stop word
    has_an_article = bool({"un", "una"} & set(said[:first]))
    if opening[:1].isdigit() and "docena" not in folded:  # a dozen eggs may well be one box
        said = said[first + _take_quantity(said[first:], query) :]
    elif has_an_article and opening in UNITS_SAID_ALONE:  # "un kilo de yerba"
        query.measure = Decimal(1)
        said = said[first + 1 :]
    elif has_an_article:
        query.count = Decimal(1)
    _read(said, query)
    query.sizes += [Decimal(1000) for token in said if token in UNITS_SAID_ALONE and not query.sizes]
    if set(query.words) - PACKAGING_WORDS:
        query.packaging = [word for word in query.words if word in PACKAGING_WORDS]
        query.words = [word for word in query.words if word not in PACKAGING_WORDS]
    query.words = list(dict.fromkeys(query.words))
    return query


def sum_of_money(text: str) -> Sum | None:
    """For somebody who asks for so much money's worth of a product."""
    in_digits = number_words.in_digits(fold(text))
    if match := SUM_OF_MONEY.search(in_digits):
        amount = numbers.value(match["after_a_sign"] or match["digits"])
        return Sum(amount * (1000 if match["thousands"] else 1), is_certain=True) if amount else None
    first, second, *_rest = [*(token for token in tokens(in_digits) if token not in IGNORED), "", ""]
    amount = None if second in units.UNITS or second in units.PIECES else numbers.value(first)
    return Sum(amount, is_certain=False) if amount and amount >= MAY_BE_MONEY_FROM else None


def _take_quantity(said: list[str], query: Query) -> int:
    """Returns how many tokens it is. A number that stands alone is what they are looking for."""
    number = numbers.value(said[0])
    if len(said) == 1 or not number:
        return 0
    if said[1] in units.UNITS:
        query.measure = _size(said[0], said[1]) / 1000
        return 2
    query.count = number
    query.count_as_name = _joined(said[0], said[1])
    return 1


def _read(said: list[str], wording: Wording) -> None:
    for before, token, after in zip(["", *said], said, [*said[1:], ""], strict=False):
        if token[0].isdigit():
            if after in units.UNITS:
                wording.sizes.append(_size(token, after))
            else:
                wording.numbers.append(token if token.isdecimal() else str(min(numbers.readings(token).values())))
        elif token in UNITS_SAID_ALONE or (before[:1].isdigit() and (token in units.UNITS or token in units.PIECES)):
            continue
        elif token not in IGNORED and token not in WITHOUT:
            wording.words.append(ABSENT + ear(token) if before in WITHOUT else ear(token))


def _size(digits: str, unit: str) -> Decimal:
    """In grams or millilitres. "1.500" has two readings: it is 1500 of a small unit, and 1.5 of a large one."""
    readings = numbers.readings(digits).values()
    thousandths = units.THOUSANDTHS[unit]
    return max(readings) if thousandths == 1 else min(readings) * thousandths


def _is_a_name(token: str) -> bool:
    return token.isalpha() and token not in units.UNITS and token not in units.PIECES and token not in IGNORED


def _joined(number: str, word: str) -> str:
    return number + ear(word)
