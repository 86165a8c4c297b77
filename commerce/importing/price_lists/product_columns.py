"""The headers of a price list that no list of names can cover: its prices, which may be for a category or a volume."""

import functools
import re
from typing import NamedTuple

from commerce.importing.layouts import Fields
from common import units
from common.text import fold, one_line, plain

# Two columns for one of these are an error. For any other field, the first is used.
ESSENTIAL = ("sku", "code", "item", "name", "description", "brand", "unit", "minimum", "stock", "price")
# "Precio", "Precio mayorista", "Wholesale price", "Precio desde 10" or "Precio mayorista x 50 unidades".
PRICE = re.compile(
    r"(?:(?P<lead>[a-z ]+?) )??(?:precio|price|pvp|importe|valor|p unit|p unitario)s?"
    r"(?: (?P<category>.+?))??"
    r"(?: (?P<tier>desde |from |x ?|por |a partir de )?(?P<quantity>\d{1,7})(?: u| unidades| units| o mas)?)?"
)
# Words that name no category: "Precio unitario de venta con IVA" is just the price.
JUST_THE_PRICE = re.compile(
    r"\b(?:de|del|por|per|unitario|unit|unidad|lista|list|venta|sale|selling|final|base|actual"
    r"|con iva|c iva|iva incluido|iva inc|inc vat|pesos|en|in)\b"
)
NOT_FOR_CUSTOMERS = re.compile(
    r"\b(?:costo|coste|cost|compra|purchase|anterior|old|previous|sin iva|s iva|neto|net|total)\b"
)
FOR_EVERYBODY = re.compile(r"(?:al |a )?(?:minorista|menudeo|por menor|menor|publico|consumidor|retail|regular|normal)")
ON_SALE = re.compile(r"\b(?:oferta|promo|promocion|promocional|rebajado|descuento|sale|offer|special)\b")
# Not a measure of one letter: "precio L" is the price of a size.
FOR_A_PACK = re.compile(
    rf"(?:x )?(?:bulto|caja|pack|fardo|docena|case|box|(?=\w\w){units.ANY_MEASURE})(?: cerrad[oa])?"
)
ANOTHER_CURRENCY = re.compile(r"\b(?:usd|eur|dolares|euros|u s)\b")
AS_EXPORTED = re.compile(r'price(?: "(?P<category>.{1,60})")?(?: from (?P<quantity>\d{1,7}))?')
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


def complete(headers: list[str], fields: Fields, currency: str) -> Fields:
    """Adds the prices. "Precio minorista" is the base price, and "oferta" or "x bulto" is no client category."""
    fields = [
        "in_stock" if name == "stock" and "?" in header else name for header, name in zip(headers, fields, strict=True)
    ]
    tiers = {
        place: tier for place, header in enumerate(headers) if not fields[place] and (tier := tier_in(header, currency))
    }
    on_sale = [place for place, header in enumerate(headers) if _is_a_sale_price(header, place in tiers)]
    for_a_pack = [place for place, tier in tiers.items() if FOR_A_PACK.fullmatch(plain(tier.category))]
    others = {place: tier for place, tier in tiers.items() if place not in on_sale + for_a_pack}
    for place, tier in others.items():
        fields[place] = "price" if tier == BASE_PRICE else tier.header

    if "price" not in fields:
        retail = [place for place, tier in others.items() if _is_retail(headers[place], tier)]
        # In English, a lone "Sale price" is what the thing sells for.
        plain_sale = [place for place in on_sale if tiers.get(place) == BASE_PRICE]
        for place in (retail + plain_sale + for_a_pack)[:1]:
            fields[place] = "price"
    for place in on_sale:
        fields[place] = fields[place] or "sale_price"
    return [
        None if name not in ESSENTIAL and name in fields[:place] and not tier_of(name) else name
        for place, name in enumerate(fields)
    ]


@functools.lru_cache(maxsize=1024)  # it is asked for every cell
def tier_of(field: str | None) -> Tier | None:
    """The tier that a field such as `price "Mayorista" from 10` holds."""
    match = AS_EXPORTED.fullmatch(field or "")
    if match is None or not (match["category"] or match["quantity"]):
        return None
    return Tier(match["category"] or "", max(1, int(match["quantity"] or 1)))


def is_price(field: str) -> bool:
    return field in ("price", "sale_price") or tier_of(field) is not None


def _is_a_sale_price(header: str, is_a_price: bool) -> bool:
    if tier_of(header):
        return False
    return plain(header) in ("oferta", "promo", "offer") or (is_a_price and bool(ON_SALE.search(plain(header))))


def _is_retail(header: str, tier: Tier) -> bool:
    return not tier_of(header) and tier.quantity == 1 and bool(FOR_EVERYBODY.fullmatch(plain(tier.category)))


def tier_in(header: str, currency: str) -> Tier | None:
    """None if the column holds no price that a customer pays in the business's currency."""
    if exported := tier_of(header):
        return exported
    text = " ".join(word for word in plain(header).split() if word != currency.lower())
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
