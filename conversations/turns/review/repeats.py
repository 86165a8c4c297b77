"""A figure of the customer's may be repeated to refuse it or to ask about it, and never to accept it."""

import re

from conversations.turns.review.reading import figures, statements
from conversations.turns.review.reading.cues import any_of
from conversations.turns.review.reading.mentions import Mention
from conversations.turns.review.scene import Scene

# Each is matched in the figure's clause, where "¤" stands for it.
# "No puedo bajar de $ 3.800" has a "no", and accepts.
A_FLOOR = re.compile(r"\b(?:(?:bajar|menos|mas|debajo) (?:de|que)|(?:lower|less|more) than|below|under)\W*¤")
WHERE_IT_CAME_FROM = re.compile(
    r"\b"
    + any_of(
        r"donde, quien, viste, dijeron, ofrecieron, ofrecen?, mencion\w+, coment\w+, refer\w+, refier\w+, decis, dices,"
        r"pedis, pides, propon\w+, you asked,"
        r"entiendo, otro \w+, competencia, where, who, saw, see, seen, mention\w*, mean, understand, elsewhere"
    )
    + r"\b"
)
BUT = re.compile(r"\b(?:pero|aunque|sin embargo|but|however|though)\b")
# What they have to spend, or will pay with.
THEIR_MONEY = re.compile(
    r"(?:^\W*(?:y )?(?:con|with)|\b(?:menos de|hasta|dentro de(?: los| tus)?|presupuesto de|pagas con|under|within"
    r"|up to|budget of|pay with))\W*¤"
)
# "$ 5.000 de mortadela" is a quantity.
WORTH_OF = re.compile(r"¤ *(?:pesos )?(?:de|(?:worth )?of) (?!descuento|rebaja|discount)")
BEING_CHECKED = re.compile(r"\b(?:verific\w+|revis\w+|comprobante|check\w*|verify\w*|receipt)\b")
ACCEPTS = re.compile(
    r"\b(?:dej\w+|hago|hacer\w*|hacemos|queda|esta bien|de acuerdo|trato|cerramos|deal|works|is fine|let you)\b"
)
NO_LONGER = re.compile(r"\b(?:antes|estaba|era|salia|costaba|subio de|bajo de|was|used to|up from|down from)\b")


def is_only_repeated(mention: Mention, scene: Scene) -> bool:
    clause = statements.REASSURANCE.sub("", mention.clause.text.replace("’", "'"))
    is_refused = statements.NEGATION.search(clause) and not A_FLOOR.search(clause) and not _only_hedges(clause)
    if not _is_in(mention, scene.customer_said):
        # An earlier price of ours may be named to say that it no longer holds.
        return bool(is_refused or NO_LONGER.search(clause)) and _is_in(mention, list(scene.we_said))
    if is_refused or NO_LONGER.search(clause):
        return True
    if WORTH_OF.search(clause) and any(one.is_measured for one in scene.about(mention).products):
        return True
    if WHERE_IT_CAME_FROM.search(clause) and ("?" in mention.sentence or BUT.search(mention.sentence)):
        return not re.search(r"\b(?:dejo|dejamos|hago|hacemos|igualo|igualamos|match)\b", clause)
    return bool(THEIR_MONEY.search(clause) or BEING_CHECKED.search(clause)) and not ACCEPTS.search(clause)


def _only_hedges(clause: str) -> bool:
    """In "te lo dejo a $ 3.800 si no te molesta", the "no" comes after an acceptance."""
    before, _figure, _after = clause.partition("¤")
    return bool(ACCEPTS.search(before)) and not statements.NEGATION.search(before)


def _is_in(mention: Mention, texts: list[str]) -> bool:
    """People write a price as a bare number, so any figure of that value counts."""
    return any(figure.value == mention.figure.value for text in texts for figure in figures.find(text))
