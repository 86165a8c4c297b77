"""Finds passages: Postgres full-text for the candidates, BM25 for their order."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict

from django.db import connection

from common.text import words
from knowledge import language, vocabulary
from knowledge.vocabulary import SynonymEntry, Vocabulary

MOST_TERMS = 32
CANDIDATES = 500  # passages ranked for holding a rare term, and as many for holding all terms
GUESS_WEIGHT = 0.85  # a synonym or a correction counts for a little less than the word itself
GAP_BELOW = 0.5  # of the question's terms
Term = dict[str, float]  # the stems that may stand for one word of the query, with their weights

# `candidate` is the passages worth ranking. `hit` is each one's BM25 score for each term (k1 = 1.2, b = 0.75), taking
# the term's best stem; the ts_filter there cuts a passage's vector down to the wanted stems. `best` adds them up.
RANK = """
    WITH candidate AS (
        (SELECT id FROM knowledge_passage WHERE vector @@ %(every)s::tsquery LIMIT %(candidates)s)
        UNION (SELECT id FROM knowledge_passage WHERE vector @@ %(rare)s::tsquery LIMIT %(candidates)s)
    ), hit AS (
        SELECT passage.id, wanted.term, max(
            wanted.weight * cardinality(found.positions) * 2.2
            / (cardinality(found.positions) + 1.2 * (0.25 + 0.75 * passage.length / %(mean)s::float))
        ) AS score
        FROM knowledge_passage AS passage
        CROSS JOIN unnest(ts_filter(setweight(passage.vector, 'A', %(stems)s::text[]), '{a}')) AS found
        JOIN unnest(%(stems)s::text[], %(terms)s::int[], %(weights)s::float[]) AS wanted(stem, term, weight)
            ON wanted.stem = found.lexeme
        WHERE passage.id = ANY (ARRAY(SELECT id FROM candidate))
        GROUP BY passage.id, wanted.term
    ), best AS (
        SELECT id, sum(score) AS score, count(*) AS terms FROM hit GROUP BY id
        ORDER BY count(*) = %(wanted)s DESC, score DESC, id LIMIT %(limit)s
    )
    SELECT document.name, document.title, passage.heading, passage.text, passage.cut, best.score, best.terms
    FROM best JOIN knowledge_passage AS passage USING (id)
    JOIN knowledge_document AS document ON document.id = passage.document_id
    ORDER BY best.terms = %(wanted)s DESC, best.score DESC, best.id
"""


class ShownPassage(TypedDict):
    """A passage as the model reads it, and as a turn's record keeps it."""

    document: str
    title: str
    heading: str
    text: str
    all_terms: bool
    cut: bool


@dataclass(frozen=True)
class Hit:
    document: str
    title: str
    heading: str
    text: str
    cut: bool
    score: float
    coverage: float  # the share of the query's terms that it holds

    def as_json(self) -> ShownPassage:
        return {
            "document": self.document,
            "title": self.title,
            "heading": self.heading,
            "text": self.text,
            "all_terms": self.coverage == 1,
            "cut": self.cut,
        }


@dataclass(frozen=True)
class Found:
    hits: list[Hit] = field(default_factory=list)
    more: bool = False
    terms: int = 0

    @property
    def match(self) -> str:
        if not self.hits:
            return "none"
        return "all_terms" if self.hits[0].coverage == 1 else "any_term"

    @property
    def is_gap(self) -> bool:
        """Nothing, or only a passage that shares less than half of the question."""
        return self.terms > 0 and (not self.hits or self.hits[0].coverage < GAP_BELOW)

    @property
    def is_weak(self) -> bool:
        """Too doubtful to be given as an answer with no model to judge it."""
        return not self.hits or self.hits[0].coverage <= GAP_BELOW

    def best(self, *, characters: int = 2500, most: int = 3) -> list[Hit]:
        """Those worth putting in a prompt unasked."""
        chosen: list[Hit] = []
        for hit in self.hits[:most]:
            characters -= len(hit.text)
            if characters >= 0 and hit.score >= self.hits[0].score / 2:
                chosen.append(hit)
        return chosen

    def as_json(self) -> dict[str, Any]:
        return {"match": self.match, "results": [hit.as_json() for hit in self.hits], "more": self.more}


