"""Puts the pieces of text of a PDF's page in the order in which a person reads them.

pdfminer finds the pieces, but takes a column of prices for a column of text. Here, text that stands side by side is
read a column at a time, while a price list or a table is read across.
"""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

NARROWEST_GUTTER = 0.9  # in sizes of the font
MOST_GUTTERS_TRIED = 60
MOST = 0.7  # the share of a column that says what kind of column it is
WORDS_OF_PROSE = 5  # in a line
# As in "$ 900 el kg".
BESIDE_A_FIGURE = re.compile(r"(?i)\b(?:c/u|x|el|la|por|kg|gr?|u|s|rd|us|gs|bs|ars|usd|eur|mxn|pesos)\b")
LONGEST_PRICE = 20
PRICE_AT_THE_END = re.compile(r"(?P<sign>[$€£]|S/)? ?\d[\d.,]*-? ?(?P<euro>€)?(?: ?(?:c/u|(?:x|el|/) ?kg))?$")


class Style(NamedTuple):
    size: float
    is_bold: bool


NO_STYLE = Style(0, False)  # of a ruled table, and of text up a margin


class Piece(NamedTuple):
    """Words that stand together on one line, or a whole ruled table. The origin is the page's top left corner."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    style: Style
    block: int  # the same for the lines of one paragraph

    @property
    def is_a_figure(self) -> bool:
        return bool(re.search(r"\d", self.text)) and not any(map(str.isalpha, BESIDE_A_FIGURE.sub("", self.text)))


Row = list[Piece]  # those at one height, from the left


class _Cut(NamedTuple):
    """The rows from `first` up to `end` are two columns."""

    first: int
    end: int
    left: list[Row]
    right: list[Row]


class _Price(NamedTuple):
    of: str  # the words before it
    digits: int
    has_a_sign: bool


def in_reading_order(pieces: list[Piece]) -> list[Row]:
    rows = _rows_of(pieces)
    cuts = (cut for gutter in _gutters(rows) for cut in _cuts_at(gutter, rows) if _are_two_texts(cut))
    cut = max(cuts, key=lambda cut: min(len(cut.left), len(cut.right)), default=None)
    if cut is None:
        return rows
    parts = (rows[: cut.first], cut.left, cut.right, rows[cut.end :])
    return [row for part in parts for row in in_reading_order([piece for row in part for piece in row])]


def _rows_of(pieces: list[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if rows and _are_level(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _are_level(one: Piece, other: Piece) -> bool:
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    is_beside = one.right <= other.left + 1 or other.right <= one.left + 1
    return is_beside and shared > min(one.bottom - one.top, other.bottom - other.top) / 2


def _gutters(rows: list[Row]) -> list[int]:
    """Where a second column might begin, the likeliest first."""
    starts = Counter(int(piece.left) for row in rows for piece in row)
    past_the_margin = sorted(starts)[1:]
    return sorted(past_the_margin, key=lambda start: -starts[start])[:MOST_GUTTERS_TRIED]


def _cuts_at(gutter: int, rows: list[Row]) -> Iterator[_Cut]:
    """One for each run of rows that leave the gutter clear and have text on both sides of it."""

    def is_clear(place: int) -> bool:
        return all(
            piece.left >= gutter or piece.right <= gutter - piece.style.size * NARROWEST_GUTTER for piece in rows[place]
        )

    for clear, run in itertools.groupby(range(len(rows)), key=is_clear):
        for places in _sections(list(run), rows, gutter) if clear else []:
            pieces = [piece for place in places for piece in rows[place]]
            left = _rows_of([piece for piece in pieces if piece.left < gutter])
            right = _rows_of([piece for piece in pieces if piece.left >= gutter])
            if left and right:
                yield _Cut(places[0], places[-1] + 1, left, right)


def _sections(places: list[int], rows: list[Row], gutter: int) -> list[list[int]]:
    """A heading on the left that is alone in its row, and larger than anything on the right, heads both columns."""
    on_the_right = [piece.style.size for place in places for piece in rows[place] if piece.left >= gutter]
    largest = max(on_the_right, default=0)
    sections: list[list[int]] = [[]]
    for place in places:
        if all(piece.left < gutter and piece.style.size > largest + 1 for piece in rows[place]):
            sections.append([])
        else:
            sections[-1].append(place)
    return [section for section in sections if section]


def _are_two_texts(cut: _Cut) -> bool:
    """As opposed to the two halves of a table, or dishes and their prices."""
    if _are_figures([piece for row in cut.left for piece in row]):
        return False
    if _begins_with_figures(cut.right):
        # Unless each column has its prices or its codes first.
        return _begins_with_figures(cut.left) and _usual_shape(cut.left) == _usual_shape(cut.right)
    if _have_their_own_prices(cut.left, cut.right):
        return True
    if _begins_with_figures(cut.left) and _mostly([len(row) == 1 for row in cut.left if row[0].is_a_figure]):
        return False
    if all(_has_headings(side) for side in (cut.left, cut.right)) or _is_prose(cut.left, cut.right):
        return True
    shorter, longer = sorted((cut.left, cut.right), key=len)
    return not _mostly([any(_are_level(row[0], other[0]) for other in longer) for row in shorter])


def _mostly(answers: list[bool]) -> bool:
    return sum(answers) >= len(answers) * MOST


def _are_figures(pieces: list[Piece]) -> bool:
    return _mostly([piece.is_a_figure for piece in pieces])


def _begins_with_figures(rows: list[Row]) -> bool:
    """Whether those of its pieces that are furthest left are figures. Descriptions between its rows do not count."""
    edge = min(row[0].right for row in rows)
    first = [row for row in rows if row[0].left < edge]
    beside_others = [row[0] for row in first if len(row) > 1]
    return _are_figures([row[0] for row in first]) or (len(beside_others) > 1 and _are_figures(beside_others))


def _usual_shape(rows: list[Row]) -> tuple[bool, ...]:
    """Which pieces are figures, in the rows that begin with one."""
    return statistics.mode(tuple(piece.is_a_figure for piece in row) for row in rows if row[0].is_a_figure)


def _have_their_own_prices(left: list[Row], right: list[Row]) -> bool:
    """Both have prices that look alike, each of a different thing. In a table, the right half repeats "Grande"."""
    on_the_left, on_the_right = _prices_in(left), _prices_in(right)
    if not on_the_left or not on_the_right:
        return False
    all_have_a_sign = all(price.has_a_sign for price in on_the_left + on_the_right)
    digits = [statistics.median(price.digits for price in side) for side in (on_the_left, on_the_right)]
    look_alike = abs(digits[0] - digits[1]) <= 1 and len(on_the_left) >= len(on_the_right) / 2
    names = [price.of for price in on_the_right if price.of]
    return (all_have_a_sign or look_alike) and len(set(names)) >= max(1, len(names) * MOST)


def _prices_in(rows: list[Row]) -> list[_Price]:
    """One for each row that ends in one. A small number among words is a size or a quantity."""
    found = []
    for row in rows:
        text = " ".join(piece.text for piece in row)
        if written := PRICE_AT_THE_END.search(text[-LONGEST_PRICE:]):
            has_a_sign = bool(written["sign"] or written["euro"])
            price = _Price(text.removesuffix(written[0]).strip(), sum(map(str.isdigit, written[0])), has_a_sign)
            if row[-1].is_a_figure or has_a_sign or price.digits > 2:
                found.append(price)
    return found


def _has_headings(rows: list[Row]) -> bool:
    """Past its first row, which may be a table's header."""
    styles = [row[0].style for row in rows if not row[0].is_a_figure]
    return any(style > next_one for style, next_one in itertools.pairwise(styles[1:]))


def _is_prose(left: list[Row], right: list[Row]) -> bool:
    """Whether the left one has sentences that run on from line to line, beside rows that do not keep step with them."""
    runs_on = [
        len(row[0].text.split()) >= WORDS_OF_PROSE
        and below[0].text[0].islower()
        and any(_are_level(below[0], one[0]) for one in right)
        for row, below in itertools.pairwise(left)
    ]
    return sum(runs_on) >= max(1, min(len(left), len(right)) / 3)
