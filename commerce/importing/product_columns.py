"""Which field each header of a price list stands for."""

import re
from typing import NamedTuple

from common import tables
from common.text import one_line, plain

NAMED = tables.by_alias(
    {
        "sku": "sku, codigo sku",
        "code": "codigo, cod, code, clave, ref, referencia, reference, codigo de producto, codigo producto,"
        " cod producto, codigo de articulo, codigo articulo, cod articulo, cod art,"
        " codigo interno, product code, item code,"
        " codigo del producto, codigo del articulo, part number, item no",
        "item": "articulo, art, item",
        "name": "nombre, name, producto, product, nombre del producto, nombre producto, product name, item name,"
        " nombre del articulo, nombre de producto",
        "description": "descripcion, description, detalle, descripcion del producto, product description, title,"
        " descripcion del articulo, item description, desc, concepto",
        "brand": "marca, brand, fabricante",
        "section": "seccion, section",
        "department": "rubro, department",
        "step": "step, se vende de a, sold in steps of, paso de venta",
        "unit": "unidad, unit, unidad de medida, unidad de venta, presentacion, u m, um, uom",
        "minimum": "minimo, minimum, min, cantidad minima, cant minima, cant min, compra minima, pedido minimo,"
        " minimum quantity, min quantity, min qty, minimum order, moq",
        "stock": "stock, existencia, existencias, inventario, inventory, stock actual, stock disponible, in stock",
        "active": "activo, active, en venta, on sale",
    }
)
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
ANOTHER_CURRENCY = re.compile(r"\b(?:usd|eur|dolares|euros|u s)\b")
AS_EXPORTED = re.compile(r'price "(?P<category>.+)"(?: from (?P<quantity>\d{1,7}))?')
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


class Columns:
    """Names the columns of one file, and remembers which of them hold a tier's prices."""

    def __init__(self, currency: str) -> None:
        self.currency = currency
        self.tiers: dict[str, Tier] = {}

    def field_of(self, header: str) -> str | None:
        if field := NAMED(header):
            return field
        tier = tier_in(header, self.currency)
        if tier is None:
            return None
        if tier == BASE_PRICE:
            return "price"
        self.tiers[tier.header] = tier
        return tier.header

    def is_price(self, field: str) -> bool:
        return field == "price" or field in self.tiers


def tier_in(header: str, currency: str) -> Tier | None:
    """None if the column holds no price that a customer pays in the business's currency."""
    if exported := AS_EXPORTED.fullmatch(header):
        return Tier(exported["category"], int(exported["quantity"] or 1))
    text = " ".join(word for word in plain(header).split() if word != currency.lower())
    match = PRICE.fullmatch(text)
    if not match or NOT_FOR_CUSTOMERS.search(text) or ANOTHER_CURRENCY.search(text):
        return None
    # "Precio 2" and "Precio 2027" are not volume tiers; "Precio 10+" is.
    if match["quantity"] and not (match["tier"] or "+" in header):
        return BASE_PRICE if YEAR.fullmatch(match["quantity"]) else None
    words_around = f"{match['lead'] or ''} {match['category'] or ''}"
    category = one_line(JUST_THE_PRICE.sub("", words_around))[:LONGEST_CATEGORY]
    return Tier(category, max(1, int(match["quantity"] or 1)))
