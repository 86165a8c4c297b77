"""Which clauses of a text assert something. Questions, conditions and denials do not."""

import re

from common.text import fold, sentences
from conversations.turns.review.reading.cues import any_of

CLAUSE_END = re.compile(r"[,;:](?!\d)| [-–—] |(?<!ahead) (?:y|and|pero|but|asi que|so) ")
CONDITION = re.compile(
    r"\b"
    + any_of(
        "si, cuando, una vez, apenas, en cuanto, ni bien, tan pronto, para que, hasta que, antes de, despues de que,"
        "siempre que, en caso de, if, once, when, as soon as, until, unless, whether, before, after, in case,"
        "toca, tocando, presiona, apreta, tap, press, click"
    )
    + r"\b"
)
NEGATION = re.compile(r"\b(?:no|ni|nunca|tampoco|nao|not|never|cannot|unable|imposible|ningun\w*)\b|n't\b")
# These have a "no", and deny nothing.
REASSURANCE = re.compile(
    r"\b(?:no (?:te |se )?preocupes?|no hay (?:ningun )?(?:problema|drama)|no pasa nada|como no|no problem|no worries"
    r"|don't worry|not a problem|why not)\b"
)
OPENS_A_QUESTION = re.compile(
    r"^\W*"
    + any_of("has, have, did, do, does, is, are, was, were, shall, should, would, can, could, will, may")
    + r"\b"
)


def folded(text: str) -> str:
    """The accent of "sí" is all that tells it from "si", so it is put into English before accents go."""
    return REASSURANCE.sub("", fold(re.sub(r"(?i)\bsí\b", "yes", text)).replace("’", "'").replace("*", ""))


def asserted(text: str) -> list[str]:
    """Its folded clauses, less the questions, the conditions and whatever follows a condition in its sentence."""
    found = []
    for sentence in sentences(folded(text)):
        clauses = CLAUSE_END.split(sentence)
        if sentence.startswith("¿") or ("?" in sentence and OPENS_A_QUESTION.match(sentence)):
            continue
        if "?" in sentence:  # "Done, anything else?"
            clauses.pop()
        for clause in clauses:
            if CONDITION.search(clause):
                break
            found.append(clause.strip())
    return found


def is_denied(match: re.Match[str]) -> bool:
    """For a match in one clause."""
    return bool(NEGATION.search(match.string, 0, match.end()))
