"""Finds the amounts, discounts, references and links in a text, and tells them from its other numbers."""

import dataclasses
import functools
import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from common import number_words, numbers, units
from common.text import fold
from conversations.turns.review import notation


class Kind(StrEnum):
    MONEY = "money"
    MAYBE_MONEY = "maybe"  # written like an amount, with nothing to say that it is one
    PERCENT = "percent"
    OFFER = "offer"  # 3x2, as 3.2
    REF = "ref"
    NUMBER = "number"


@dataclass(frozen=True)
class Figure:
    kind: Kind
    value: Decimal
    written: str
    start: int = 0  # where its number is in the simplified text
    end: int = 0
    is_rough: bool = False  # as in "unos $ 4.300"

    @property
    def is_amount(self) -> bool:
        return self.kind in (Kind.MONEY, Kind.MAYBE_MONEY)

    @property
    def is_discount(self) -> bool:
        return self.kind in (Kind.PERCENT, Kind.OFFER)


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
# With nothing to say that it is money, a smaller number is more likely an hour or a count.
LEAST_WITH_SEPARATOR = 25
LEAST_WITHOUT_SEPARATOR = 100
LAST_DAY_OF_A_MONTH = 31


def links(text: str) -> list[str]:
    return [link.rstrip(".,;:!?_~'") for link in LINK.findall(text)]


@functools.lru_cache(maxsize=512)  # the same passages come up again and again
def find(text: str) -> tuple[Figure, ...]:
    text = simplified(text)
    found = _discounts_without_a_percentage(text)
    for number in NUMBER.finditer(text):
        before = _sentence_before(number)
        if figure := _classify(number[0], before, _line_after(number)):
            is_rough = bool(notation.ROUGHLY_BEFORE.search(before))
            found.append(dataclasses.replace(figure, start=number.start(), end=number.end(), is_rough=is_rough))
    return tuple(sorted(found, key=lambda figure: figure.start))


@functools.lru_cache(maxsize=512)
def simplified(text: str) -> str:
    """Folded, with no links, addresses, dates, phones or formatting, and with every number in unbroken digits."""
    text = fold(EMAIL.sub(" ", LINK.sub(" ", text)))
    text = re.sub(r"[*_~`]", "", text)
    text = re.sub(r"[^\S\n]+|(?<=\b[bg]s)\. ?", " ", text)  # the full stop of "Bs. 35" ends no sentence
    text = units.fractions_in_digits(number_words.in_digits(text))
    text = notation.SPACED_THOUSANDS.sub(lambda amount: amount[0].replace(" ", ""), text)
    return notation.NOT_FIGURES.sub(_masked, text)


def _discounts_without_a_percentage(text: str) -> list[Figure]:
    found = [Figure(Kind.PERCENT, Decimal(50), half[0], *half.span()) for half in notation.HALF_PRICE.finditer(text)]
    for offer in notation.OFFER.finditer(text):
        taken = int(offer["taken"])
        paid = int(offer["paid"]) if offer["paid"].isdigit() else 1
        if paid < taken:
            found.append(Figure(Kind.OFFER, Decimal(f"{taken}.{paid}"), offer[0], *offer.span()))
    return found


def _masked(match: re.Match[str]) -> str:
    """Hides a date or a phone. "$ 100-200" only looks like one, and becomes two amounts."""
    just_before = match.string[max(0, match.start() - 6) : match.start()]
    if notation.SIGN_BEFORE.search(just_before):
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
    has_sign = bool(notation.SIGN_BEFORE.search(before[-12:]))
    if value is None:
        return Figure(Kind.MONEY, UNREADABLE, digits) if has_sign else None

    if notation.PERCENT_AFTER.match(after) or before.endswith("%"):
        return None if _describes_the_goods(value, before, after) else Figure(Kind.PERCENT, value, f"{digits}%")

    slang = notation.SLANG_AFTER.match(after)
    if slang and (has_sign or slang["thousands"] != "k" or _is_said_as_a_price(before, after[slang.end() :])):
        scale = 1000 if slang["thousands"] else 1_000_000
        return Figure(Kind.MONEY, value * scale, digits + slang[0])
    has_letter = notation.LETTER_BEFORE.search(before) and re.search(r"[.,]\d\d", digits)
    if has_sign or has_letter or notation.CURRENCY_AFTER.match(after):
        return Figure(Kind.MONEY, value, digits)

    part_of_a_code = before[-1:].isalpha() or re.search(r"\w-$", before)  # "B12", "ALM-101"
    if part_of_a_code or notation.LABEL_BEFORE.search(before):
        return None
    if _is_reference(digits, before):
        return Figure(Kind.REF, value, f"#{digits}")
    return Figure(_kind_by_wording(digits, value, before, after), value, digits)


def _describes_the_goods(percent: Decimal, before: str, after: str) -> bool:
    if notation.COMPOSITION_AFTER.match(after) or (percent == 100 and notation.QUALITY_AFTER.match(after)):
        return True
    if notation.DISCOUNT_WORD.search(f"{before} {after}"):
        return False
    opens, closes = notation.IN_A_LIST_OF_FEATURES
    is_listed = opens.search(before) and closes.match(after)
    is_an_adjective = notation.BEFORE_AN_ADJECTIVE.search(before) and notation.NOUN_AFTER_PERCENT.match(after)
    return bool(is_listed or is_an_adjective or notation.SPECIFICATION_BEFORE.search(before))


def _is_said_as_a_price(before: str, after: str) -> bool:
    follows_a_price_word = notation.PRICE_WORD.search(before) and notation.LEADS_TO_AMOUNT.search(before)
    return bool(
        (follows_a_price_word or notation.LEADS_TO_THOUSANDS.search(before)) and notation.NO_NOUN_AFTER.match(after)
    )


def _is_reference(digits: str, before: str) -> bool:
    if not digits.isdigit():
        return False
    return before.endswith("#") or (len(digits) > 2 and bool(notation.REF_BEFORE.search(before)))


def _kind_by_wording(digits: str, value: Decimal, before: str, after: str) -> Kind:
    """For a number with no currency."""
    if notation.PER_UNIT_AFTER.match(after):
        return Kind.MONEY
    if not notation.NO_NOUN_AFTER.match(after):
        return Kind.NUMBER
    if notation.PRICE_WORD.search(before) and notation.LEADS_TO_AMOUNT.search(before):
        is_priced = notation.SURELY_A_PRICE_WORD.search(before) or notation.PRICE_WORD_JUST_BEFORE.search(before)
        return Kind.MONEY if is_priced or value > LAST_DAY_OF_A_MONTH else Kind.NUMBER
    if value >= LEAST_WITH_SEPARATOR and re.search(r"[.,']\d\d", digits):
        return Kind.MAYBE_MONEY
    if value >= LEAST_WITHOUT_SEPARATOR and notation.MAY_LEAD_TO_AMOUNT.search(before):
        return Kind.MAYBE_MONEY
    return Kind.NUMBER
