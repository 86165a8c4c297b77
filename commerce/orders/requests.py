"""Recognises, with no model, a customer who asks for their orders, the same again, their balance or a price."""

import re

from commerce import catalogue
from common.text import one_line, plain
from conversations.receiving import intents

LONGEST_PRODUCT = 100
# "mis pedidos", "estado de la compra", or just "orders".
ORDERS = re.compile(r"\b(mis?|my|estado|status)\b.*\b(pedidos?|compras?|orden(es)?|orders?)\b|^(pedidos|orders)$")
# The whole message, because "lo mismo de siempre pero sin la coca" is not the same.
SAME_AGAIN = re.compile(
    r"(?:(?:hola|buenas|buen dia|hi|hello|quiero|mandame|enviame|dame|preparame|send me|i want|i d like) )*"
    r"(?:lo mismo (?:que|de) (?:la (?:vez pasada|ultima vez|otra vez)|siempre)|lo de siempre"
    r"|repet\w+ (?:el|mi) (?:ultimo )?pedido|(?:the )?same as last time|(?:the|my) usual|repeat my (?:last )?order)"
    r"(?: (?:por favor|porfa|gracias|please|thanks))*"
)
BALANCE = re.compile(
    r"\b(?:cuanto (?:te |le |les )?(?:debo|debemos|estoy debiendo)|mi (?:saldo|deuda)|estado de (?:mi )?cuenta"
    r"|(?:how much|what) do (?:i|we) owe|my balance)\b"
)
PRICES = re.compile(r"\b(precios?|cuanto (sale|cuesta|vale|esta)n?|productos?|catalogo|prices?|how much|products?)\b")
BETWEEN_THINGS = re.compile(r"(?i)[\n;?!+]|[.,](?!\d)| (?:y|e|and) (?!medi[oa]\b(?! kilo)|cuarto\b|a half\b)")
# The words around the product in "hola, ¿tienen yerba?".
FILLER = re.compile(
    r"\b(hola|que|cual|es|el|la|los|las|un|una|de|del|lista|ver|hay|tienen|tenes|tienes|venden|quiero|saber|por|favor"
    r"|hi|what|is|are|the|of|a|list|do|does|you|have|sell|cost|please)\b"
)


def asks_for_their_orders(text: str) -> bool:
    return bool(ORDERS.search(plain(text))) and not intents.asks_how(text)


def asks_for_the_same_again(text: str) -> bool:
    return bool(SAME_AGAIN.fullmatch(plain(text)))


def asks_what_they_owe(text: str) -> bool:
    return bool(BALANCE.search(plain(text)))


def things_named(text: str) -> list[str]:
    """What to search for in a message that may ask for several things, as a shopping list does."""
    parts = (re.sub(r"^\d+ ", "", plain(part)) for part in BETWEEN_THINGS.split(text))  # less its quantity
    things = (one_line(FILLER.sub("", PRICES.sub("", part))) for part in parts)
    return [thing[:LONGEST_PRODUCT] for thing in things if catalogue.names_something(thing)]


def product_query(text: str) -> str | None:
    """What to search for, if the catalogue has every word of it. It is empty when they ask for prices in general."""
    said = plain(text)
    query = one_line(FILLER.sub("", PRICES.sub("", said)))[:LONGEST_PRODUCT]
    if not query and not PRICES.search(said):
        return None
    return query if catalogue.search(query, limit=1).match == "all_terms" else None
