from common.text import plain
from conversations.models import ClientCategory


def existing() -> dict[str, int]:
    return {plain(name): pk for pk, name in ClientCategory.objects.values_list("pk", "name")}


def ids_of(names: set[str]) -> dict[str, int]:
    """Matches ignoring case and accents, and makes the categories that do not exist."""
    known = existing()
    for name in sorted(filter(None, names)):
        if plain(name) not in known:
            known[plain(name)] = ClientCategory.objects.create(name=name[0].upper() + name[1:]).pk
    return {name: known[plain(name)] for name in names if name}
