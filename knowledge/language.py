"""Prepares words for Postgres's stemmers, in passages and queries alike."""

import re

from django.db import connection

from common.text import words

LONGEST_WORD = 60
# Without accents, as Postgres's own lists miss them once folded, and with the courtesies that open a chat.
STOP_WORDS = {
    "spanish": frozenset(
        """a adonde al algo alguna algunas alguno algunos ante antes aqui asi buenas buenos como con cual cuales cuando
        cuanta cuantas cuanto cuantos de del desde donde e el ella ellas ellos en entre era eran es esa esas ese eso
        esos esta estaba estan estas este esto estos estoy favor fue fueron gracias ha habia habian han hasta hay he
        hola la las le les lo los mas me mi mis muy ni no nos o os para pero por porfa porque q que queria quien quienes
        quisiera se sea sera seria si sin sobre son soy su sus tambien te tenes tengo tenia tiene tienen tienes tu tus u
        un una unas uno unos usted ustedes vos xq y ya yo""".split()  # noqa: SIM905
    ),
    "english": frozenset(
        """a about am an and any are as at be been but by can could did do does for from had has have he hello hi how i
        if in is it its many me much my no not of on or our please s she so t than thanks that the their them
        there these they this to was we were what when where which who why will with would you your""".split()  # noqa: SIM905
    ),
}


def detect(tokens: list[str], among: list[str] | None = None) -> str:
    """The language with more of its stop words in `tokens`; the first of `among` on a tie."""
    return max(among or STOP_WORDS, key=lambda language: sum(token in STOP_WORDS[language] for token in tokens))


def content_words(text: str, language: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS[language] and len(word) <= LONGEST_WORD]


def stemmable(word: str, language: str) -> str:
    """The Spanish stemmer joins cotización and cotizaciones only if that one accent is there."""
    return re.sub(r"([cs])ion\b", r"\1ión", word) if language == "spanish" else word


def stems(spellings: set[str], languages: list[str]) -> dict[str, set[str]]:
    """Each word's stem in each of the languages. A word that Postgres drops is absent."""
    pairs = [(word, language) for word in spellings for language in languages]
    if not pairs:
        return {}
    found: dict[str, set[str]] = {}
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT word, unnest(tsvector_to_array(to_tsvector(language::regconfig, prepared)))
               FROM unnest(%s::text[], %s::text[], %s::text[]) AS given(word, prepared, language)""",
            [
                [word for word, _language in pairs],
                [stemmable(word, language) for word, language in pairs],
                [language for _word, language in pairs],
            ],
        )
        for word, stem in cursor:
            found.setdefault(word, set()).add(stem)
    return found