class _Wanted(NamedTuple):
    stem: str
    term: int  # the position of the term that it stands for
    weight: float


def search(query: str, *, limit: int = 5) -> Found:
    known = vocabulary.current()
    terms = _terms(query, known)
    wanted = [
        _Wanted(stem, position, weight * known.idf(stem))
        for position, term in enumerate(terms)
        for stem, weight in term.items()
        if stem in known.frequency
    ]
    if not wanted:
        return Found(terms=len(terms))
    stems = [one.stem for one in wanted]
    parameters: dict[str, Any] = {
        "every": _every_term(wanted),
        "rare": _any(_rarest(stems, known)),
        "candidates": CANDIDATES,
        "stems": stems,
        "terms": [one.term for one in wanted],
        "weights": [one.weight for one in wanted],
        "wanted": len(terms),
        "mean": known.mean_length,
        "limit": limit + 1,
    }
    with connection.cursor() as cursor:
        cursor.execute(RANK, parameters)
        hits = [
            Hit(document, title, heading, text, cut, score, coverage=terms_held / len(terms))
            for document, title, heading, text, cut, score, terms_held in cursor
        ]
    return Found(hits[:limit], more=len(hits) > limit, terms=len(terms))


def _terms(query: str, known: Vocabulary) -> list[Term]:
    """Each word's own stems, then corrections for a word that no document has, then synonyms."""
    languages = known.languages or list(language.STOP_WORDS)
    spellings = list(dict.fromkeys(language.content_words(query, language.detect(words(query), languages))))
    # In a long message the words that the documents know are the ones to keep.
    spellings = sorted(spellings, key=lambda word: word not in known.stems_of)[:MOST_TERMS]
    stems_of = _stems(spellings, languages, known)
    terms: list[Term] = []
    for word in spellings:
        term = dict.fromkeys(stems_of.get(word, ()), 1.0)
        if term and known.stems.isdisjoint(term):
            term |= dict.fromkeys(known.corrections(word), GUESS_WEIGHT)
        if term and term not in terms:
            terms.append(term)
    _add_synonyms(terms, known.synonyms)
    return terms


def _stems(spellings: list[str], languages: list[str], known: Vocabulary) -> dict[str, set[str]]:
    """From memory where it can be. With documents in two languages a word may have a stem that is not remembered."""
    remembered = {}
    if len(languages) == 1:
        remembered = {word: known.stems_of[word] for word in spellings if word in known.stems_of}
    return remembered | language.stems(set(spellings) - set(remembered), languages)


def _add_synonyms(terms: list[Term], groups: list[list[SynonymEntry]]) -> None:
    """When the query has every word of an entry, the rest of its group may stand for any of those words."""
    typed = [set(term) for term in terms]  # taken first, so that one synonym cannot bring in another group
    all_typed = set().union(*typed)
    for group in groups:
        for entry in group:
            if not all(stems & all_typed for stems in entry):
                continue
            entry_stems = set().union(*entry)
            others = {stem for other in group if other is not entry for stems in other for stem in stems}
            for term, own_stems in zip(terms, typed, strict=True):
                if own_stems & entry_stems:
                    term.update(dict.fromkeys(others - set(term), GUESS_WEIGHT))


def _every_term(wanted: list[_Wanted]) -> str:
    positions = sorted({one.term for one in wanted})
    alternatives = [_any([one.stem for one in wanted if one.term == position]) for position in positions]
    return " & ".join(f"({stems})" for stems in alternatives)


def _rarest(stems: list[str], known: Vocabulary) -> list[str]:
    """As many as keep the candidates within bounds. A passage with only commoner terms would rank low anyway."""
    all_fit = known.passages <= CANDIDATES
    chosen: list[str] = []
    total = 0
    for stem in sorted(set(stems), key=lambda stem: (known.frequency[stem], stem)):
        total += known.frequency[stem]
        if chosen and total > CANDIDATES and not all_fit:
            break
        chosen.append(stem)
    return chosen


def _any(stems: list[str]) -> str:
    return " | ".join(f"'{stem}'" for stem in stems)  # letters and digits only, by text.words
