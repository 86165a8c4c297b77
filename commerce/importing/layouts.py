"""Which field each column of a file stands for: by layouts.yaml, unless the owner has said otherwise."""

import functools
import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from django.utils.translation import gettext as _

from commerce.models import ColumnChoices
from common.reading.files import UnreadableFile
from common.reading.tables import Cell, Fields, Row, header_key
from common.text import plain

_DATA = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
WORDS: dict[str, list[str]] = _DATA["words"]
IGNORE = "ignore"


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
class Column:
    header: str
    field: str | None  # None while it is not read
    cells: list[Cell]  # under the header
    is_settled: bool  # by the owner or by the file's platform, so its field stays as it is

    @functools.cached_property
    def values(self) -> set[Cell]:
        """Its different cells, without the empty one."""
        return set(self.cells) - {""}


@dataclass
class FileLayout:
    """Reads the header of one file, and keeps what it found for the preview. It is a `tables.Layout`."""

    kind: str  # a key of running.IMPORTERS
    chosen: dict[str, str]  # the owner's meanings, by header
    has_enough: Callable[[set[str]], bool]  # whether a line that names these fields is the header
    platform: Platform | None = None
    headers: list[list[str]] = field(default_factory=list)  # the line of each sheet that has one
    meanings: dict[str, str] = field(default_factory=dict)  # by header; if none was found, those of the likeliest line

    def __post_init__(self) -> None:
        self._remembered = dict(ColumnChoices.objects.filter(kind=self.kind).values_list("headers", "meanings"))
        self._platforms = [Platform(name, **data) for name, data in _DATA[self.kind]["platforms"].items()]
        self.aliases = {alias: name for name, aliases in _DATA[self.kind]["columns"].items() for alias in aliases}

    def is_header(self, line: list[str]) -> bool:
        columns = self._by_name(line, [[] for _name in line])
        meanings = _meanings_of(columns)
        if not self.headers and _count_of_words(meanings) > _count_of_words(self.meanings):
            self.meanings = meanings
        return self.has_enough(self.fields_promised(columns))

    def fields_of(self, header: list[str], columns: list[list[Cell]]) -> Fields:
        found = self._by_name(header, columns)
        self.complete(found)
        self.meanings = self.meanings | _meanings_of(found) if self.headers else _meanings_of(found)
        self.headers.append(header)
        self.platform = self._platform_of(header)
        return [column.field for column in found]

    def fields_promised(self, columns: list[Column]) -> set[str]:
        """What a line seems to name, before any row under it is read."""
        return {column.field for column in columns if column.field}

    def complete(self, columns: list[Column]) -> None:
        """A kind of file may settle here what no list of names can."""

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

    def _platform_of(self, headers: list[str]) -> Platform | None:
        keys = {header_key(header) for header in headers}
        return next((one for one in self._platforms if all(keys.intersection(any_of) for any_of in one.has)), None)

    def _by_name(self, headers: list[str], cells: list[list[Cell]]) -> list[Column]:
        platform = self._platform_of(headers)
        fields = platform.fields_of(headers) if platform else [self.aliases.get(header_key(one)) for one in headers]
        owners = self._owners_meanings(headers)
        return [
            Column(
                header,
                owners.get(header, None if name in owners.values() else name),
                under_it,
                is_settled=header in owners or platform is not None,
            )
            for header, name, under_it in zip(headers, fields, cells, strict=True)
        ]

    def _owners_meanings(self, headers: list[str]) -> dict[str, str | None]:
        said = [*self._remembered.get(_fingerprint(headers), {}).items(), *self.chosen.items()]
        by_key = {plain(header) or header: name for header, name in said}
        found = {header: by_key.get(plain(header) or header) for header in headers}
        return {header: None if name == IGNORE else name for header, name in found.items() if name}


def is_a_total(row: Row, *, of: Collection[str]) -> bool:
    """A list of amounts often ends with their sum. `of` names the columns that have them."""
    labels = [row.text(column) for column in row.cells if column not in of and row.text(column)]
    return len(labels) == 1 and plain(labels[0]) in WORDS["totals"]


def _meanings_of(columns: list[Column]) -> dict[str, str]:
    return {column.header: column.field or IGNORE for column in columns if column.header}


def _is(alias: str, key: str) -> bool:
    return key.startswith(alias[:-1]) if alias.endswith("*") else key == alias


def _fingerprint(headers: list[str]) -> str:
    return hashlib.sha256("|".join(sorted(filter(None, map(plain, headers)))).encode()).hexdigest()


def _count_of_words(meanings: dict[str, str]) -> int:
    return sum(any(character.isalpha() for character in header) for header in meanings)
