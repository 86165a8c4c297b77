"""What the header of a column of prices says: whose price it is, and from how many units."""

import functools
import re
from enum import IntEnum
from typing import NamedTuple

from common import units
from common.text import fold, one_line, plain

# "Precio", "Precio mayorista", "Wholesale price", "Precio desde 10" or "Precio mayorista x 50 unidades".
PRICE = re.compile(
    r"(?:(?P<lead>[a-z ]+?) )??(?:precio|price|pvp|importe|valor|p unit|p unitario)s?"
    r"(?: (?P<category>.+?))??"
    r"(?: (?P<tier>desde |from |x ?|por |a partir de )?(?P<quantity>\d{1,7})(?: u| unidades| units| o mas)?)?"
)
# Words that name no category: "Precio unitario de venta" is just the price.
JUST_THE_PRICE = re.compile(
    r"\b(?:de|del|por|per|unitario|unit|unidad|lista|list|venta|sale|selling|final|base|actual|default|general|product|pesos|en|in)\b"
)
SHORT_FOR_PRICE = re.compile(r"^(?:p|pr|prec)(?= (?:lista|venta|final|publico|mayor|oferta|[cs] iva))")  # "P. lista"
TAX = r"(?:iva|igv|vat|tax|imp|impuestos?)"
WITH_TAX = re.compile(rf"\b(?:(?:con|c|inc|incl|including|with) {TAX}|{TAX} (?:inc|incl|incluidos?|included))\b")
WITHOUT_TAX = re.compile(
    rf"\b(?:(?:sin|s|ex|excl|excluding|without) {TAX}|{TAX} (?:excl|excluidos?|excluded|no incluidos?)|neto|net)\b"
)
NOT_FOR_CUSTOMERS = re.compile(
    r"\b(?:costos?|costes?|cost|compra|purchase|buy|buying|supply|supplier|proveedor|anterior|old|previous|compare"
    r"|total)\b"
)
FOR_EVERYBODY = re.compile(
    r"(?:al |a )?(?:minorista|menudeo|menor|publico|consumidor|retail|regular|normal|marketplace|mercado libre)"
)
# Not "wholesale", which some platforms call what the shop itself paid.
A_KIND_OF_CLIENT = re.compile(
    r"(?:al |a |para |medio )?(?:mayor|mayoreo|mayorista|revendedor|reventa|distribuidor|gremio|comercio|gastronomico"
    r"|socio|afiliado|profesional|reseller|distributor|dealer|trade|member)(?:e?s)?"
)
ON_SALE = re.compile(r"\b(?:oferta|promo|promocion|promocional|rebajado|descuento|discounted|sale|offer|special)\b")
# Not a measure of one letter: "precio L" is the price of a size.
FOR_A_PACK = re.compile(
    rf"(?:x )?(?:bulto|caja|pack|fardo|docena|case|box|(?=\w\w){units.ANY_MEASURE})(?: cerrad[oa])?"
)
ANOTHER_CURRENCY = re.compile(r"\b(?:usd|eur|dolares|euros|u s)\b")
AS_EXPORTED = re.compile(r'price(?: "(?P<category>.{1,60})")?(?: from (?P<quantity>\d{1,7}))?')
BRANCH = re.compile(r"\[(.*)\]")  # "Precio [Centro]"
YEAR = re.compile(r"20\d\d")
LONGEST_CATEGORY = 60


class Tier(NamedTuple):
    """Whom a price is for, and from how many units. An empty category is everybody."""

    category: str
    quantity: int

    @property
    def header(self) -> str:
        if not self.category:
            return f"price from {self.quantity}"
        if self.quantity == 1:
            return f'price "{self.category}"'
        return f'price "{self.category}" from {self.quantity}'


BASE_PRICE = Tier("", 1)


class Claim(IntEnum):
    """How strong a column's claim is to be everybody's price. The weakest comes first."""

    WITHOUT_TAX = 1
    FOR_A_PACK = 2
    ON_SALE = 3  # in English, a lone "Sale price" is what the thing sells for
    RETAIL = 4
    PLAIN = 5
    WITH_TAX = 6


@functools.lru_cache(maxsize=1024)  # it is asked for every cell
def tier_of(field: str | None) -> Tier | None:
    """The tier that a field such as `price "Mayorista" from 10` holds."""
    match = AS_EXPORTED.fullmatch(field or "")
    if match is None or not (match["category"] or match["quantity"]):
        return None
    return Tier(match["category"] or "", max(1, int(match["quantity"] or 1)))


def is_price(field: str) -> bool:
    return field in ("price", "sale_price") or tier_of(field) is not None


def is_a_sale_price(header: str, currency: str) -> bool:
    if tier_of(header):
        return False
    says_so = bool(tier_in(header, currency) and ON_SALE.search(plain(header)))
    return says_so or plain(header) in ("oferta", "promo", "offer")


def is_without_tax(header: str) -> bool:
    return not tier_of(header) and bool(WITHOUT_TAX.search(plain(header)))


def claim_of(header: str, currency: str) -> Claim | None:
    """None for a header that is no price, or is only some clients' or some quantities'."""
    tier = tier_in(BRANCH.sub("", header), currency)
    if tier is None or tier.quantity > 1 or tier_of(header):
        return None
    if is_a_sale_price(header, currency):
        return Claim.ON_SALE if tier == BASE_PRICE and not is_without_tax(header) else None
    if FOR_A_PACK.fullmatch(plain(tier.category)):
        return Claim.FOR_A_PACK
    if tier.category and not FOR_EVERYBODY.fullmatch(plain(tier.category)):
        return None
    if is_without_tax(header):
        return Claim.WITHOUT_TAX
    if tier.category:
        return Claim.RETAIL
    return Claim.WITH_TAX if WITH_TAX.search(plain(header)) or "final" in plain(header).split() else Claim.PLAIN


def tier_in(header: str, currency: str) -> Tier | None:
    """None if the column holds no price that a customer pays in the business's currency."""
    if exported := tier_of(header):
        return exported
    text = WITH_TAX.sub("", WITHOUT_TAX.sub("", SHORT_FOR_PRICE.sub("precio", plain(header))))
    text = " ".join(word for word in text.split() if word != currency.lower())
    match = PRICE.fullmatch(text)
    if not match or NOT_FOR_CUSTOMERS.search(text) or ANOTHER_CURRENCY.search(text):
        return None
    # "Precio 2" and "Precio 2027" are not volume tiers; "Precio 10+" is.
    if match["quantity"] and not (match["tier"] or "+" in header):
        return BASE_PRICE if YEAR.fullmatch(match["quantity"]) else None
    words_around = f"{match['lead'] or ''} {match['category'] or ''}"
    as_written = {fold(word): word for word in re.findall(r"[^\W_]+", header.lower())}  # with their accents
    category = " ".join(as_written.get(word, word) for word in JUST_THE_PRICE.sub("", words_around).split())
    category = one_line(category)[:LONGEST_CATEGORY]
    return Tier(category, max(1, int(match["quantity"] or 1)))
