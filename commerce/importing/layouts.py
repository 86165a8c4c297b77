"""Which field each column of a file stands for: by layouts.yaml, unless the owner has said otherwise."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from django.utils.translation import gettext as _

from commerce.models import ColumnChoices
from common.reading.files import UnreadableFile
from common.reading.tables import Row, header_key
from common.text import plain

_DATA = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
WORDS: dict[str, list[str]] = _DATA["words"]
IGNORE = "ignore"
Fields = list[str | None]  # for each header; None for one that is not read


@dataclass(frozen=True)
class Platform:
    name: str
    has: list[list[str]]
    columns: dict[str, list[str]]
    photos_at: str = ""  # the address that its bare image names are under

    def fields_of(self, headers: list[str]) -> Fields:
        keys = [header_key(header) for header in headers]
        fields: Fields = [None] * len(headers)
        for name, aliases in self.columns.items():
            places = [place for alias in aliases for place, key in enumerate(keys) if _is(alias, key)]
            if places:
                fields[places[0]] = name
        return fields


@dataclass
class FileLayout:
    """Reads the header of one file, and keeps what it found for the preview."""

    kind: str  # a key of running.IMPORTERS
    chosen: dict[str, str]  # the owner's meanings, by header
    is_header: Callable[[set[str]], bool]
    complete: Callable[[list[str], Fields], Fields] = lambda headers, fields: fields  # for what no list can name
    platform: Platform | None = None
    headers: list[list[str]] = field(default_factory=list)  # the line of each sheet that has one
    meanings: dict[str, str] = field(default_factory=dict)  # by header; if none was found, those of the likeliest line
    by_the_owner: set[str] = field(default_factory=set)  # the fields that they chose, now or before

    def __post_init__(self) -> None:
        self._remembered = dict(ColumnChoices.objects.filter(kind=self.kind).values_list("headers", "meanings"))
        self._platforms = [Platform(name, **data) for name, data in _DATA[self.kind]["platforms"].items()]
        self._aliases = {alias: name for name, aliases in _DATA[self.kind]["columns"].items() for alias in aliases}

    def fields_of(self, headers: list[str]) -> Fields:
        """For a line that may be the header."""
        keys = {header_key(header) for header in headers}
        platform = next((one for one in self._platforms if all(keys.intersection(any_of) for any_of in one.has)), None)
        if platform:
            fields = platform.fields_of(headers)
        else:
            fields = self.complete(headers, [self._aliases.get(header_key(header)) for header in headers])
        owners = self._owners_meanings(headers)
        fields = [
            owners.get(header, None if name in owners.values() else name)
            for header, name in zip(headers, fields, strict=True)
        ]
        meanings = {header: name or IGNORE for header, name in zip(headers, fields, strict=True) if header}
        if self.is_header({name for name in fields if name}):
            self.meanings = self.meanings | meanings if self.headers else meanings
            self.headers.append(headers)
            self.platform = platform
            self.by_the_owner |= {name for name in owners.values() if name}
        elif not self.headers and _count_of_words(meanings) > _count_of_words(self.meanings):
            self.meanings = meanings
        return fields

    def check_chosen(self) -> None:
        """Call it once the header is found."""
        if missing := [one for one in self.chosen if plain(one) not in map(plain, self.meanings)]:
            raise UnreadableFile(_("It has no column called “%(column)s”.") % {"column": missing[0]})

    def remember(self) -> None:
        for headers in self.headers if self.chosen else []:
            meanings = {header: name or IGNORE for header, name in self._owners_meanings(headers).items()}
            ColumnChoices.objects.update_or_create(
                kind=self.kind, headers=_fingerprint(headers), defaults={"meanings": meanings}
            )

    def _owners_meanings(self, headers: list[str]) -> dict[str, str | None]:
        said = [*self._remembered.get(_fingerprint(headers), {}).items(), *self.chosen.items()]
        by_key = {plain(header) or header: name for header, name in said}
        found = {header: by_key.get(plain(header) or header) for header in headers}
        return {header: None if name == IGNORE else name for header, name in found.items() if name}


def is_a_total(row: Row, *, of: Collection[str]) -> bool:
    """A list of amounts often ends with their sum. `of` names the columns that have them."""
    labels = [row.text(column) for column in row.cells if column not in of and row.text(column)]
    return len(labels) == 1 and plain(labels[0]) in WORDS["totals"]


def _is(alias: str, key: str) -> bool:
    return key.startswith(alias[:-1]) if alias.endswith("*") else key == alias


def _fingerprint(headers: list[str]) -> str:
    return hashlib.sha256("|".join(sorted(filter(None, map(plain, headers)))).encode()).hexdigest()


def _count_of_words(meanings: dict[str, str]) -> int:
    return sum(any(character.isalpha() for character in header) for header in meanings)
