"""The client categories that a file names."""

from collections.abc import Set as AbstractSet

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from rapidfuzz import process
from rapidfuzz.distance import OSA

from common.text import plain
from conversations.models import ClientCategory

MOST_SLIPS = 2


def existing() -> dict[str, int]:
    """Each category's id, by its name without case or accents."""
    return {plain(name): pk for pk, name in ClientCategory.objects.values_list("pk", "name")}


def ids_of(names: set[str], *, if_they_exist: AbstractSet[str] = frozenset()) -> dict[str, int]:
    """Matches ignoring case and accents, and makes those of `names` that do not exist."""
    known = existing()
    for name in _new(names):
        known[plain(name)] = ClientCategory.objects.create(name=name).pk
    return {name: known[plain(name)] for name in names | if_they_exist if name and plain(name) in known}


def warnings(names: set[str]) -> list[str]:
    """A misspelt category has no prices, so its clients would pay the base price."""
    new = _new(names)
    found = [_("New client categories: %(names)s.") % {"names": ", ".join(new)}] if new else []
    others = list(ClientCategory.objects.values_list("name", flat=True))
    for name in new:
        if near := process.extractOne(name, others, scorer=OSA.distance, processor=plain, score_cutoff=MOST_SLIPS):
            warning = _("“%(new)s” is spelled nearly like “%(other)s”, and would be another category.")
            found.append(warning % {"new": name, "other": near[0]})
        others.append(name)
    return found


def _new(names: set[str]) -> list[str]:
    """Of two spellings of one, the one with accents."""
    known = existing()
    spellings = {plain(name): capfirst(name) for name in sorted(names, key=lambda name: (not name.isascii(), name))}
    return sorted(name for key, name in spellings.items() if name and key not in known)
