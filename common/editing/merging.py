"""Joins two people's edits of one text."""

import re
from typing import NamedTuple

from merge3 import Merge3

from common.text import clean


class Overlap(NamedTuple):
    """Lines that both changed."""

    theirs: str
    ours: str


class Merged(NamedTuple):
    text: str  # with our lines wherever they overlap
    overlaps: list[Overlap]


def merge(base: str, *, theirs: str, ours: str) -> Merged:
    """`base` is the text that both began from. What both added at one place is kept, theirs first."""
    parts: list[str] = []
    overlaps = []
    for kind, *versions in Merge3(_pieces(base), _pieces(theirs), _pieces(ours)).merge_groups():
        texts = ["".join(pieces) for pieces in versions]
        if kind != "conflict":
            parts.append(texts[0])
            continue
        before, their_text, our_text = texts
        if before.strip():
            overlaps.append(Overlap(their_text.strip(), our_text.strip()))
        elif their_text.strip():
            parts.append(their_text if their_text.endswith("\n") or our_text.startswith("\n") else f"{their_text}\n")
        parts.append(our_text)
    return Merged("".join(parts).strip(), overlaps)


def _pieces(text: str) -> list[str]:
    """Each line end is a piece of its own, so that edits of two neighbouring lines have something between them."""
    return re.findall(r"[^\n]+|\n", f"{clean(text).strip()}\n")
