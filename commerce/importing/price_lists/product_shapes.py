"""Gives the rows of any price list one shape: a row for each thing that is sold, with its own code and name."""

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field

from django.utils.text import slugify

from commerce.importing import amounts
from commerce.importing.layouts import WORDS, Platform
from commerce.importing.price_lists import product_variants
from commerce.importing.price_lists.fields import NAME_FROM, OPTIONS, SECTION_FROM, SKU_FROM
from commerce.importing.price_lists.price_headers import is_price
from commerce.importing.price_lists.product_variants import options_of
from commerce.models.catalogue import with_variant
from common.reading.tables import Cell, Row
from common.text import fold, join_filled, one_line, plain, words

NOT_A_PRODUCTS = (*SECTION_FROM, "variant_of", "variant")  # a heading may have these filled in too
LONGEST_SKU = 64
CODE = re.compile(r"[^\sa-z]*\d[^\sa-z]*")
WORDS_OF_A_SENTENCE = 3
BETWEEN_LEVELS = re.compile(r"\s*>\s*| / ")
BETWEEN_CATEGORIES = re.compile(r"(?<!\\),|;")


@dataclass
class Shaped:
    rows: list[Row] = field(default_factory=list)
    captions: list[int] = field(default_factory=list)  # the numbers of the rows that were skipped as such
    help_rows: list[int] = field(default_factory=list)
    unpriced: list[int] = field(default_factory=list)
    without_a_code: int = 0


def shape(
    rows: list[Row], platform: Platform | None, skus: Container[str], skus_by_name: dict[tuple[str, str], str]
) -> Shaped:
    """`skus` are the catalogue's, in capitals. `skus_by_name` has them by plain name and brand, for rows with none."""
    shaped = Shaped()
    rows = _without_help(rows, shaped)
    # A program's export has rows that are not for sale, and may give one code to all of a product's variants.
    is_an_export = platform is not None or any("group" in row.cells for row in rows)
    has_variants = is_an_export or any(row.cells.keys() & set(OPTIONS) for row in rows)
    repeated: set[str] = set()
    if has_variants:
        rows = product_variants.flattened(rows)
        codes = Counter(row.text(_sku_column(row, skus)) for row in rows)
        repeated = {code for code, count in codes.items() if count > 1}
    for source in rows:
        if _is_caption(source):
            shaped.captions.append(source.number)
        elif is_an_export and "price" in source.cells and _has_no_price(source):
            shaped.unpriced.append(source.number)
        else:
            row = _with_usual_fields(source, platform, _sku_column(source, skus))
            if not row.text("sku") or (row.text("sku") in repeated and (platform or options_of(source))):
                if not row.text("sku"):
                    shaped.without_a_code += 1
                row.cells["sku"] = _code_for(row, source, skus_by_name)
            shaped.rows.append(row)
    return shaped


def is_help_text(text: str) -> bool:
    """Whether a cell that should have a code or a figure tells how to fill it in, as "Obligatorio" does."""
    said = words(text)
    is_a_sentence = sum(word.isalpha() for word in said) >= WORDS_OF_A_SENTENCE and " " in text
    opens_as_help = bool(said) and said[0] in WORDS["help"] and not CODE.fullmatch(text)
    return opens_as_help or (is_a_sentence and not amounts.is_one(text))


def _without_help(rows: list[Row], shaped: Shaped) -> list[Row]:
    """A template explains its columns in the first rows under the header, or repeats the header in another language."""
    kept = []
    for _sheet, of_a_sheet in itertools.groupby(rows, key=lambda row: row.sheet):
        sheet = list(of_a_sheet)
        help_rows = list(itertools.takewhile(_is_help, sheet))
        shaped.help_rows += [row.number for row in help_rows]
        kept += sheet[len(help_rows) :]
    return kept


def _is_help(row: Row) -> bool:
    figures = [column for column in row.cells if column in ("sku", "code", "stock") or is_price(column)]
    filled = [row.text(column) for column in figures if words(row.text(column))]  # not a bare "$" or "-"
    return all(map(is_help_text, filled)) if filled else not any(map(row.text, NAME_FROM))


def _has_no_price(row: Row) -> bool:
    """Anything else that is no amount, such as "#N/A", is an error of that row."""
    price = fold(row.text("price"))
    return price in WORDS["no_price"] or amounts.is_nothing(price)


