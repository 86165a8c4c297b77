"""Imports option groups, with a row for each option: all of the file or none.

A row with no group's name is in the group above it. A group in the file gets exactly the file's options.
"""

import copy
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from commerce.catalogue.how_sold import option_editing
from commerce.catalogue.how_sold.option_editing import WholeGroup
from commerce.importing import amounts
from commerce.importing.amounts import BadCell
from commerce.importing.file_import import FileImport
from commerce.importing.layouts import WORDS, FileLayout
from commerce.importing.price_lists import cells, product_changes, product_rows
from commerce.importing.report import MOST_CHANGES_SHOWN, SHOWN_ROWS, Report
from commerce.models import CENT, OptionGroup, Product, ProductOption
from common.reading.tables import Row
from common.text import one_line, plain
from conversations.models import Business

MOST_ROWS = 5000
TERMS = ("least", "most", "repeats", "free", "pricing")  # of a group, as are these
GOODS = ("skus", "section")
OF_AN_OPTION = ("name", "code", "price", "sku")


def layout_for(chosen: Mapping[str, str], report: Report) -> FileLayout:
    return FileLayout("options", dict(chosen), _is_header)


def meanings() -> dict[str, str]:
    """What the owner may say that a column is, each with its label."""
    of_a_group = {name: str(OptionGroup._meta.get_field(name).verbose_name) for name in ("section", *TERMS)}  # type: ignore[union-attr]
    of_an_option = {"name": _("option"), "code": _("code"), "price": _("price"), "sku": _("stands for the product")}
    return {"group": _("option group"), "skus": _("products"), **of_a_group, **of_an_option}


def run(data: bytes, how: FileImport) -> None:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    rows = how.rows(data, needs=_("group, products or section, option"), most=MOST_ROWS)
    mark = how.mark or amounts.decimal_mark(row.cells.get("price", "") for row in rows)
    with how.holding_the_catalogue():
        reader = _Reader(how.report, mark)
        entries = [entry for group in _by_group(rows, how.report) if (entry := reader.entry(group))]
        _describe(entries, how.report)
        for position, entry in enumerate(entries if how.may_write else []):
            how.progress(position / len(entries))
            if entry.known is None or entry.changes:
                entry.whole.save()


@dataclass(frozen=True)
class _Entry:
    whole: WholeGroup
    known: WholeGroup | None  # as it is stored

    @property
    def changes(self) -> list[list[str]]:
        """Of a known group: its name, what changes, and the old and new values."""
        old, new = (_in_words(whole) if whole else {} for whole in (self.known, self.whole))
        changed = [what for what in old | new if old.get(what) != new.get(what)]
        if not changed and list(old) != list(new):
            return [[self.whole.group.name, _("the order of its options"), "", ""]]
        return [[self.whole.group.name, what, old.get(what, "—"), new.get(what, "—")] for what in changed]


@dataclass
class _Reader:
    report: Report
    mark: str | None
    currency: str = field(default_factory=lambda: Business.current().currency)
    unmatched: list[OptionGroup] = field(
        default_factory=lambda: list(OptionGroup.objects.prefetch_related("products", "options__product"))
    )

    def entry(self, rows: list[Row]) -> _Entry | None:
        """The rows of one group. What is wrong with them goes in the report."""
        try:
            return self._entry(rows)
        except cells.Refused:
            return None

    def _entry(self, rows: list[Row]) -> _Entry:
        first = rows[0]
        name, section = one_line(first.text("group")), one_line(first.text("section"))
        with self._reading(first, "skus"):
            products = _products(_skus_in(first))
        known = option_editing.known(self.unmatched, name, [product.sku for product in products], section)
        before = None
        if known:
            self.unmatched.remove(known)
            before = WholeGroup(known, list(known.products.all()), list(known.options.all()))
            products = products if "skus" in first.cells else before.products
            section = section if "section" in first.cells else known.section
        group = copy.copy(known or OptionGroup())
        group.name, group.section, group.sample = name, section, False
        for term in (term for term in TERMS if term in first.cells):
            setattr(group, term, self._term(rows, term))
        had = before.options if before else []
        options = [self._option(row, had) for row in rows if any(row.text(column) for column in OF_AN_OPTION)]
        whole = WholeGroup(group, products, options)
        with self._reading(first, None):
            group.clean_fields()
            whole.check()
        return _Entry(whole, before)

    def _term(self, rows: list[Row], name: str) -> object:
        """Any row of the group may give it, but no two may differ."""
        values = []
        for row in (row for row in rows if row.text(name) not in WORDS["not_given"]):
            with self._reading(row, name):
                values.append(_value_of_term(name, row))
                if values[0] != values[-1]:
                    raise BadCell(_("An earlier row of this group says otherwise."))
        return values[0] if values else OptionGroup._meta.get_field(name).get_default()  # type: ignore[union-attr]

    def _option(self, row: Row, had: list[ProductOption]) -> ProductOption:
        """A column that the file lacks stays as it is in the option with that code, or else with that name."""
        name, code = one_line(row.text("name")), one_line(row.text("code"))
        same = (one for one in had if (one.code.lower() == code.lower() if code else plain(one.name) == plain(name)))
        option = copy.copy(next(same, None) or ProductOption())
        option.name = name if "name" in row.cells else option.name
        with self._reading(row, "code"):
            option.code = product_rows.checked_text("sku", code) or option.code
        if "sku" in row.cells:
            with self._reading(row, "sku"):
                is_given = cells.is_given(row, "sku")
                option.product = _products([row.text("sku")])[0] if is_given else None
        if "price" in row.cells:
            with self._reading(row, "price"):
                option.price = self._price(row)
        with self._reading(row, None):
            option.clean()
            option.clean_fields(exclude=["group", "product"])
        return option

    def _price(self, row: Row) -> Decimal | None:
        cell = row.cells["price"]
        if row.text("price") in WORDS["not_given"]:
            return None
        if plain(row.text("price")) in WORDS["free"]:
            return Decimal("0.00")
        cell = cell.removeprefix("+") if isinstance(cell, str) else cell
        price = amounts.number(cell, mark=self.mark, currency=self.currency)
        if not 0 <= price < cells.PRICE_CEILING:
            raise BadCell(_("“%(cell)s” is not a possible price.") % {"cell": row.text("price")})
        return price.quantize(CENT, ROUND_HALF_UP)

    @contextmanager
    def _reading(self, row: Row, column: str | None) -> Iterator[None]:
        try:
            yield
        except BadCell as problem:
            self.report.refuse(row, column, problem)
            raise cells.Refused from None
        except ValidationError as problem:
            named = next(iter(getattr(problem, "error_dict", {})), None)
            self.report.refuse(row, named if named in row.cells else column, " ".join(problem.messages))
            raise cells.Refused from None


