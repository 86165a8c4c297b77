from django.utils.text import capfirst

from common.text import plain
from conversations.models import ClientCategory


def existing() -> dict[str, int]:
    """Each category's id, by its name without case or accents."""
    return {plain(name): pk for pk, name in ClientCategory.objects.values_list("pk", "name")}


def ids_of(names: set[str]) -> dict[str, int]:
    """Matches ignoring case and accents, and makes the categories that do not exist."""
    known = existing()
    wanted = sorted(names - {""})
    for name in wanted:
        if plain(name) not in known:
            known[plain(name)] = ClientCategory.objects.create(name=capfirst(name)).pk
    return {name: known[plain(name)] for name in wanted}