def _is_caption(row: Row) -> bool:
    """A section's heading, a footnote or a total: words, and no product."""
    filled = {column: row.text(column) for column in row.cells if row.text(column) and column not in NOT_A_PRODUCTS}
    if not filled:
        return True
    labels = [text for column, text in filled.items() if column in SKU_FROM + NAME_FROM]
    labels = labels or [text for column, text in filled.items() if column in ("id", "group")]
    if len(labels) != 1:
        return False
    if plain(labels[0]) in WORDS["totals"]:
        return True
    code = filled.get(_sku_column(row, ()), "")
    looks_like_a_code = " " not in code and any(character.isdigit() for character in code)
    return len(filled) == 1 and not looks_like_a_code


def _sku_column(row: Row, skus: Container[str]) -> str:
    """An "Artículo" with no other name beside it is the name, unless it is a known code or is shaped like one."""
    column = next((name for name in SKU_FROM if name in row.cells), "")
    if column != "item" or row.cells.keys() & {"name", "title", "description"}:
        return column
    return column if row.text("item").upper() in skus or CODE.fullmatch(row.text("item")) else ""


def _with_usual_fields(source: Row, platform: Platform | None, sku_column: str) -> Row:
    """Several columns may stand for a code, a name, a description, a photo or a section. This keeps one of each."""
    names = [column for column in NAME_FROM if column in source.cells and column != sku_column]
    sections = [column for column in SECTION_FROM if column in source.cells]
    taken = {*SKU_FROM, *NAME_FROM, *SECTION_FROM, *OPTIONS, "long_description", "main_photo"}
    row = Row(source.sheet, source.number, {}, dict(source.headers))
    row.cells.update({column: cell for column, cell in source.cells.items() if column not in taken})

    def put(name: str, columns: list[str], value: Cell) -> None:
        """Unless the file has no column for it, because the product's own value must then stay."""
        if columns:
            row.cells[name] = value
            row.headers[name] = source.headers[columns[0]]

    def first_filled(*columns: str) -> tuple[list[str], str]:
        present = [column for column in columns if column in source.cells and column not in names[:1]]
        return present, next((source.text(column) for column in present if source.text(column)), "")

    put("sku", [sku_column] if sku_column else names, source.text(sku_column))
    put("name", names, _name(source, names[0]) if names else "")
    put("description", *first_filled("description", "long_description"))
    photo_columns, photos = first_filled("photo", "main_photo")
    put("photo", photo_columns, _first_photo(photos, platform))
    levels = _levels(source, sections, platform)
    put("section", sections, levels[0])
    if "subsection" not in source.cells and (levels[1] or len(sections) > 1 or platform):
        put("subsection", sections, levels[1])
    if platform and fold(row.text("unit")) in WORDS["not_a_unit"]:
        row.cells["unit"] = ""
    return row


def _name(row: Row, column: str) -> str:
    name = row.text(column)
    return with_variant(name, ", ".join(options_of(row))) if name else ""


def _levels(row: Row, columns: list[str], platform: Platform | None) -> list[str]:
    """At least two, from the top. A platform gives a list of paths, such as "Ropa > Boinas, Ofertas"."""
    texts = [one_line(row.text(column)) for column in columns]
    if platform or any("," in row.headers[column] for column in columns):  # "Categories (x,y,z...)"
        paths = [BETWEEN_LEVELS.split(path.strip()) for text in texts for path in BETWEEN_CATEGORIES.split(text)]
        named = [
            [level.replace("\\,", ",") for level in path if level and fold(level) not in WORDS["not_a_section"]]
            for path in paths
        ]
        first = next((path for path in named if path), [])
        texts = max((path for path in named if path[:1] == first[:1]), key=len, default=[])
    elif len(texts) == 1:
        texts = texts[0].split(" > ")
    return [*texts, "", ""]


def _first_photo(cell: str, platform: Platform | None) -> str:
    first = re.split(r";|,\s*(?=http)|\s", cell)[0]
    return platform.photos_at + first if platform and first and "://" not in first else first


def _full_name(row: Row) -> str:
    """A platform's names already have their variants. Only a column of the file's own adds one."""
    return with_variant(row.text("name"), row.text("variant") if "variant" in row.headers else "")


def _code_for(row: Row, source: Row, skus_by_name: dict[tuple[str, str], str]) -> str:
    """The same on every import of the same file: the platform's id, or else the name and brand."""
    options = slugify(" ".join(options_of(source)))
    if shared_code := row.text("sku") or source.text("group"):
        code = join_filled("-", [shared_code, options])
    elif source.text("id"):
        code = source.text("id")
    elif known := skus_by_name.get((plain(_full_name(row)), plain(row.text("brand")))):
        code = known
    else:
        code = plain(f"{_full_name(row)} {row.text('brand')} {row.text('unit')}").replace(" ", "-")
    if len(code) <= LONGEST_SKU:
        return code
    return f"{code[: LONGEST_SKU - 9]}-{hashlib.sha256(code.encode()).hexdigest()[:8]}"
