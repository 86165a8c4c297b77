"""Finds products by name, code or brand, however they are typed."""

import bisect
import functools
import itertools
import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Max
from rapidfuzz import process
from rapidfuzz.distance import OSA

from commerce.models import Product
from common.text import fold, sound
from knowledge.language import STOP_WORDS
from skills_app.shared_reads import shared

MOST_TERMS = 12
# "té" and "sin azúcar" name products, although they are stop words in a sentence.
IGNORED = (STOP_WORDS["spanish"] | {"the", "of", "and", "for", "with"}) - {"te", "sin"}
# How well a product's word matches a typed one.
SAME = 1.0
WITH_SLIPS = 0.7
BEGINS_WITH_IT = 0.6
SHORTEST_NAMING_WORD = 3
SHORTEST_GUESSED = 4
TWO_SLIPS_FROM = 9
MOST_COMPLETIONS = 50
MOST_CORRECTIONS = 5
MOST_NAMED_BY_A_CLAUSE = 20
MOST_NAMED = 300


@dataclass(frozen=True)
class Found:
    match: str  # all_terms, any_term or none
    products: list[Product]
    total: int


class Ranking(NamedTuple):
    match: str
    ids: list[int]  # the best first


class _Index:
    """The products on sale, in this process's memory. Its words are kept as they sound."""

    def __init__(self, version: object) -> None:
        self.version = version
        self.by_word: dict[str, list[int]] = defaultdict(list)
        self.by_sku: dict[str, list[int]] = defaultdict(list)
        self.position: dict[int, int] = {}  # of each id, in alphabetical order
        self.main_words: dict[int, tuple[str, ...]] = {}  # of each id, its name's first word and a one-word brand
        sound_of = functools.cache(sound)  # a catalogue repeats its words
        rows = Product.objects.filter(active=True).order_by("name", "sku").values_list("pk", "sku", "name", "brand")
        for position, (pk, sku, name, brand) in enumerate(rows):
            self.position[pk] = position
            self.main_words[pk] = (sound_of("".join(_tokens(name)[:1])), sound_of("".join(_tokens(brand))))
            self.by_sku[_sku_key(sku)].append(pk)
            for word in set(_tokens(f"{sku} {name} {brand}")):
                self.by_word[sound_of(word)].append(pk)
        self.words = sorted(word for word in self.by_word if word.isalpha())

    def scores_for(self, term: str) -> dict[int, float]:
        """By id, how well each product's best word matches this one."""
        scores: dict[int, float] = {}
        for word, score in self._words_like(term).items():
            for pk in self.by_word.get(word, ()):
                scores[pk] = max(score, scores.get(pk, 0))
        return scores

    def _words_like(self, term: str) -> dict[str, float]:
        heard = sound(term)
        alike = {heard: SAME}
        if not term.isalpha() or len(term) < SHORTEST_GUESSED:
            return alike
        after = bisect.bisect_right(self.words, heard)
        for word in self.words[after : after + MOST_COMPLETIONS]:
            if word.startswith(heard):
                alike[word] = BEGINS_WITH_IT
        if heard not in self.by_word:
            slips = 2 if len(term) >= TWO_SLIPS_FROM else 1
            nearest = process.extract(
                heard, self.words, scorer=OSA.distance, score_cutoff=slips, limit=MOST_CORRECTIONS
            )
            for word, _distance, _position in nearest:
                alike[word] = WITH_SLIPS
        return alike


_index: _Index | None = None
_loading = threading.Lock()


def search(query: str, *, limit: int) -> Found:
    """With no words in `query`, the start of the catalogue."""
    match, ids = rank(query)
    return Found(match, load(ids[:limit]), len(ids))


def rank(query: str) -> Ranking:
    match, ids = _ranked(query, _current())
    return Ranking(match if ids else "none", ids)


def load(ids: list[int]) -> list[Product]:
    """Those that are on sale, each once and in this order, with their prices."""
    products = Product.objects.filter(active=True).prefetch_related("prices").in_bulk(ids)
    return [products[pk] for pk in dict.fromkeys(ids) if pk in products]


def with_sku(sku: str) -> list[int]:
    return _current().by_sku.get(_sku_key(sku), [])


def names_something(query: str) -> bool:
    return any(_is_naming(term) for term in _tokens(query))


def named_in(text: str) -> list[int]:
    """The products that some clause of a text names: by what it is, by its brand, or by two of its words.

    One other word is too little, because in a large catalogue nearly any word is part of some product's name.
    """
    index = _current()
    found: list[int] = []
    for clause in dict.fromkeys(re.split(r"[\n;$]|[.,](?!\d)| y | and ", text)):
        said = {sound(term) for term in _tokens(clause) if _is_naming(term)}
        words_said = Counter(pk for word in said for pk in index.by_word.get(word, ()))
        named = (pk for pk, count in words_said.most_common() if count > 1 or said.intersection(index.main_words[pk]))
        found += itertools.islice(named, MOST_NAMED_BY_A_CLAUSE)
    return list(dict.fromkeys(found))[:MOST_NAMED]


def _is_naming(term: str) -> bool:
    """A bare number or unit, as in "2 kg", names no product."""
    return term.isalpha() and len(term) >= SHORTEST_NAMING_WORD and term not in IGNORED


def _ranked(query: str, index: _Index) -> tuple[str, list[int]]:
    """A SKU wins outright. Then come the products with every term, or failing that those with any."""
    if with_that_sku := index.by_sku.get(_sku_key(query)):
        return "all_terms", with_that_sku
    terms = [term for term in dict.fromkeys(_tokens(query)) if term not in IGNORED][:MOST_TERMS]
    if not terms:
        return "all_terms", list(index.position)

    scores = {term: index.scores_for(term) for term in terms}
    match = "all_terms"
    ids = set.intersection(*(set(by_id) for by_id in scores.values()))
    if not ids:
        match = "any_term"
        ids = {pk for term in terms if _is_naming(term) for pk in scores[term]}

    def best_first(pk: int) -> tuple[float, int]:
        return -sum(by_id.get(pk, 0) for by_id in scores.values()), index.position[pk]

    return match, sorted(ids, key=best_first)


@shared
def _current() -> _Index:
    """Built again whenever a product was added, changed or deleted, in any process."""
    global _index
    version = Product.objects.aggregate(Count("pk"), Max("pk"), Max("updated_at"))
    with _loading:
        if _index is None or _index.version != version:
            _index = _Index(version)
        return _index


def _sku_key(text: str) -> str:
    """The same for "YER-01", "yer 01" and "yer01"."""
    return "".join(_tokens(text))


def _tokens(text: str) -> list[str]:
    """Runs of letters and runs of digits, so that "500g" and "500 g" are alike."""
    return re.findall(r"[^\W\d_]+|\d+", fold(text))
