"""Writes a PDF's rows as Markdown, with its large or bold lines as headings."""

import itertools
from collections import Counter

from common.text import join_filled
from knowledge.formats.pdf_columns import NO_STYLE, Piece, Row, Style

LARGER = 1.15  # than the body's font, for a heading
SHARE_OF_A_BODY = 0.15  # with fewer plain letters than this, bold is the document's usual font
LONGEST_HEADING = 120
DEEPEST_HEADING = 4
BETWEEN_CELLS = 1.5  # in sizes of the font


def text_of(row: Row) -> str:
    """A price follows its dish. Other pieces that stand apart are the cells of a table."""
    text = row[0].text
    for before, piece in itertools.pairwise(row):
        is_apart = piece.left - before.right > piece.style.size * BETWEEN_CELLS
        is_its_price = len(row) == 2 and (piece.is_a_figure or before.is_a_figure)
        text += f" | {piece.text}" if is_apart and not is_its_price else f" {piece.text}"
    return text


def written(rows: list[Row]) -> str:
    levels = _heading_levels(rows)
    paragraphs = []
    for (style, _block), of_a_block in itertools.groupby(
        rows, key=lambda row: (_words_of(row).style, _words_of(row).block)
    ):
        block = list(of_a_block)
        lines = [text_of(row) for row in block]
        is_a_list = sum(line[-1].isdigit() or line[-1] == "€" for line in lines) > 1
        titles = lines if is_a_list else [join_filled(" ", lines)]
        are_titles = all(len(title) <= LONGEST_HEADING and " | " not in title and title[-1] != "." for title in titles)
        if style in levels and are_titles and not all(piece.is_a_figure for piece in block[0]):
            paragraphs += [f"{'#' * levels[style]} {title}" for title in titles]
        else:
            paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _words_of(row: Row) -> Piece:
    """The piece that says what kind of line it is: a dish, and not its price."""
    return next((piece for piece in row if not piece.is_a_figure), row[0])


def _heading_levels(rows: list[Row]) -> dict[Style, int]:
    """For each style that is larger or bolder than the body's. Only a title that opens the document has the first."""
    letters: Counter[Style] = Counter()
    for piece in (piece for piece in map(_words_of, rows) if piece.style != NO_STYLE and not piece.is_a_figure):
        letters[piece.style] += len(piece.text)
    if not letters:
        return {}
    plain = Counter({style: count for style, count in letters.items() if not style.is_bold})
    candidates = plain if plain.total() >= letters.total() * SHARE_OF_A_BODY else letters
    [(body, _count)] = candidates.most_common(1)
    ranked = sorted((style for style in letters if _stands_out(style, body)), reverse=True)
    has_a_title = len(ranked) > 1 and _only_opens(ranked[0], rows)
    return {style: min(level, DEEPEST_HEADING) for level, style in enumerate(ranked, start=1 if has_a_title else 2)}


def _stands_out(style: Style, body: Style) -> bool:
    is_bolder = style.is_bold and not body.is_bold
    return style.size >= body.size * LARGER or (is_bolder and style.size >= body.size)


def _only_opens(style: Style, rows: list[Row]) -> bool:
    """Whether the first paragraph is the only one in this style."""
    blocks = {piece.block for piece in map(_words_of, rows) if piece.style == style}
    return blocks == {_words_of(rows[0]).block}
