"""Recognises, with no model, a customer who asks for their orders, the same again, their balance or a price."""

import re

from commerce import catalogue
from commerce.catalogue import wording
from common.text import fold, one_line, plain
from conversations.wording import intents

LONGEST_PRODUCT = 100
# "mis pedidos", "estado de la compra", or just "orders".
ORDERS = re.compile(
    r"\b(mis?|my|estado|status|cancel\w*)\b.*\b(pedidos?|compras?|orden(es)?|orders?)\b|^(pedidos|orders)$"
)
WHERE_IT_IS = re.compile(
    r"\b(?:cuanto (?:le |me |te )?(?:falta|tarda|demora)|cuando llega|ya salio|guia|seguimiento"
    r"|tracking|how much longer)\b"
)
# The whole message, because "lo mismo de siempre pero sin la coca" is not the same.
SAME_AGAIN = re.compile(
    r"(?:(?:hola|buenas|buen dia|hi|hello|quiero|mandame|enviame|dame|preparame|send me|i want|i d like) )*"
    r"(?:lo mismo (?:que|de) (?:la (?:vez pasada|ultima vez|otra vez)|siempre)|lo de siempre"
    r"|repet\w+ (?:el|mi) (?:ultimo )?pedido|(?:the )?same as last time|(?:the|my) usual|repeat my (?:last )?order)"
    r"(?: (?:por favor|porfa|gracias|please|thanks))*"
)
BALANCE = re.compile(
    r"\b(?:cuanto (?:te |le |les )?(?:debo|debemos|estoy debiendo)|mi (?:saldo|deuda)|estado de (?:mi )?cuenta"
    r"|mis facturas|do (?:i|we) owe|(?:my|our) (?:balance|invoices))\b"
)
THE_LIST = re.compile(
    r"\b(?:lista de precios?|price list|lista de precos|(?:lista|catalogo|precios) en pdf)\b(?! de\b)"
)
PRICES = re.compile(r"\b(precios?|cuanto (sale|cuesta|vale|esta)n?|productos?|catalogo|prices?|how much|products?)\b")
BETWEEN_THINGS = re.compile(r"(?i)[\n;?!+]|[.,](?!\d)| (?:y|e|and) (?!medi[oa]\b(?! kilo)|cuarto\b|a half\b)")
# The words around the product in "hola, ¿tienen yerba?".
FILLER = re.compile(
    r"\b(hola|buenas|buenos|buen dia|tardes|noches|che|lista|ver|venden|vendes|trabajan|saber|gracias|quedan?|stock"
    r"|dale|porfa|por favor|fotos?"
    r"|hi|hello|what|is|are|list|do|does|you|have|sell|cost|please|some|any|thanks|photos?)\b"
)
WANTING = re.compile(
    r"\b(quiero|queria|quisiera|necesito|dame|deme|me das|mandame|mandan?me|enviame|traeme|te pido|pedir|comprar|llevo"
    r"|agrega\w*|suma(?:me|le)?|i want|i d like|i'd like|i need|give me|send me|buy|add|quero)\b"
)
TO_ORDER = re.compile(
    r"\b(?:hacer|realizar|armar|pasar\w*|nuevo|otro|fazer|place|make|new)(?: un| una| el| um| an| a)? "
    r"(?:pedido|compra|encargo|order)\b|\b(?:quiero|queria|quisiera|como|want to|like to) "
    r"(?:pedir|comprar|compro|pido|encargar|order|buy)$"
)


def asks_for_their_orders(text: str) -> bool:
    return bool(ORDERS.search(plain(text))) and not intents.asks_how(text)


def asks_where_it_is(text: str) -> bool:
    """For somebody who has an order under way. What is left to pay is another question."""
    return bool(WHERE_IT_IS.search(plain(text))) and not re.search(r"\b(?:pagar|minimo|gratis)\b", plain(text))


def asks_for_the_same_again(text: str) -> bool:
    return bool(SAME_AGAIN.fullmatch(plain(text)))


def asks_for_the_list(text: str) -> bool:
    return bool(THE_LIST.search(plain(text)))


def asks_what_they_owe(text: str) -> bool:
    return bool(BALANCE.search(plain(text)))


def things_named(text: str) -> list[str]:
    """What to search for in a message that may ask for several things, as a shopping list does."""
    things = (without_talk(part) for part in BETWEEN_THINGS.split(fold(text)))
    return [thing for thing in things if wording.of_query(thing).words]


def wants_to_order(text: str) -> bool:
    """With no product named."""
    return bool(TO_ORDER.search(plain(text)))


def asks_for_goods(text: str) -> bool:
    """Whether it says "quiero…", or is a list with quantities. Only the catalogue can tell that they are goods."""
    return bool(WANTING.search(plain(text)) or re.match(r"\W*\d", text)) and not PRICES.search(plain(text))


def without_talk(folded: str) -> str:
    return one_line(WANTING.sub("", FILLER.sub("", PRICES.sub("", folded))))[:LONGEST_PRODUCT]


def product_query(text: str) -> str | None:
    """What to search for, if the catalogue has every word of it. It is empty when they ask for prices in general."""
    query = without_talk(fold(text))
    if not wording.of_query(query).words:
        return "" if PRICES.search(plain(text)) else None
    return query if catalogue.search(query, limit=1).match == "all_terms" else None
