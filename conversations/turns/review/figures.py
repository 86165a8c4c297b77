"""Finds the amounts, discounts, references and links in a text, and tells them from its other numbers."""

import functools
import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from babel.numbers import list_currencies

from common.text import fold
from conversations.turns.review import numerals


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


LINK = re.compile(
    r"(?i)(?:https?://|www\.)[^\s<>()\[\]\"“”«»*`\\]+"
    r"|(?<![\w@.-])(?:[a-z0-9-]+\.)+(?:(?:com|net|org|io|app|shop|store|link|example)"
    r"(?:\.[a-z]{2})?\b|[a-z]{2}(?=/\w))"
    r"(?:/[^\s<>()\[\]\"“”«»*`\\]*)?"
)
ALSO_WORDS = "ALL TOP TRY CUP MAD BOB GEL SOS MOP BAM RUB PEN RON SIT STD XXX ANG ROL ILS LAK MUR SAR ARA ARM ARL"
CODES = "|".join(sorted(list_currencies() - set(ALSO_WORDS.split()))).lower()
SIGN = r"[$€£¥₡₲]"
SIGN_BEFORE = re.compile(rf"(?:{SIGN}|\bu\$[sd]|\bs/\.?|\b[bg]s|\b(?:{CODES}))\s*-?\s*$")
CURRENCY_AFTER = re.compile(
    rf"\s*(?:de )?(?:{SIGN}(?!\s*\d)|\.-"
    r"|(?:pesos?|pesitos|mangos|dolar(?:es)?|dollars?|bucks|euros?|soles|reales|guaranies"
    rf"|bolivianos|bolivares|quetzales|colones|lempiras|cordobas|pounds|quid|centavos|cents|{CODES})\b(?!\s*\d))"
)
SLANG = re.compile(r"\s*(?:(lucas?|k|grand)|(palos?))\b")
PERCENT_AFTER = re.compile(r"\s*(?:%|por ?cien(?:to)?\b|per ?cent\b|pct\b)")
PER_UNIT_AFTER = re.compile(
    r"\s*(?:c/u|cada un[oa]|each\b|apiece|off\b|de (?:descuento|rebaja|envio|flete|recargo|sena)|(?:mas|\+) iva"
    r"|(?:el|la|por|per|/) ?(?:kilo|kg|litro|unidad|caja|bulto|docena|paquete|bolsa|botella|unit|box|pack)\b)"
)
PRICE_WORD = re.compile(
    r"\b(?:sal(?:e|en|dria|dra)|cuestan?|costaria|val(?:e|en|dria)|valor|precios?|(?:sub)?total|costos?"
    r"|importe|monto|saldo"
    r"|tarifa|(?:cobr|pag|abon|transfer|ahorr)\w+|quedaria|(?:te|le) quedan?|queda en|dej(?:o|amos"
    r"|as|ar)|descuento|rebaja"
    r"|costs?|prices?|priced|fee|pay|charge|comes to|discount|save)\b"
)
LEADS_TO_AMOUNT = re.compile(
    rf"(?:{PRICE_WORD.pattern}|\b(?:es|son|seria|serian|de|en|a|por|solo|unos|apenas|desde|is|are|be|at|for|of|just|only"
    r"|about|from)|[:=→—–-])\s*$"
)
MAY_LEAD_TO_AMOUNT = re.compile(r"(?:\b(?:son|serian?|esta[n]? a|a solo|it's|that's)|[:=→—–]| -)\s*$")
# A number that a noun follows counts that noun.
ENDS_AMOUNT = re.compile(
    r"\s*(?:$|[^\w\s°\"/]|(?:el|la|los|las|por|cada|con|sin|mas|en|y|o|pero|si|para|final|finales|nomas|total|todo"
    r"|each|per|plus|and|or|with|for|in|if|but)\b)"
)
REF_BEFORE = re.compile(
    r"(?:#|\b(?:pedido|orden|ticket|reclamo|cotizacion|presupuesto|seguimiento|referencia|ref|caso|order|quote|tracking"
    r"|reference|case)\b\.?(?: (?:n[°o]|nro|num|numero|number|es|is|el)\.?)*:?)\s*$"
)
ID_BEFORE = re.compile(
    r"\b(?:dni|cuit|cuil|ruc|rut|nif|cbu|cvu|cp|tel|telefono|phone|whatsapp|ley|stock|al"
    r"|cantidad|quantity|unidades|codigo postal|postcode|zip)\b[.:\s]*$"
)
NOT_FIGURES = re.compile(
    r"\+\d[\d ()-]{7,}\d|\(\d{2,5}\) ?\d[\d -]{5,}\d|\b\d{2,4} \d{3,4}-\d{4}\b"  # phones
    r"|\b\d{1,2}:\d\d\b|\b\d+(?:[/-]\d+)+\b(?![.,]\d|\s*%)|\b\d{1,2}\.\d{1,2}\.\d{2,4}\b"  # hours, dates, ids
    r"|\b(?:de|entre|from|between) [0-3]?\d(?:\.\d\d)? (?:a|y|to|and) [0-3]?\d(?:\.\d\d)?\b"
    r"(?![.,]\d|\s*(?:%|pesos|dolar|dollar|euro))"
)
NUMBER = re.compile(r"(?<![\d.,])[0-9]+(?:[.,'][0-9]+)*|(?<=[^\d][.,])[0-9]+(?:[.,'][0-9]+)*")
OFFER = re.compile(
    r"(?<![\w.,])([2-6])(?:[x×]| x | por | for )([1-5]|uno|one)\b"
    r"(?![.,]\d| ?(?:kg?|g|l|lts?|m|cm|mm|litros?|kilos?|metros?)\b| ?[=$])"
)
HALF = re.compile(r"\b(?:mitad de(?:l)? precio|half[ -](?:price|off|the price))\b")
CERTAINTY = re.compile(r"\s*%\s*(?!de desc|de reb|off|bonif|gratis|discount)\w")  # "100% cotton"
COMPOSITION = re.compile(
    r" ?% ?(?:de |of )?(?:alcohol|algodon|cacao|grasa|humedad|lana|vol|cotton|cocoa|fat|wool|abv)\b"
)


