"""The words of the index that each word of a query may stand for."""

import bisect
import functools
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

import yaml
from rapidfuzz import process
from rapidfuzz.distance import OSA

from commerce.catalogue import wording
from commerce.catalogue.index import WORD_PARTS, Index, Part
from knowledge import vocabulary
from knowledge.models import SynonymGroup

SHORTEST_PIECE = 3  # of a word that is two run together
SHORTEST_COMPLETED = 4
DROPPED_LETTER_FROM = 4  # in so short a word, any other slip makes another word: "pera" and "cera"
ONE_SLIP_FROM = 5
TWO_SLIPS_FROM = 8
MOST_COMPLETIONS = 30
MOST_CORRECTIONS = 5
Phrase = tuple[str, ...]  # words that a product must all have
Synonyms = dict[Phrase, list[Phrase]]  # what else each phrase may stand for


@dataclass(frozen=True)
class Term:
    same: tuple[Phrase, ...]  # what was typed, and its synonyms
    alike: tuple[Phrase, ...] = ()  # completions, corrections and diminutives

    def ids(self, index: Index, *parts: Part, exactly: bool = False) -> set[int]:
        found: set[int] = set()
        for phrase in self.same if exactly else self.same + self.alike:
            found |= set.intersection(*(set().union(*(index.having(part, word) for part in parts)) for word in phrase))
        return found

    def kinds(self, index: Index) -> set[int]:
        """The products that are such a thing, and do not merely have the word."""
        return set().union(*(index.having(Part.KIND, phrase[0]) for phrase in self.same + self.alike))

    @property
    def absent(self) -> str:
        """For "sin gas", "gas". Empty for any other term."""
        word = self.same[0][0]
        return word.removeprefix(wording.ABSENT) if word.startswith(wording.ABSENT) else ""


def synonyms() -> Synonyms:
    """The everyday ones, and those that staff added."""
    return _synonyms(vocabulary.current().version)


def of(words: list[str], index: Index, synonyms: Synonyms, *, most_slips: int = 2) -> list[Term]:
    terms = []
    while words:
        phrase, others = _synonyms_at_start(words, index, synonyms)
        if len(phrase) > 1:
            terms.append(Term((phrase, *others)))
        elif not others and _begins_with_a_split_word(words, index):
            phrase = (words[0], words[1])
            terms.append(Term(((words[0] + words[1],),)))
        else:
            # A word that has synonyms is no typo, even if no product has it.
            term = _term(words[0], index, most_slips=0 if others else most_slips)
            terms.append(Term((*term.same, *others), term.alike))
        words = words[len(phrase) :]
    return terms


def _begins_with_a_split_word(words: list[str], index: Index) -> bool:
    """As "presto pronta" does, where the catalogue has "Prestopronta"."""
    return len(words) > 1 and index.knows(words[0] + words[1]) and not all(map(index.knows, words[:2]))


def _synonyms_at_start(words: list[str], index: Index, synonyms: Synonyms) -> tuple[Phrase, list[Phrase]]:
    """The longest phrase that they begin with and that has synonyms in this catalogue, or else their first word."""
    for length in range(len(words), 0, -1):
        phrase = tuple(words[:length])
        if others := [other for other in synonyms.get(phrase, []) if Term((other,)).ids(index, *WORD_PARTS)]:
            return phrase, others
    return (words[0],), []


def _term(word: str, index: Index, *, most_slips: int) -> Term:
    if not word.isalpha():
        return Term(((word,),))
    alike = [other for other in _other_forms(word) if index.knows(other)]
    if len(word) >= SHORTEST_COMPLETED:
        after = bisect.bisect_right(index.words, word)
        alike += [other for other in index.words[after : after + MOST_COMPLETIONS] if other.startswith(word)]
    if not index.knows(word):
        if pieces := _run_together(word, index):
            return Term(((word,), pieces))
        if abbreviated := index.abbreviated_as(word):
            return Term(((word,), *abbreviated))
        alike += _corrections(word, index, most_slips)
        alike.append(wording.ABSENT + word)  # "tacc" is only ever written "sin TACC"
    return Term(((word,),), tuple((other,) for other in alike))


def _other_forms(word: str) -> list[str]:
    """The other gender, and with or without a diminutive: "galleta" and "galletita"."""
    form = re.fullmatch(r"(?P<stem>.{4,}?)(?:s?it)?[oa]", word)
    endings = ("o", "a", "ito", "ita")
    return [form["stem"] + ending for ending in endings if form["stem"] + ending != word] if form else []


def _run_together(word: str, index: Index) -> Phrase:
    """ "Cocacola" is "coca cola", and "dulcedeleche" "dulce leche"."""
    for cut in range(SHORTEST_PIECE, len(word) - SHORTEST_PIECE + 1):
        for rest in (word[cut:], word[cut:].removeprefix("de")):
            pieces = (word[:cut] if index.knows(word[:cut]) else re.sub("e?s?$", "", word[:cut], count=1), rest)
            if not index.having(Part.NAME, pieces[0]).isdisjoint(index.having(Part.NAME, rest)):
                return pieces
    return ()


def _corrections(word: str, index: Index, most_slips: int) -> list[str]:
    if len(word) < DROPPED_LETTER_FROM:
        return []
    slips = min(most_slips, 2 if len(word) >= TWO_SLIPS_FROM else 1)
    near = process.extract(word, index.words, scorer=OSA.distance, score_cutoff=slips, limit=MOST_CORRECTIONS)
    found = [other for other, distance, _position in near if distance == near[0][1]]
    if len(word) < ONE_SLIP_FROM:
        found = [other for other in found if len(other) > len(word)]
    # An English "h" is heard as a "j", and `sound` drops it.
    return found + _corrections(word[1:], index, most_slips) if word.startswith("j") and not found else found


@functools.lru_cache(maxsize=1)
def _synonyms(_version: UUID | None) -> Synonyms:
    everyday = yaml.safe_load(Path(__file__).with_name("everyday_words.yaml").read_bytes())
    found: Synonyms = defaultdict(list)
    for group in map(_phrases, [*everyday["same"], *SynonymGroup.objects.values_list("words", flat=True)]):
        for phrase in group:
            found[phrase] += [other for other in group if other != phrase]
    for general, kinds in everyday["kinds"].items():
        found[_phrases(general)[0]] += _phrases(kinds)
    return dict(found)


def _phrases(written: str) -> list[Phrase]:
    phrases = [tuple(wording.of_product(entry).words) for entry in re.split("[,;]", written)]
    return [phrase for phrase in phrases if phrase]
