"""Words that say what an amount is: a total, a difference or the price of each. They are matched in its clause."""

import re

from conversations.turns.review.reading.cues import any_of


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(words)}(?!\w)")


TOTAL = _any_word(
    "(?:sub)?total, tod[oa]s?, sum(?:a|an|as|amos|ando|ar), junt[oa]s, amb[oa]s,"
    "l[oa]s [2-9] (?:son|salen|te|quedan|serian|cuestan),"
    "pedido, compra, cotizacion, saldo, deb[eé]s?, deuda, (?:con|mas) (?:el )?envio, envio incluido,"
    "both, together, altogether, all, order, quote, balance, owe, (?:with|plus|including) (?:delivery|shipping)"
)
DIFFERENCE = _any_word(
    r"mas(?! (?:el )?(?:envio|iva)), menos, diferencia, ahorr\w+, falt\w+, rest\w+, vuelto, descuento, recargo, sena,"
    r"por pagar, a (?:tu |su )?favor, more, less, cheaper, difference, sav\w+, short, left, change, discount, off,"
    "surcharge, refund, extra"
)
# "Los dos" counts the things just named. It is no quantity of any one of them.
ALL_OF_THEM = re.compile(
    r"\b(?:l[oa]s|the|all) [2-9] (?:son|salen|te|quedan|serian|cuestan|junt|come|are|cost|together)"
)
SAVING_OR_SHORTFALL = re.compile(
    r"\b(?:ahorr\w+|faltan?|vuelto(?: es)?|save|saving)(?: de| of)?\W*¤|¤\W*(?:de descuento|off\b)"
)
# The gap between two products' prices is no discount.
GRANTED = _any_word("descuento, rebaja, discount, off")
EACH = re.compile(
    r"\b(?:cada|c/u|each|apiece|unitario|equivale|sea|per)\b"
    r"|¤ *(?:(?:pesos|dollars) )?(?:/|(?:el|la|por|an?) (?!\d|total|pedido|envio)\w)"
)
# "Dos vinos a $ 4.900" and "tres vinos, desde $ 4.900" give the price of one.
AT = re.compile(r"\b(?:a|at|de|desde|from)\W*¤|\(\W*¤")
ROUGHLY = re.compile(r"\b(?:unos|aprox\w*|alrededor|cerca|casi|about|around|roughly|approximately|almost)\b")
ORDER = _any_word(
    r"pedidos?, compra(?:ste)?, pagaste, cobr\w+, factur\w+, orders?, ordered, bought, paid, charged, #\d+"
)