def _is_header(found: set[str]) -> bool:
    return "group" in found and not found.isdisjoint(GOODS) and not found.isdisjoint({"name", "sku"})


def _by_group(rows: list[Row], report: Report) -> list[list[Row]]:
    """Rows are of one group if they have its name and its goods. An empty cell of those is as in the row above."""
    groups: dict[tuple[object, ...], list[Row]] = {}
    key: tuple[object, ...] | None = None
    for row in rows:
        name = one_line(row.text("group")).casefold() or (key[0] if key else "")
        goods = (frozenset(sku.upper() for sku in _skus_in(row)), plain(row.text("section")))
        if not name:
            report.refuse(row, "group", _("It is empty."))
            continue
        if key is None or name != key[0] or any(goods):
            if not row.text("group") and key:
                row.cells["group"] = groups[key][0].cells["group"]
            key = (name, *goods)
        groups.setdefault(key, []).append(row)
    return list(groups.values())


def _skus_in(row: Row) -> list[str]:
    """A SKU may itself hold a comma, so a cell with a bar in it is split only there."""
    text = row.text("skus")
    parts = text.split("|") if "|" in text else re.split(r"[,;\n]", text)
    return [sku.strip() for sku in parts if sku.strip() not in WORDS["not_given"]]


def _products(skus: list[str]) -> list[Product]:
    found = Product.objects.by_sku(sku.upper() for sku in skus)
    if unknown := [sku for sku in skus if sku.upper() not in found]:
        raise BadCell(_("No product has the SKU %(sku)s.") % {"sku": unknown[0]})
    return list(found.values())


def _value_of_term(name: str, row: Row) -> object:
    text = row.text(name)
    if name == "repeats":
        return cells.yes_or_no(text)
    if name == "pricing":
        if pricing := next((one for one in OptionGroup.Pricing.values if plain(text) in WORDS[f"priced_{one}"]), None):
            return pricing
        raise BadCell(_("Write add, dearest or average."))
    if not re.fullmatch(r"[0-9]{1,4}([.,]0{1,2})?", text):
        raise BadCell(_("“%(cell)s” must be a whole number, zero or more.") % {"cell": text})
    return int(re.split("[.,]", text)[0])


def _in_words(whole: WholeGroup) -> dict[str, str]:
    """Its terms and each of its options, under their labels."""
    shown, labels = product_changes.shown, meanings()
    words = {labels[name]: shown(getattr(whole.group, name)) for name in ("section", *TERMS)}
    words[labels["skus"]] = ", ".join(sorted(product.sku for product in whole.products))
    return words | {f"{labels['name']} {option.code}": " · ".join(_cells_of(option)) for option in whole.options}


def _cells_of(option: ProductOption) -> list[str]:
    return [option.name, product_changes.shown(option.price), option.product.sku if option.product else "—"]


def _describe(entries: list[_Entry], report: Report) -> None:
    known = [entry.changes for entry in entries if entry.known]
    report.created = len(entries) - len(known)
    report.updated = sum(bool(changes) for changes in known)
    report.unchanged = len(known) - report.updated
    report.changes = [change for changes in known for change in changes][:MOST_CHANGES_SHOWN]
    labels = meanings()
    report.sample = [[labels["group"], _("picks"), labels["pricing"], labels["name"], labels["price"], labels["sku"]]]
    for group, option in [(one.whole.group, option) for one in entries for option in one.whole.options][:SHOWN_ROWS]:
        report.sample.append([group.name, group.how_many, group.get_pricing_display(), *_cells_of(option)])
