"""The products on sale, in this process's memory. After an edit, only the products that changed are read again."""

import bisect
import functools
import re
import threading
import time
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal
from enum import IntEnum, auto
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Left
from django.utils import timezone

from commerce import quantities
from commerce.catalogue import wording
from commerce.models import Product, ProductChange
from commerce.models.catalogue import Family, family_of, with_variant
from common.text import plain
from conversations.workers.chores import chore
from skills_app.shared_reads import shared

DESCRIPTION_READ = 300  # characters
MOST_UPDATED = 20_000  # past this, reading everything is no slower
CHANGES_KEPT = timedelta(days=1)
# A transaction takes its change's id long before it commits, so an id that was skipped may still turn up.
SKIPPED_IDS_AWAITED = 1000
SECONDS_AWAITED = 3600
TEXTS_REMEMBERED = 5000
END_OF_SKU_PREFIX = re.compile(r"[\W\d_]")  # "YER-01" mentions "yer"
NOTHING: frozenset[int] = frozenset()


class Part(IntEnum):  # which is quicker to hash than an Enum
    """What a key of the index is, for a product."""

    KIND = auto()  # the word that says what it is: the first of its name, or of another name
    NAME = auto()  # any word of its names, brand or unit
    BRAND = auto()
    SECTION = auto()  # a word of its section or subsection
    MENTION = auto()  # a word of its description or SKU
    SECTION_NAME = auto()
    WHOLE_BRAND = auto()  # all of its words
    WHOLE_SECTION = auto()  # all the words of its subsection, or else its section, but for any after "sin"
    INITIALS = auto()  # "ddl", for a name that begins "dulce de leche"
    SIZE = auto()
    NUMBER = auto()
    CODE = auto()  # its SKU or its barcode
    TRAIT = auto()


WORD_PARTS = (Part.NAME, Part.SECTION, Part.MENTION)
IN_STOCK = "in stock"
BY_MEASURE = "sold by weight, volume or length"
Key = str | Decimal
Entry = tuple[Part, Key]


class _Row(NamedTuple):
    pk: int
    sku: str
    barcode: str
    name: str
    variant_of: str
    variant: str
    other_names: str
    brand: str
    unit: str
    section: str
    subsection: str
    summary: str
    stock: Decimal | None


class Index:
    """Hold `lock` while reading it, because another thread may be bringing it up to date."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._clear()
        self._last_change: int | None = None  # None until it is first read
        self._skipped: dict[int, float] = {}  # ids below that one, each with when it was first missed

    def having(self, part: Part, key: Key) -> set[int] | frozenset[int]:
        return self._ids[part].get(key, NOTHING)

    def knows(self, word: str) -> bool:
        return any(self.having(part, word) for part in WORD_PARTS)

    def abbreviated_as(self, initials: str) -> list[tuple[str, ...]]:
        """The pairs of words, at the start of some name, that these initials may stand for."""
        names = {self._rows[pk].name for pk in self.having(Part.INITIALS, initials)}
        return sorted({tuple(wording.of_product(name).words[:2]) for name in names})

    def catch_up(self) -> None:
        if self._is_up_to_date():
            return
        with self.lock:
            changes = self._changes()
            # The last change that it saw is gone after a restore, or after a long time with no search.
            can_follow = self._last_change == 0 or self._last_change in changes
            changed = {pk for change, ids in changes.items() if change != self._last_change for pk in ids}
            if can_follow and len(changed) <= MOST_UPDATED:
                self._update(changed)
                self._note(list(changes))
            else:
                self._read_everything()

    def _is_up_to_date(self) -> bool:
        """The last change that it saw must still be there, and be the only one. It is 0 if there had been none."""
        if self._last_change is None:
            return False
        return list(self._changes()) == ([self._last_change] if self._last_change else [])

    def _changes(self) -> dict[int, list[int]]:
        """The last that it saw and those since, each with its products' ids."""
        if self._last_change is None:
            return {}
        unseen = ProductChange.objects.filter(Q(pk__gt=self._last_change) | Q(pk__in=list(self._skipped)))
        ids = ProductChange.objects.ids_since(self._last_change, also=list(self._skipped))
        changes: dict[int, list[int]] = {pk: [] for pk in ids}
        if changes.keys() - {self._last_change}:
            changes |= dict(unseen.values_list("pk", "product_ids"))
        return changes

    def _note(self, seen: list[int]) -> None:
        now = time.monotonic()
        last = max([self._last_change or 0, *seen])
        passed = range(max((self._last_change or 0) + 1, last - SKIPPED_IDS_AWAITED), last)
        skipped = dict.fromkeys(passed, now) | self._skipped
        self._skipped = {pk: at for pk, at in skipped.items() if pk not in seen and now - at < SECONDS_AWAITED}
        self._last_change = last

    def _read_everything(self) -> None:
        seen = list(ProductChange.objects.order_by("-pk").values_list("pk", flat=True)[: SKIPPED_IDS_AWAITED + 1])
        self._last_change = None  # so that a failure below leaves it to be read again
        self._skipped = {}
        self._clear()
        for row in _rows(Q()):
            self._add(row)
        self._note(seen)

    def _update(self, ids: set[int]) -> None:
        rows = _rows(Q(pk__in=ids)) if ids else []
        for pk in ids & self._rows.keys():
            for part, key in _keys(self._rows.pop(pk)):
                self._ids[part][key].discard(pk)
            del self.order[pk]
            self.families.pop(pk, None)
        for row in rows:
            self._add(row)

    def _clear(self) -> None:
        self._ids: dict[Part, dict[Key, set[int]]] = {part: defaultdict(set) for part in Part}
        self._rows: dict[int, _Row] = {}
        self.order: dict[int, tuple[int, str, int]] = {}  # by id, for ties: the plainest name first
        self.families: dict[int, Family] = {}  # by id, of the products that are variants
        self.words: list[str] = []  # sorted. One that no product has any longer may remain.
        self._listed: set[str] = set()

    def _add(self, row: _Row) -> None:
        self._rows[row.pk] = row
        self.order[row.pk] = (row.name.count(" "), row.name, row.pk)
        if family := family_of(row.variant_of, row.brand, row.section):
            self.families[row.pk] = family
        for part, key in _keys(row):
            self._ids[part][key].add(row.pk)
            if part in WORD_PARTS and key not in self._listed and isinstance(key, str) and key.isalpha():
                self._listed.add(key)
                bisect.insort(self.words, key)


