"""Finds the amounts, discounts, references and links in a text, by how each one is written."""

import dataclasses
import functools
import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from common import currencies, number_words, numbers, units
from common.text import fold
from knowledge.language import STOP_WORDS


class FigureKind(StrEnum):
    MONEY = "money"
    MAYBE_MONEY = "maybe"  # with no currency, so it may be another number that we gave
    PERCENT = "percent"
    OFFER = "offer"  # 3x2, as 3.2
    REF = "ref"
    NUMBER = "number"


@dataclass(frozen=True)
class Figure:
    kind: FigureKind
    value: Decimal
    written: str
    start: int = 0  # where its number is in the simplified text
    end: int = 0
    is_rough: bool = False  # as in "unos $ 4.300"

    @property
    def is_amount(self) -> bool:
        return self.kind in (FigureKind.MONEY, FigureKind.MAYBE_MONEY)

    @property
    def is_discount(self) -> bool:
        return self.kind in (FigureKind.PERCENT, FigureKind.OFFER)


def buy_and_pay(offer: Decimal) -> tuple[int, int]:
    """From the value of an OFFER figure: 3.2 is three for the price of two."""
    return divmod(int(offer * 10), 10)


NOT_IN_A_LINK = r"\s<>()\[\]\"“”«»*`\\"
# With https:// or www., or else a name that ends like a domain: "pagos-seguros.com", "mpago.la/abc".
LINK = re.compile(
    rf"(?i)(?:https?://|www\.)[^{NOT_IN_A_LINK}]+"
    r"|(?<![\w@.-])(?:[a-z0-9-]+\.)+"
    r"(?:(?:com|net|org|io|app|shop|store|link|example)(?:\.[a-z]{2})?\b|[a-z]{2}(?=/\w))"
    rf"(?:/[^{NOT_IN_A_LINK}]*)?"
)
EMAIL = re.compile(r"(?<!\S)[^\s@]+@\S+")
NUMBER = re.compile(r"(?<![\d.,])[0-9]+(?:[.,'][0-9]+)*|(?<=[^\d][.,])[0-9]+(?:[.,'][0-9]+)*")
UNREADABLE = Decimal(-1)  # the value of an amount such as "$ 1.2.3", which no source can match

# The patterns below match folded text, just before or just after a number.

# "$ 850", "u$s 12", "S/. 20", "Bs 35", "ARS 850"
SIGN_BEFORE = re.compile(rf"(?:{currencies.SIGN}|\bu\$[sd]|\bs/\.?|\b[bg]s|\b{currencies.CODE})\s*-?\s*$")
# "850 €", "850.-", "2 millones de pesos". A sign that a number follows belongs to that number.
CURRENCY_AFTER = re.compile(
    rf"\s*(?:de )?(?:{currencies.SIGN}(?!\s*\d)|\.-|(?:{currencies.NAME}|{currencies.CODE})\b(?!\s*\d))"
)
# "7 lucas", "2 palos", "$7k"
SCALE_AFTER = re.compile(rf"\s*(?:(?P<thousands>{currencies.THOUSANDS}|k)|{currencies.MILLIONS})\b")
# "850 c/u", "990 el kilo", "500 de descuento"
RATE_AFTER = re.compile(rf"\s*(?:c/u|each|off|de descuento|(?:mas|\+) iva|(?:el|por|per|/) ?{units.ANY_MEASURE})\b")
# "cuesta 85", "total: 4500", "te lo dejo en 850". The checker reads a bare number that is written any other way.
PRICE_BEFORE = re.compile(
    r"\b(?:salen?|cuestan?|valen?|costs?|(?:precio|price|total)(?:\b.* (?:es|is))?|(?:dejo|queda) (?:en|a)):? $"
)
# "$ 7 319,50", "7 319 pesos"
SPACED_THOUSANDS = re.compile(
    rf"(?<={currencies.SIGN}) ?\d{{1,3}}(?: \d{{3}})+\b"
    rf"|\b\d{{1,3}}(?: \d{{3}})+(?=(?:,\d\d)? ?(?:pesos|{currencies.SIGN}(?! ?\d)))"
)
ROUGHLY_BEFORE = re.compile(r"(?:\b(?:unos|aprox\w*|alrededor de|cerca de|casi|about|around|roughly|almost)|~)\W*$")
LEAST_WITH_SEPARATOR = 25  # with no currency, "12.30" is more likely an hour
NOT_NOUNS = frozenset().union(*STOP_WORDS.values())

