"""Which field each header of a price list stands for."""

import re

from common import tables
from common.text import plain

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
        "unit": "unidad, unit, unidad de medida, unidad de venta, presentacion, u m, um, uom",
        "minimum": "minimo, minimum, min, cantidad minima, cant minima, cant min, compra minima, pedido minimo,"
        " minimum quantity, min quantity, min qty, minimum order, moq",
        "stock": "stock, existencia, existencias, inventario, inventory, stock actual, stock disponible, in stock",
        "active": "activo, active, en venta, on sale",
    }
)
PRICE = re.compile(
    r"(?:(?P<lead>[a-z ]+?) )??(?:precio|price|pvp|importe|valor|p unit|p unitario)s?"
    r"(?: (?P<category>.+?))??"
    r"(?: (?P<tier>desde |from |x ?|por |a partir de )?(?P<quantity>\d{1,7})(?: u| unidades| units| o mas)?)?"
)
JUST_THE_PRICE = re.compile(
    r"\b(?:de|del|por|per|unitario|unit|unidad|lista|list|venta|sale|selling|final|base|actual"
    r"|con iva|c iva|iva incluido"
    r"|iva inc|inc vat|pesos|en|in)\b"
)
NOT_FOR_CUSTOMERS = re.compile(
    r"\b(?:costo|coste|cost|compra|purchase|anterior|old|previous|sin iva|s iva|neto|net|total)\b"
)


def field_of(header: str, currency: str) -> str | None:
    """A price column is `price`, or `price:CATEGORY:FROM_QUANTITY` with the category folded."""
    if field := NAMED(header):
        return field
    if exact := re.fullmatch(r'price "(.+)"(?: from (\d{1,7}))?', header):  # as the export writes it
        return f"price:{exact[1]}:{exact[2] or 1}"
    text = " ".join(word for word in plain(header).split() if word != currency.lower())
    match = PRICE.fullmatch(text)
    if not match or NOT_FOR_CUSTOMERS.search(text) or re.search(r"\b(?:usd|eur|dolares|euros|u s)\b", text):
        return None
    # "Precio 2" and "Precio 2027" are not volume tiers; "Precio 10+" is.
    if match["quantity"] and not (match["tier"] or "+" in header):
        return "price" if re.fullmatch(r"20\d\d", match["quantity"]) else None
    category = " ".join(JUST_THE_PRICE.sub("", f"{match['lead'] or ''} {match['category'] or ''}").split())[:60]
    quantity = max(1, int(match["quantity"] or 1))
    return f"price:{category}:{quantity}" if category or quantity > 1 else "price"


def tier_of(field: str) -> tuple[str, int]:
    category, _colon, quantity = field.removeprefix("price:").rpartition(":")
    return category, int(quantity)


def header_of(category: str | None, quantity: int) -> str:
    return (
        "price" + (f' "{category}"' if category else "") + (f" from {quantity}" if quantity > 1 or not category else "")
    )
