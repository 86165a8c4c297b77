"""Cuts long text where a reader would."""

import re
import unicodedata
from collections.abc import Callable

PARAGRAPH_END = re.compile(r"\n\s*\n")
LINE_END = re.compile(r"\n")
SENTENCE_END = re.compile(r"(?<=[.!?…;:])\s")
WORD_END = re.compile(r"\s")
ZERO_WIDTH_JOINER = "\u200d"
# What belongs to the emoji before it: a joiner, the variation selector and the five skin tones.
EMOJI_MODIFIERS = ZERO_WIDTH_JOINER + "\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
LONGEST_EMOJI = 16


def split(text: str, limit: int, *, size: Callable[[str], int] = len) -> list[str]:
    """Pieces of at most `limit`, cut at a paragraph, else a line, a sentence or a word. Only spacing is lost."""
    pieces = []
    text = text.strip()
    while size(text[: limit + 1]) > limit:
        cut = _best_cut(text, _characters_that_fit(text, limit, size))
        pieces.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    if text:
        pieces.append(text)
    return pieces


def _characters_that_fit(text: str, limit: int, size: Callable[[str], int]) -> int:
    """`size` may count a character as two, so dropping half of the excess never drops too many."""
    count = limit
    while (excess := size(text[:count]) - limit) > 0:
        count -= (excess + 1) // 2
    return count


def _best_cut(text: str, fits: int) -> int:
    for boundary in (PARAGRAPH_END, LINE_END, SENTENCE_END, WORD_END):
        # A better kind of boundary is not worth a piece that is two thirds empty.
        earliest = 1 if boundary is WORD_END else max(1, fits // 3)
        if cuts := [match.start() for match in boundary.finditer(text, earliest, fits + 1)]:
            return cuts[-1]
    # One endless word: at least keep an accent with its letter and an emoji in one piece.
    for cut in range(fits, max(1, fits - LONGEST_EMOJI), -1):
        if not _continues_a_character(text, cut):
            return cut
    return fits


def _continues_a_character(text: str, position: int) -> bool:
    return (
        bool(unicodedata.combining(text[position]))
        or text[position] in EMOJI_MODIFIERS
        or text[position - 1] == ZERO_WIDTH_JOINER
    )