PERCENT_AFTER = re.compile(r"\s*(?:%|por ?cien(?:to)?\b|per ?cent\b|pct\b)")
FEATURE = r"\b(?:size|layout|tamano|formato|graduacion|alcohol|vol|algodon|cotton|cacao|cocoa|natural)\b"
# With its number as N: "Size: N%", "N% de cacao", "a N% keyboard", "(clicky, N%, black)"
OF_THE_GOODS = re.compile(
    rf"{FEATURE}(?:\W|is|of|es|de|to|from)*N|N ?% ?(?:de |of )?{FEATURE}|\ban? N%[ -][a-z]|[(,] ?N%(?:[,)]|$| -)"
)
DISCOUNT_WORD = re.compile(r"\b(?:descuent|rebaj|recargo|promo|oferta|iva\b|off\b|discount|reduc|sav[ei]|surcharge)")
HALF_PRICE = re.compile(r"\b(?:mitad de(?:l)? precio|half[ -](?:price|off|the price))\b")
# "3x2" and "2 for one", but not the size "6 x 1 kg" or the sum "3 x 2 = 6"
OFFER = re.compile(
    r"(?<![\w.,])(?P<taken>[2-6])(?:[x×]| x | por | for )(?P<paid>[1-5]|uno|one)\b"
    rf"(?![.,]\d| ?{units.ANY_UNIT}\b| ?[=$])"
)

# "tu pedido es el 1015", "ticket nro. 1015"
REF_BEFORE = re.compile(
    r"\b(?:pedido|orden|ticket|reclamo|cotizacion|presupuesto|seguimiento|referencia|ref|caso|order|quote|tracking"
    r"|reference|case)\b\.?(?: (?:n[°o]|nro|num|numero|number|es|is|el)\.?)*:?\s*$"
)
DATES_AND_PHONES = re.compile(
    r"\+\d[\d ()-]{7,}\d"  # +54 9 11 5555-0101
    r"|\(\d{2,5}\) ?\d[\d -]{5,}\d"  # (011) 4555-0101
    r"|\b\d{2,4} \d{3,4}-\d{4}\b"  # 11 4555-0101
    r"|\b\d{1,2}:\d\d\b"  # 14:00
    r"|\b\d+(?:[/-]\d+)+\b(?![.,]\d|\s*%)"  # 25/12/2026, 30-71234567-8
    r"|\b\d{1,2}\.\d{1,2}\.\d{2,4}\b"  # 25.12.2026
)


def links(text: str) -> list[str]:
    return [link.rstrip(".,;:!?_~'") for link in LINK.findall(text)]


@functools.lru_cache(maxsize=512)  # the same passages come up again and again
def find(text: str) -> tuple[Figure, ...]:
    text = simplified(text)
    found = _discounts_without_a_percentage(text)
    for number in NUMBER.finditer(text):
        before = _sentence_before(number)
        if figure := _classify(number[0], before, _line_after(number)):
            is_rough = bool(ROUGHLY_BEFORE.search(before))
            found.append(dataclasses.replace(figure, start=number.start(), end=number.end(), is_rough=is_rough))
    return tuple(sorted(found, key=lambda figure: figure.start))


