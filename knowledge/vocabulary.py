"""What each process remembers of the index: frequencies, spellings and synonyms."""

import math
import re
import string
import threading
from collections import defaultdict
from uuid import UUID

from django.db.models import Count, Sum
from rapidfuzz import process
from rapidfuzz.distance import OSA

from common.text import sound
from knowledge import language
from knowledge.models import IndexState, Passage, Stem, SynonymGroup, Word
from skills_app.shared_reads import shared

SHORTEST_CORRECTED = 5
TWO_SLIPS_FROM = 9
MOST_CORRECTIONS = 3
SynonymEntry = list[set[str]]  # the stems of each of its words


class Vocabulary:
    def __init__(self, version: UUID | None) -> None:
        self.version = version
        by_language = Passage.objects.values("language").annotate(passages=Count("id"), words=Sum("length"))
        totals = list(by_language.order_by("-passages"))
        self.languages = [row["language"] for row in totals]  # commonest first
        self.passages = sum(row["passages"] for row in totals)
        self.mean_length = max(1.0, sum(row["words"] for row in totals) / max(1, self.passages))

        # How many passages hold each stem, and the stems of each spelling in the documents and the synonyms.
        self.frequency = dict(Stem.objects.filter(passages__gt=0).values_list("stem", "passages"))
        self.stems_of: dict[str, set[str]] = defaultdict(set)
        for word, stem in Word.objects.values_list("word", "stem"):
            if stem in self.frequency:
                self.stems_of[word].add(stem)
        self.synonyms = [self._entries(text) for text in SynonymGroup.objects.values_list("words", flat=True)]
        self.stems = set(self.frequency).union(*self.stems_of.values())

        # For correcting a misspelt word.
        self.by_initial: dict[str, list[str]] = defaultdict(list)
        self.by_sound: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self.stems_of):
            self.by_initial[word[0]].append(word)
            self.by_sound[sound(word)] += self.stems_of[word]

    def idf(self, stem: str) -> float:
        held_by = self.frequency[stem]
        return math.log(1 + (self.passages - held_by + 0.5) / (held_by + 0.5))

    def corrections(self, word: str) -> set[str]:
        """The stems of the known words that sound like `word`, or else are nearest to it."""
        if len(word) < SHORTEST_CORRECTED or not word.isalpha():
            return set()
        if alike := self.by_sound.get(sound(word)):
            return set(alike)
        near = _one_slip_from(word) & self.stems_of.keys()
        if not near and len(word) >= TWO_SLIPS_FROM:
            same_initial = self.by_initial.get(word[0], [])
            found = process.extract(word, same_initial, scorer=OSA.distance, score_cutoff=2, limit=MOST_CORRECTIONS)
            near = {spelling for spelling, _distance, _position in found}
        return {stem for spelling in near for stem in self.stems_of[spelling]}

    def _entries(self, group: str) -> list[SynonymEntry]:
        """Of a group such as "envío, flete, entrega a domicilio". Their words become known spellings too."""
        if not self.languages:
            return []
        entries = [language.content_words(entry, self.languages[0]) for entry in re.split(r"[,;]", group)]
        stemmed = language.stems({word for entry in entries for word in entry}, self.languages)
        for word, stems in stemmed.items():
            self.stems_of[word] |= stems
        stemmed_entries = [[stemmed[word] for word in entry if word in stemmed] for entry in entries]
        return [entry for entry in stemmed_entries if entry]


def _one_slip_from(word: str) -> set[str]:
    slips = set()
    for cut in range(len(word) + 1):
        start, letter, rest = word[:cut], word[cut : cut + 1], word[cut + 1 :]
        slips.add(start + rest)  # dropped
        slips.add(start + rest[:1] + letter + rest[1:])  # swapped with the next
        for other in string.ascii_lowercase:
            slips.add(start + other + rest)  # changed
            slips.add(start + other + letter + rest)  # added
    return slips


_loaded: Vocabulary | None = None
_loading = threading.Lock()


@shared
def current() -> Vocabulary:
    global _loaded
    version = IndexState.objects.values_list("version", flat=True).first()
    with _loading:
        if _loaded is None or _loaded.version != version:
            _loaded = Vocabulary(version)
        return _loaded