def links(text: str) -> list[str]:
    return [link.rstrip(".,;:!?_~'") for link in LINK.findall(text)]


@functools.lru_cache(maxsize=512)  # the same passages come up again and again
def find(text: str) -> tuple[Figure, ...]:
    folded = re.sub(r"[*_~`]", "", fold(re.sub(r"\S+@\S+", " ", LINK.sub(" ", text))))
    folded = numerals.in_digits(re.sub(r"[^\S\n]+|(?<=\b[bg]s)\. ?", " ", folded))
    folded = re.sub(
        rf"(?<={SIGN}) ?\d{{1,3}}(?: \d{{3}})+\b|\b\d{{1,3}}(?: \d{{3}})+(?=(?:,\d\d)? ?(?:pesos|{SIGN}(?! ?\d)))",
        _joined,
        folded,
    )
    found = [Figure(Kind.PERCENT, Decimal(50), match[0]) for match in HALF.finditer(folded)]
    for match in OFFER.finditer(folded):
        paid = int(match[2]) if match[2].isdigit() else 1
        if paid < int(match[1]):
            found.append(Figure(Kind.OFFER, Decimal(f"{match[1]}.{paid}"), match[0]))
    folded = NOT_FIGURES.sub(_masked, folded)
    for match in NUMBER.finditer(folded):
        before = re.split(r"[.!?]\s|\n", folded[max(0, match.start() - 80) : match.start()])[-1]
        if figure := _classify(match[0], before, folded[match.end() : match.end() + 40].partition("\n")[0]):
            found.append(figure)
    return tuple(found)


def _joined(match: re.Match[str]) -> str:
    return match[0].replace(" ", "")


def _masked(match: re.Match[str]) -> str:
    is_price_range = SIGN_BEFORE.search(match.string[max(0, match.start() - 6) : match.start()])
    return re.sub("[-/]", " $", match[0]) if is_price_range else "\0"


def _classify(digits: str, before: str, after: str) -> Figure | None:
    value = numerals.value(digits)
    signed = SIGN_BEFORE.search(before[-12:])
    if value is None:
        # Not a number that we can read, so no source can match it.
        return Figure(Kind.MONEY, Decimal(-1), digits) if signed else None
    if PERCENT_AFTER.match(after) or before.endswith("%"):
        harmless = COMPOSITION.match(after) or (value == 100 and CERTAINTY.match(after))
        return None if harmless else Figure(Kind.PERCENT, value, f"{digits}%")
    if (slang := SLANG.match(after)) and (signed or slang[1] != "k" or not re.match(r" ?k de\b", after)):
        return Figure(Kind.MONEY, value * (1000 if slang[1] else 10**6), digits + slang[0])
    lettered = re.search(r"\b[lq] ?$", before) and re.search(r"[.,]\d\d", digits)  # lempiras and quetzales
    if signed or lettered or CURRENCY_AFTER.match(after):
        return Figure(Kind.MONEY, value, digits)
    if before[-1:].isalpha() or re.search(r"\w-$", before) or ID_BEFORE.search(before):
        return Figure(Kind.NUMBER, value, digits) if re.search(r"\b(?:x|cantidad|quantity)[: ]*$", before) else None
    alone = ENDS_AMOUNT.match(after)
    if digits.isdigit() and (before.endswith("#") or (REF_BEFORE.search(before) and len(digits) > 2)):
        return Figure(Kind.REF, value, f"#{digits}")
    if PER_UNIT_AFTER.match(after) or (alone and PRICE_WORD.search(before) and LEADS_TO_AMOUNT.search(before)):
        return Figure(Kind.MONEY, value, digits)
    formatted = value >= 25 and re.search(r"[.,']\d\d", digits)
    if alone and (formatted or (value >= 100 and MAY_LEAD_TO_AMOUNT.search(before))):
        return Figure(Kind.MAYBE_MONEY, value, digits)
    return Figure(Kind.NUMBER, value, digits)