_index = Index()


@shared
def current() -> Index:
    _index.catch_up()
    return _index


@chore("forget_product_changes", every=timedelta(hours=6))
def forget_old_changes() -> None:
    """The newest stays, so that an index which is up to date can tell."""
    newest = ProductChange.objects.order_by("-pk").values("pk")[:1]
    ProductChange.objects.filter(created_at__lt=timezone.now() - CHANGES_KEPT).exclude(pk__in=newest).delete()


def _rows(which: Q) -> list[_Row]:
    products = Product.objects.filter(which, active=True).annotate(summary=Left("description", DESCRIPTION_READ))
    return [_Row(*values) for values in products.values_list(*_Row._fields)]


def _keys(row: _Row) -> list[Entry]:
    brand = _brand_keys(row.brand)
    keys = [*brand, *_unit_keys(row.unit), *_section_keys(row.section), *_section_keys(row.subsection)]
    for name in [with_variant(row.name, row.variant), row.variant_of, *row.other_names.split(",")]:
        if name.strip():
            named = wording.of_product(name)
            # Some lists put the brand first: "Natura aceite de girasol".
            kinds = named.words[:1] + [word for word in named.words if (Part.BRAND, word) not in brand][:1]
            keys += [(Part.KIND, word) for word in kinds] + _name_keys(named)
    if row.subsection or row.section:
        keys.append(_whole_section_key(row.subsection or row.section))
    if initials := wording.initials(row.name):
        keys.append((Part.INITIALS, initials))
    keys += _mention_keys(END_OF_SKU_PREFIX.split(row.sku, maxsplit=1)[0]) + _mention_keys(row.summary)
    keys += [(Part.CODE, wording.code(code)) for code in (row.sku, row.barcode) if code]
    if row.stock != 0:
        keys.append((Part.TRAIT, IN_STOCK))
    return keys


def _name_keys(named: wording.Wording) -> list[Entry]:
    return [
        *((Part.NAME, word) for word in named.words),
        *((Part.SIZE, size) for size in named.sizes),
        *((Part.NUMBER, number) for number in named.numbers),
    ]


# Many products share each of these texts, and reading them again would double the time that the index takes.


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _brand_keys(brand: str) -> list[Entry]:
    words = wording.of_product(brand).words
    return [(Part.WHOLE_BRAND, " ".join(words)), *((part, word) for word in words for part in (Part.NAME, Part.BRAND))]


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _unit_keys(unit: str) -> list[Entry]:
    keys = _name_keys(wording.of_product(unit))
    return [*keys, (Part.TRAIT, BY_MEASURE)] if quantities.measure_of(unit) else keys


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _section_keys(section: str) -> list[Entry]:
    words: list[Entry] = [(Part.SECTION, word) for word in wording.of_product(section).words]
    return [(Part.SECTION_NAME, plain(section)), *words] if section else []


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _whole_section_key(section: str) -> Entry:
    words = wording.of_product(section).words
    return Part.WHOLE_SECTION, " ".join(word for word in words if not word.startswith(wording.ABSENT))


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _mention_keys(text: str) -> list[Entry]:
    return [(Part.MENTION, word) for word in wording.of_product(text).words]
