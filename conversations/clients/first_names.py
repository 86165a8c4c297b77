"""What to call a client in a greeting.

A name field may hold a title, a surname first or a shop's name. So a word is taken only if it is in first_names.txt,
which has common first names in Spanish, Portuguese and English, in lower case with no accents.
"""

import functools
import re
from pathlib import Path

from common.text import clean, fold, plain
from conversations.models import Client

LONGEST = 30
TITLES = frozenset(
    [
        "sr",
        "sra",
        "srta",
        "senor",
        "senora",
        "senorita",
        "dr",
        "dra",
        "doctor",
        "doctora",
        "lic",
        "ing",
        "arq",
        "prof",
        "cr",
        "cra",
        "cdor",
        "mr",
        "mrs",
        "ms",
        "miss",
    ]
)
COMPANY = re.compile(r"\b(s ?a|s ?r ?l|s ?a ?s|s ?l|ltda?|cia|hnos|hermanos|e hijos|llc|inc|co)$")


def of(client: Client) -> str:
    """Returns their first name, or nothing if neither their name nor their WhatsApp name clearly has one."""
    names = [name for name in (client.name, client.profile_name) if plain(name) != plain(client.company)]
    return next(filter(None, map(_in, names)), "")


def is_known(word: str) -> bool:
    return fold(word) in _known()


def _in(name: str) -> str:
    if COMPANY.search(plain(name)):
        return ""
    words = re.findall(r"[^\W\d_]+", clean(name).rpartition(",")[2])  # "PÉREZ, Rosa" has its surname first
    if words and fold(words[0]) in TITLES:
        words = words[1:] if len(words) > 2 else []  # in "Dr. Martín", that may be the surname
    return words[0].capitalize() if words and is_known(words[0]) else ""


@functools.cache
def _known() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("first_names.txt").read_text("ascii").split())
