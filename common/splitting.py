"""Cuts long text where a reader would."""

import re
import unicodedata
from collections.abc import Callable

BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n", r"(?<=[.!?…;:])\s", r"\s")]
JOINERS = "\u200d\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"


def split(text: str, limit: int, *, size: Callable[[str], int] = len) -> list[str]:
    """Pieces of at most `limit`, cut at a paragraph, else a line, a sentence or a word. Only spacing is lost."""
    pieces = []
    text = text.strip()
    while size(text[: limit + 1]) > limit:
        fits = limit
        while (excess := size(text[:fits]) - limit) > 0:
            fits -= (excess + 1) // 2
        cut = _best_cut(text, fits)
        pieces.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return [*pieces, text] if text else pieces


def _best_cut(text: str, fits: int) -> int:
    for pattern in BREAKS:
        earliest = 1 if pattern is BREAKS[-1] else max(1, fits // 3)
        if cuts := [match.start() for match in pattern.finditer(text, earliest, fits + 1)]:
            return cuts[-1]
    # One endless word: at least keep an accent with its letter and an emoji in one piece.
    for cut in range(fits, max(1, fits - 16), -1):
        if not (unicodedata.combining(text[cut]) or text[cut] in JOINERS or text[cut - 1] == "\u200d"):
            return cut
    return fits
