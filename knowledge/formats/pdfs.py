"""Reads a PDF by where its words are on the page and how they look. Call it through common.reading.isolation."""

import io
import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from common.reading.files import UnreadableFile
from common.text import one_line
from knowledge.formats import cents, pdf_columns, pdf_markdown
from knowledge.formats.pdf_columns import NO_STYLE, Piece, Row, Style

if TYPE_CHECKING:
    from pdfminer.layout import LTChar, LTTextLine
    from pdfplumber.page import Page

MOST_PAGES = 500
# A scanner adds a line such as "Scanned with…", or a date. With fewer letters than this, a page-sized image is a scan.
LETTERS_OF_A_FOOTER = 100
SHARE_OF_THE_PAGE = 0.5
BOLD = re.compile(r"(?i)bold|black|heavy|demi|cmbx")
LIGATURE = re.compile("[\ufb00-\ufb06]")
UNKNOWN_LETTER = re.compile(r"\(cid:\d+\)")
LEADER = re.compile(r"(?: ?[._·…]){4,} ?")  # the dots between a dish and its price
LINE_WITH_A_PRICE = re.compile(r"(?m)[^\W\d].*\d ?€?$")
SMALLER = 0.8  # than the letter before, for a raised digit
LONGEST_CELL = 400
FRAMES_APART = 0.15  # what is in a frame is moved right by this share of the frame's distance from the left edge


def to_markdown(data: bytes) -> str:
    import pdfplumber
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfplumber.utils.exceptions import PdfminerException

    rows: list[Row] = []
    has_text = False
    blocks = itertools.count()
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if len(pdf.pages) > MOST_PAGES:
                raise UnreadableFile(_("It is too large: the limit is %(most)s pages.") % {"most": MOST_PAGES})
            for page in pdf.pages:
                of_the_page = pdf_columns.in_reading_order(_pieces(page, blocks)) + _turned_text(page, next(blocks))
                has_text = has_text or not _is_a_scan(page, "\n".join(map(pdf_markdown.text_of, of_the_page)))
                rows += of_the_page
                page.close()  # or every page's layout stays in memory
    except PdfminerException as error:
        [cause] = error.args
        if isinstance(cause, PDFEncryptionError):
            raise UnreadableFile(_("It is encrypted. Save a copy with no password.")) from error
        raise cause from None  # as itself, because it may be a MemoryError
    if not has_text:
        raise UnreadableFile(_("It has no text: it looks scanned. Run it through OCR first."))
    return pdf_markdown.written(rows)


def _pieces(page: "Page", blocks: Iterator[int]) -> list[Piece]:
    """Its ruled tables, and the lines of the rest. The side of a frame counts as a wide gap between columns."""
    grids = [(grid, _table(grid, next(blocks))) for grid in page.find_tables()]
    tables = [table for _grid, table in grids if table]
    frames = [frame for grid, table in grids if not table for frame in grid.cells]
    # Some programs print a letter twice to make it bold.
    by_frame: dict[float, dict[tuple[str, int, int], LTChar]] = defaultdict(dict)
    for letter in _without_padding([letter for letter in _letters(page.layout) if _is_level(letter.matrix)]):
        x, y = (letter.x0 + letter.x1) / 2, page.layout.y1 - (letter.y0 + letter.y1) / 2
        if not any(table.left < x < table.right and table.top < y < table.bottom for table in tables):
            side = next((left for left, top, right, bottom in frames if left < x < right and top < y < bottom), 0)
            by_frame[side][letter.get_text(), round(letter.x0), round(letter.y0)] = letter
    return tables + [
        piece._replace(left=piece.left + side * FRAMES_APART, right=piece.right + side * FRAMES_APART)
        for side, letters in by_frame.items()
        for piece in _lines(page, letters.values(), blocks)
    ]


