"""How amounts, percentages and references are written, as against hours, phones and sizes. These match folded text.

tests/conversations/turns/review/test_figures.py has the sentences that they are meant for.
"""

import re

from babel.numbers import list_currencies

from common import units


def any_of(words: str) -> str:
    """A pattern for any one of these comma-separated patterns."""
    return "(?:{})".format("|".join(word.strip() for word in words.split(",")))


# Money

CODES_THAT_ARE_WORDS = (
    "ALL TOP TRY CUP MAD BOB GEL SOS MOP BAM RUB PEN RON SIT STD XXX ANG ROL ILS LAK MUR SAR ARA ARM ARL"
)
CODE = any_of(",".join(sorted(list_currencies() - set(CODES_THAT_ARE_WORDS.split()))).lower())
SIGN = r"[$€£¥₡₲]"
CURRENCY_NAME = any_of(
    "pesos?, pesitos, mangos, dolar(?:es)?, dollars?, bucks, euros?, soles, reales, guaranies, bolivianos, bolivares,"
    "quetzales, colones, lempiras, cordobas, pounds, quid, centavos, cents"
)
# "$ 850", "u$s 12", "S/. 20", "Bs 35", "ARS 850"
SIGN_BEFORE = re.compile(rf"(?:{SIGN}|\bu\$[sd]|\bs/\.?|\b[bg]s|\b{CODE})\s*-?\s*$")
# "L 45.00" and "Q 45.00" are lempiras and quetzales.
LETTER_BEFORE = re.compile(r"\b[lq] ?$")
# "850 €", "850.-", "850 pesos", "2 millones de pesos". A sign that a number follows belongs to that number.
CURRENCY_AFTER = re.compile(rf"\s*(?:de )?(?:{SIGN}(?!\s*\d)|\.-|(?:{CURRENCY_NAME}|{CODE})\b(?!\s*\d))")
# "7 lucas", "7k", "2 palos"
SLANG_AFTER = re.compile(r"\s*(?:(?P<thousands>lucas?|k|grand)|(?P<millions>palos?))\b")
# With no sign, a "k" is money only after words such as these: "4K" is a screen, and "2k de papas" a weight.
LEADS_TO_THOUSANDS = re.compile(r"\b(?:son|serian?|esta[n]?(?: a)?|it's|that's|te|le) $")

UNIT_OF_SALE = any_of(f"{units.ANY_MEASURE}, unidad, caja, bulto, docena, paquete, bolsa, botella, unit, box, pack")
# "850 c/u", "500 de descuento", "850 + IVA", "990 el kilo"
PER_UNIT_AFTER = re.compile(
    r"\s*(?:c/u|cada un[oa]|each\b|apiece|off\b|de (?:descuento|rebaja|envio|flete|recargo|sena)|(?:mas|\+) iva"
    rf"|(?:el|la|por|per|/) ?{UNIT_OF_SALE}\b)"
)
PRICE_WORDS = any_of(
    r"sal(?:e|en|dria|dra), cuestan?, costaria, val(?:e|en|dria), valor, precios?, (?:sub)?total, costos?, importe,"
    r"monto, saldo, tarifa, (?:cobr|pag|abon|transfer|ahorr)\w+, quedaria, (?:te|le) quedan?, queda en,"
    r"dej(?:o|amos|as|ar), descuento, rebaja, costs?, prices?, priced, fee, pay, charge, comes to, discount, save"
)
PRICE_WORD = re.compile(rf"\b{PRICE_WORDS}\b")
LINKING_WORD = any_of(
    "es, son, seria, serian, de, en, a, por, solo, unos, apenas, desde,"
    "is, are, be, at, for, of, just, only, about, from"
)
# In a sentence with a price word: "el precio de la yerba es 7319", "total: 4500"
LEADS_TO_AMOUNT = re.compile(rf"(?:\b{PRICE_WORDS}\b|\b{LINKING_WORD}|[:=→—–-])\s*$")
# With no price word: "son 7319", "Yerba: 7319"
MAY_LEAD_TO_AMOUNT = re.compile(r"(?:\b(?:son|serian?|esta[n]? a|a solo|it's|that's)|[:=→—–]| -)\s*$")
NOT_A_NOUN = any_of(
    "el, la, los, las, por, cada, con, sin, mas, en, y, o, pero, si, para, final, finales, nomas, total, todo,"
    "each, per, plus, and, or, with, for, in, if, but"
)
# A number that a noun follows counts that noun, as in "el total es de 3 bultos".
NO_NOUN_AFTER = re.compile(rf"\s*(?:$|[^\w\s°\"/]|{NOT_A_NOUN}\b)")
# "Sale" also means "leaves". After it, a small number is a price only if it comes at once: "sale 8".
PRICE_WORD_JUST_BEFORE = re.compile(rf"\b{PRICE_WORDS} $")
SURELY_A_PRICE_WORD = re.compile(rf"\b(?!sal(?:e|en|dria|dra)\b){PRICE_WORDS}\b")
# "$ 7 319,50", "7 319 pesos"
SPACED_THOUSANDS = re.compile(
    rf"(?<={SIGN}) ?\d{{1,3}}(?: \d{{3}})+\b|\b\d{{1,3}}(?: \d{{3}})+(?=(?:,\d\d)? ?(?:pesos|{SIGN}(?! ?\d)))"
)

