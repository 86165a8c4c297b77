"""Makes each variant's row stand by itself, however the file ties it to its product."""

import itertools
from collections import defaultdict

from commerce.importing.layouts import WORDS
from commerce.importing.price_lists.fields import NAME_FROM, OPTIONS, SECTION_FROM, VISIBILITY
from common.reading.tables import Row
from common.text import fold, plain

# What a variant takes from its product when its own cell is empty.
INHERITED = (
    *("name", "title", "description", "long_description", "brand", *SECTION_FROM, "subsection", "photo", "main_photo"),
    *("price", "discount_mode", "discount", "currency", "unit", "by_weight", "counted"),
)
AROUND_A_VARIANT = " -–,/"


def flattened(rows: list[Row]) -> list[Row]:
    """Returns a row for each variant that is sold, with what it takes from its product and that product's name."""
    rows = _without_parents(_with_names_from_above(rows))
    _name_families(rows)
    return rows


def _with_names_from_above(rows: list[Row]) -> list[Row]:
    """People write a product's name once, and under it only each other size or colour."""
    named = []
    above = None
    for row in rows:
        if _own_name(row):
            above = row
        elif above and above.sheet == row.sheet and options_of(row) and not any(map(row.text, ("group", "parent"))):
            row = _inheriting(row, above)
        named.append(row)
    return named


def _name_column(row: Row) -> str:
    return next((column for column in NAME_FROM if column in row.cells), "name")


def _without_parents(rows: list[Row]) -> list[Row]:
    """Each variant with what it inherits. A product that has variants is not sold itself, and nor is an image."""
    groups: dict[str, list[Row]] = defaultdict(list)
    by_reference: dict[str, Row] = {}
    for row in rows:
        groups[fold(row.text("group"))].append(row)
        by_reference |= {row.text("sku"): row, f"id:{row.text('id')}": row}
    sold = []
    for row in rows:
        group = groups[fold(row.text("group"))] if row.text("group") else [row]
        parent = by_reference.get(row.text("parent"), row) if row.text("parent") else group[0]
        kind = _row_type(row)
        has_variants = kind in WORDS["parent_rows"] or (kind == "product" and "variant" in map(_row_type, group))
        if row is parent and not kind and not _has_an_option(row):
            has_variants = any(map(_has_an_option, group))
        is_an_image = row is not parent and not any(map(row.text, ("sku", "code", "price", "row_type", *OPTIONS)))
        if not (has_variants or is_an_image or kind in WORDS["image_rows"]):
            sold.append(row if row is parent else _inheriting(row, parent))
    return sold


def _inheriting(variant: Row, parent: Row) -> Row:
    cells = dict(variant.cells)
    # If the row above is only the first variant, its price says nothing of this one's.
    is_a_sibling = _has_an_option(parent) and not _row_type(variant) and not cells.keys() & {"surcharge", "parent"}
    for name in cells.keys() & {*INHERITED, *VISIBILITY, _name_column(variant)}:
        # A row may be both a product and its first variant, and then only that variant is `for_sale` or not.
        is_hidden = name in VISIBILITY and name != "for_sale" and fold(parent.text(name)) in WORDS["no"]
        if is_hidden or (cells[name] == "" and not (name == "price" and is_a_sibling)):
            cells[name] = parent.cells.get(name, "")
    cells["parents_name"] = _own_name(parent)
    return Row(variant.sheet, variant.number, cells, variant.headers)


def _name_families(rows: list[Row]) -> None:
    """Gives each row a `variant_of` and a `variant`, which are empty for a product that is no variant.

    A file that has no column for options says nothing of this.
    """
    families: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if _name_column(row) in row.cells and row.cells.keys() & {*OPTIONS, "family"}:
            shared = ("family", "group", "parent", _name_column(row))
            families[next(filter(None, map(row.text, shared)), "")].append(row)
    for members in families.values():
        are_variants = any(map(options_of, members)) or (len(members) > 1 and bool(members[0].text("family")))
        name = members[-1].text("parents_name") or _shared_beginning([_own_name(row) for row in members])
        for row in members:
            rest = _own_name(row).removeprefix(name).strip(AROUND_A_VARIANT)
            row.cells["variant_of"] = name if are_variants else ""
            row.cells["variant"] = (", ".join(options_of(row)) or rest or row.text("option1")) if are_variants else ""


def _own_name(row: Row) -> str:
    return row.text(_name_column(row))


def _shared_beginning(names: list[str]) -> str:
    """The words that all of them begin with, or else the first name."""
    same = itertools.takewhile(lambda words: len(set(words)) == 1, zip(*map(str.split, names), strict=False))
    return " ".join(words[0] for words in same).strip(AROUND_A_VARIANT) or names[0]


def _row_type(row: Row) -> str:
    """The first word of "variation, virtual"."""
    return plain(row.text("row_type")).partition(" ")[0]


def _has_an_option(row: Row) -> bool:
    """Even one that is no part of its name, such as "Regular"."""
    return any(row.text(name) not in WORDS["not_given"] for name in OPTIONS)


def options_of(row: Row) -> list[str]:
    """A plain product's attributes are a list of what it comes in, and no part of its name."""
    if _row_type(row) in WORDS["plain_rows"]:
        return []
    return [row.text(name) for name in OPTIONS if row.text(name) and fold(row.text(name)) not in WORDS["not_an_option"]]