def _lines(page: "Page", letters: Iterable["LTChar"], blocks: Iterator[int]) -> Iterator[Piece]:
    """As pdfminer's layout analysis finds them."""
    from pdfminer.layout import LAParams, LTLayoutContainer, LTTextBox

    area = LTLayoutContainer(page.layout.bbox)
    area.extend(letters)
    area.analyze(LAParams(char_margin=1.5, word_margin=0.15, boxes_flow=None))
    for box in (box for box in area if isinstance(box, LTTextBox)):
        block = next(blocks)
        for line in box:
            if text := _words_in(line):
                top, bottom = page.layout.y1 - line.y1, page.layout.y1 - line.y0
                yield Piece(text, line.x0, line.x1, top, bottom, _style_of(line), block)


def _letters(container: Any) -> Iterator["LTChar"]:
    """Those inside its figures too."""
    for item in container:
        if hasattr(item, "fontname"):
            yield item
        elif hasattr(item, "__iter__"):
            yield from _letters(item)


def _without_padding(letters: list["LTChar"]) -> Iterator["LTChar"]:
    """A run of spaces may be all that parts two columns."""
    for is_blank, run in itertools.groupby(letters, key=lambda letter: letter.get_text().isspace()):
        together = list(run)
        if len(together) == 1 or not is_blank:
            yield from together


def _words_in(line: "LTTextLine") -> str:
    """The analysis puts a space in every gap, and so between the letters of a title that is s p a c e d out."""
    words = line.get_text().split()
    if len(words) > 3 and all(len(word) == 1 for word in words) and words[0].isalpha():
        return _tidy("".join(letter.get_text() for letter in _letters(line)))
    text = ""
    size = 0.0
    for letter in line:
        size_before, size = size, getattr(letter, "size", size)
        if letter.get_text().isdigit() and size < size_before * SMALLER:
            text += cents.RAISED
        text += letter.get_text()
    return _tidy(cents.in_text(text))


def _style_of(line: "LTTextLine") -> Style:
    letters = list(_letters(line))
    size = Counter(round(letter.size * 2) / 2 for letter in letters).most_common(1)[0][0]
    in_words = [letter for letter in letters if letter.get_text().isalpha()] or letters
    return Style(size, all(BOLD.search(str(letter.fontname)) for letter in in_words))


def _is_level(matrix: tuple[float, ...]) -> bool:
    return abs(matrix[1]) < abs(matrix[0]) / 2


def _turned_text(page: "Page", block: int) -> list[Row]:
    """What is written up a margin goes after the rest."""
    turned = page.filter(lambda item: item["object_type"] == "char" and not _is_level(item["matrix"]))
    upwards = any(letter["matrix"][1] > 0 for letter in turned.chars)
    text = turned.extract_text(
        char_dir_rotated="btt" if upwards else "ttb", line_dir_rotated="ltr" if upwards else "rtl"
    )
    return [[Piece(_tidy(text), 0, 0, 0, 0, NO_STYLE, block)]] if _tidy(text) else []


def _table(found: Any, block: int) -> Piece | None:
    """None for frames that only decorate the page, or that hold a list of dishes each."""
    cells = [[cell or "" for cell in row] for row in found.extract()]
    if any(len(LINE_WITH_A_PRICE.findall(cell)) > 1 for row in cells for cell in row):
        return None
    rows = [[_tidy(cell).replace("|", "/") for cell in row] for row in cells]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    rows = [list(row) for row in zip(*columns, strict=True) if any(row)]
    rows_with_several_cells = [row for row in rows if len(row) - row.count("") > 1]
    if len(rows_with_several_cells) < 2 or any(len(cell) > LONGEST_CELL for row in rows for cell in row):
        return None
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(columns), *rows[1:])]
    left, top, right, bottom = found.bbox
    return Piece("\n".join(lines), left, right, top, bottom, NO_STYLE, block)


def _tidy(text: str) -> str:
    text = LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return one_line(LEADER.sub(" ", UNKNOWN_LETTER.sub("\ufffd", text)))


def _is_a_scan(page: "Page", text: str) -> bool:
    if not re.search(r"[^\W\d]{2}", text):  # not even two letters together
        return True
    pictured = sum(image["width"] * image["height"] for image in page.images)
    is_a_picture = pictured > page.width * page.height * SHARE_OF_THE_PAGE
    return is_a_picture and len(text.splitlines()) <= 2 and len(text) < LETTERS_OF_A_FOOTER