@functools.lru_cache(maxsize=512)
def simplified(text: str) -> str:
    """Folded, with no links, addresses, dates, phones or formatting, and with every number in unbroken digits."""
    text = fold(EMAIL.sub(" ", LINK.sub(" ", text)))
    text = re.sub(r"[*_~`]", "", text)
    text = re.sub(r"[^\S\n]+|(?<=\b[bg]s)\. ?", " ", text)  # the full stop of "Bs. 35" ends no sentence
    text = units.fractions_in_digits(number_words.in_digits(text))
    text = SPACED_THOUSANDS.sub(lambda amount: amount[0].replace(" ", ""), text)
    return DATES_AND_PHONES.sub(_masked, text)


def _discounts_without_a_percentage(text: str) -> list[Figure]:
    found = [Figure(FigureKind.PERCENT, Decimal(50), half[0], *half.span()) for half in HALF_PRICE.finditer(text)]
    for offer in OFFER.finditer(text):
        taken = int(offer["taken"])
        paid = int(offer["paid"]) if offer["paid"].isdigit() else 1
        if paid < taken:
            found.append(Figure(FigureKind.OFFER, Decimal(f"{taken}.{paid}"), offer[0], *offer.span()))
    return found


def _masked(match: re.Match[str]) -> str:
    """Hides a date or a phone. "$ 100-200" only looks like one, and becomes two amounts."""
    just_before = match.string[max(0, match.start() - 6) : match.start()]
    if SIGN_BEFORE.search(just_before):
        return re.sub("[-/]", " $", match[0])
    return "\0"


def _sentence_before(number: re.Match[str]) -> str:
    nearby = number.string[max(0, number.start() - 80) : number.start()]
    return re.split(r"[.!?]\s|\n", nearby)[-1]


def _line_after(number: re.Match[str]) -> str:
    nearby = number.string[number.end() : number.end() + 40]
    return nearby.partition("\n")[0]


def _classify(digits: str, before: str, after: str) -> Figure | None:
    """Goes from the surest sign to the weakest. None is for a number that is not even a quantity."""
    value = numbers.value(digits)
    has_sign = bool(SIGN_BEFORE.search(before[-12:]))
    if value is None:
        return Figure(FigureKind.MONEY, UNREADABLE, digits) if has_sign else None

    if PERCENT_AFTER.match(after) or before.endswith("%"):
        line = f"{before}N{after}"
        is_of_the_goods = OF_THE_GOODS.search(line) and not DISCOUNT_WORD.search(line)
        return None if is_of_the_goods else Figure(FigureKind.PERCENT, value, f"{digits}%")

    scale = SCALE_AFTER.match(after)
    if scale and (scale["thousands"] != "k" or has_sign or PRICE_BEFORE.search(before)):  # "4K" is a screen
        return Figure(FigureKind.MONEY, value * (1000 if scale["thousands"] else 1_000_000), digits + scale[0])
    has_a_letter = re.search(r"\b[lq] ?$", before) and re.search(r"[.,]\d\d", digits)  # lempiras and quetzales
    if has_sign or has_a_letter or CURRENCY_AFTER.match(after) or RATE_AFTER.match(after):
        return Figure(FigureKind.MONEY, value, digits)

    if before[-1:].isalpha() or re.search(r"\w-$", before):  # part of a code, as in "B12" or "ALM-101"
        return None
    if digits.isdigit() and (before.endswith("#") or (len(digits) > 2 and REF_BEFORE.search(before))):
        return Figure(FigureKind.REF, value, f"#{digits}")
    return Figure(_kind_without_a_currency(digits, value, before, after), value, digits)


def _kind_without_a_currency(digits: str, value: Decimal, before: str, after: str) -> FigureKind:
    next_word = re.match(r"\s*([^\W\d]+)", after)
    if next_word and next_word[1] not in NOT_NOUNS:  # it counts that noun, as in "1.500 unidades"
        return FigureKind.NUMBER
    if PRICE_BEFORE.search(before):
        return FigureKind.MONEY
    has_a_separator = value >= LEAST_WITH_SEPARATOR and re.search(r"[.,']\d\d", digits)
    return FigureKind.MAYBE_MONEY if has_a_separator else FigureKind.NUMBER
