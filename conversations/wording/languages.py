"""The language that a customer writes in, for fixed replies.

A chat message is too short for statistics, so this counts common words that only one of the languages has.
"""

import re

from common.text import clean

TELLING_WORDS = {
    "es": """hola buenas buenos buen gracias quiero quería queria quisiera necesito tenés tenes tienen tienes cuánto
        cuanto cuesta sale precio precios dónde donde cuándo cuando el los las del una un y con mi hay pero qué sí
        muy puedo hoy mañana dame mandame mándame hablar alguien es lo la al dale""",
    "en": """hello hi hey morning afternoon evening thanks thank please the is are you your have how much what where
        when can could would want need like i my and with for of it this does price order today
        tomorrow yes talk to""",
    "pt": """olá oi bom boa noite obrigado obrigada quero gostaria você vocês voce voces vcs tem têm quanto custa preço
        preco preços onde quando não nao sim uma um com meu minha é muito posso hoje amanhã falar alguém tudo bem
        isso qual ao pra os""",
}
WORDS = {language: frozenset(words.split()) for language, words in TELLING_WORDS.items()}
ENOUGH_TO_SWITCH = 2  # one "thanks" or "please" does not make a Spanish chat English
CHARACTERS_READ = 1000


def after(text: str, *, so_far: str) -> str:
    """Returns the chat's language after this message. It is empty until a message has shown one."""
    words = set(re.findall(r"[^\W\d_]+", clean(text[:CHARACTERS_READ]).lower()))
    counts = {language: len(words & telling) for language, telling in WORDS.items()}
    first, second, *_rest = sorted(counts, key=lambda language: -counts[language])
    if counts[first] == counts[second] or (so_far and counts[first] < ENOUGH_TO_SWITCH):
        return so_far
    return first