# "unos $ 4.300"
ROUGHLY_BEFORE = re.compile(r"(?:\b(?:unos|aprox\w*|alrededor de|cerca de|casi|about|around|roughly|almost)|~)\W*$")

# Discounts

PERCENT_AFTER = re.compile(r"\s*(?:%|por ?cien(?:to)?\b|per ?cent\b|pct\b)")
INGREDIENT = any_of("alcohol, algodon, cacao, grasa, humedad, lana, vol, cotton, cocoa, fat, wool, abv")
# "70% de cacao"
COMPOSITION_AFTER = re.compile(rf" ?% ?(?:de |of )?{INGREDIENT}\b")
# "100% natural", but not "100% de descuento"
QUALITY_AFTER = re.compile(r"\s*%\s*(?!de desc|de reb|off|bonif|gratis|discount)\w")
# With none of these in its line, a percentage may be a specification.
DISCOUNT_WORD = re.compile(
    r"\b(?:descuent|dto|rebaj|bonific|recargo|ahorr|promo|oferta|hago|hacemos|menos\b|iva\b|off\b"
    r"|discount|reduc|sav[ei]|surcharge)"
)
SPECIFIED = any_of("size, layout, format, tamano, formato, bateria, battery, graduacion, alcohol, pureza, purity")
# "Size: 80%", "the size is 80%"
SPECIFICATION_BEFORE = re.compile(rf"\b{SPECIFIED}\b(?:\W| is| of| es| de| del| to| from)*$")
# "an 80% keyboard", but not "15% llevando dos" or "10% en efectivo"
BEFORE_AN_ADJECTIVE = re.compile(r"(?:^|[-,(:]|\b(?:an?|the))\s*$")
NOUN_AFTER_PERCENT = re.compile(
    rf" ?% ?-?(?!(?:{NOT_A_NOUN}|de|del|a|al|desde|hasta|sobre|solo|hoy"
    r"|on|from|when|less|more|extra|cheaper|today|\w+ndo)\b)[a-z]"
)
# "(clicky, 80%, black)"
IN_A_LIST_OF_FEATURES = (re.compile(r"[(,] ?$"), re.compile(r" ?% ?(?:[,)]|$| -)"))
HALF_PRICE = re.compile(r"\b(?:mitad de(?:l)? precio|half[ -](?:price|off|the price))\b")
# "3x2" and "2 for one", but not the size "6 x 1 kg" or the sum "3 x 2 = 6"
OFFER = re.compile(
    r"(?<![\w.,])(?P<taken>[2-6])(?:[x×]| x | por | for )(?P<paid>[1-5]|uno|one)\b"
    rf"(?![.,]\d| ?{units.ANY_UNIT}\b| ?[=$])"
)

# Numbers that name something

NUMBERED_THING = any_of(
    "pedido, orden, ticket, reclamo, cotizacion, presupuesto, seguimiento, referencia, ref, caso,"
    "order, quote, tracking, reference, case"
)
# "#1015", "tu pedido es el 1015", "ticket nro. 1015"
REF_BEFORE = re.compile(rf"(?:#|\b{NUMBERED_THING}\b\.?(?: (?:n[°o]|nro|num|numero|number|es|is|el)\.?)*:?)\s*$")
LABEL = any_of(
    "dni, cuit, cuil, ruc, rut, nif, cbu, cvu, cp, tel, telefono, phone, whatsapp, ley, stock, al, cantidad, quantity,"
    "unidades, codigo postal, postcode, zip"
)
# "CP 1870", "Tel: 44445555"
LABEL_BEFORE = re.compile(rf"\b{LABEL}\b[.:\s]*$")
NOT_FIGURES = re.compile(
    "|".join(
        [
            r"\+\d[\d ()-]{7,}\d",  # +54 9 11 5555-0101
            r"\(\d{2,5}\) ?\d[\d -]{5,}\d",  # (011) 4555-0101
            r"\b\d{2,4} \d{3,4}-\d{4}\b",  # 11 4555-0101
            r"\b\d{1,2}:\d\d\b",  # 14:00
            r"\b\d+(?:[/-]\d+)+\b(?![.,]\d|\s*%)",  # 25/12/2026, 30-71234567-8
            r"\b\d{1,2}\.\d{1,2}\.\d{2,4}\b",  # 25.12.2026
            r"\b(?:de|entre|from|between) [0-3]?\d(?:\.\d\d)? (?:a|y|to|and) [0-3]?\d(?:\.\d\d)?\b"  # de 8.30 a 12.30
            r"(?![.,]\d|\s*(?:%|pesos|dolar|dollar|euro))",
            r"(?<=\()[0-2]?\d(?:\.\d\d)? (?:a|to) [0-2]?\d(?:\.\d\d)?(?=\))",  # (9 a 13)
            r"(?<=las )[0-2]?\d\.[0-5]\d\b(?![.,]?\d)",  # a las 8.30
        ]
    )
)
