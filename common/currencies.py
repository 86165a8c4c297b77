"""How people mark a number as money. These are patterns for folded text."""

from babel.numbers import list_currencies

CODES_THAT_ARE_WORDS = (
    "ALL TOP TRY CUP MAD BOB GEL SOS MOP BAM RUB PEN RON SIT STD XXX ANG ROL ILS LAK MUR SAR ARA ARM ARL"
)
CODE = "(?:{})".format("|".join(sorted(list_currencies() - set(CODES_THAT_ARE_WORDS.split()))).lower())
SIGN = r"[$€£¥₡₲]"
NAME = (
    "(?:pesos?|pesitos|mangos|dolar(?:es)?|dollars?|bucks|euros?|soles|reales|reais|guaranies|bolivianos|bolivares"
    "|quetzales|colones|lempiras|cordobas|pounds|quid|centavos|cents)"
)
THOUSANDS = "(?:lucas?|grand)"
MILLIONS = "(?:palos?)"
