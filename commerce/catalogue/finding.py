"""Finds products by name, code or brand, however they are typed."""

import bisect
import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Max
from rapidfuzz import process
from rapidfuzz.distance import OSA

from commerce.models import Product
from common.text import fold, sound
from knowledge.language import STOP_WORDS

MOST_TERMS = 12
IGNORED = (STOP_WORDS["spanish"] | {"the", "of", "and", "for", "with"}) - {"te", "sin"}


@dataclass(frozen=True)
class Found:
    match: str
    products: list[Product]
    total: int


class _Index:
    def __init__(self, version: object) -> None:
        self.version = version
        self.by_word: dict[str, list[int]] = defaultdict(list)
        self.by_sku: dict[str, list[int]] = defaultdict(list)
        self.order: dict[int, int] = {}
        keys: dict[str, str] = {}
        rows = Product.objects.filter(active=True).order_by("name", "sku").values_list("pk", "sku", "name", "brand")
        for position, (pk, sku, name, brand) in enumerate(rows):
            self.order[pk] = position
            self.by_sku["".join(_tokens(sku))].append(pk)
            for word in set(_tokens(f"{sku} {name} {brand}")):
                self.by_word[keys.get(word) or keys.setdefault(word, sound(word))].append(pk)
        self.words = sorted(word for word in self.by_word if word.isalpha())

    def holding(self, term: str) -> dict[int, float]:
        """How well each product matches one word: itself, else its beginning, else with a slip or two."""
        key = sound(term)
        near = {key: 1.0}
        if term.isalpha() and len(term) > 3:
            start = bisect.bisect_right(self.words, key)
            near |= {word: 0.6 for word in self.words[start : start + 50] if word.startswith(key)}
            if key not in self.by_word:
                slips = 2 if len(term) > 8 else 1
                found = process.extract(key, self.words, scorer=OSA.distance, score_cutoff=slips, limit=5)
                near |= {word: 0.7 for word, _, _ in found}
        return {
            pk: score for word, score in sorted(near.items(), key=lambda n: n[1]) for pk in self.by_word.get(word, ())
        }


_index: _Index | None = None
_loading = threading.Lock()


def search(query: str, *, limit: int) -> Found:
    """With no words in `query`, the start of the catalogue."""
    index = _current()
    terms = [term for term in dict.fromkeys(_tokens(query)) if term not in IGNORED][:MOST_TERMS]
    ids, match = index.by_sku.get("".join(_tokens(query))) or ([] if terms else list(index.order)), "all_terms"
    if terms and not ids:
        matches = [index.holding(term) for term in terms]
        counts = Counter(pk for scores in matches for pk in scores)
        # A bare number in common, as in "2 kg", makes no match.
        named = {
            pk for term, scores in zip(terms, matches, strict=True) if len(term) > 2 and term.isalpha() for pk in scores
        }
        ids = [pk for pk, count in counts.items() if count == len(terms)]
        if not ids:
            ids, match = list(named), "any_term"
        ids.sort(key=lambda pk: (-sum(scores.get(pk, 0) for scores in matches), index.order[pk]))
    products = Product.objects.prefetch_related("prices").in_bulk(ids[:limit])
    return Found(match if ids else "none", [products[pk] for pk in ids[:limit] if pk in products], len(ids))


def _current() -> _Index:
    global _index
    version = Product.objects.aggregate(Count("pk"), Max("updated_at"))
    with _loading:
        if _index is None or _index.version != version:
            _index = _Index(version)
        return _index


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", fold(text))
