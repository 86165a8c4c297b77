"""Imports charges by their reference, so a file can be imported again. With any bad cell, nothing is imported."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from commerce import charges
from commerce.importing import amounts, dates
from commerce.importing.amounts import BadCell
from commerce.importing.file_import import FileImport
from commerce.importing.layouts import WORDS, FileLayout, is_a_total
from commerce.importing.report import MOST_CHANGES_SHOWN, SHOWN_ROWS, Report
from commerce.models import Charge
from common import audit
from common.reading.tables import Row
from common.text import one_line, plain
from conversations import money
from conversations.clients import identity
from conversations.models import Business, Client

MOST_ROWS = 10_000  # each is written by itself, so that no chat stays locked for the whole file
# Of each list, the first column that a row fills is used. An invoice that is part paid is entered for what is left.
REFERENCE_FROM = ("number", "reference")
AMOUNT_FROM = ("due", "total", "amount")
LONGEST_REFERENCE = 60
LONGEST_TEXT = 200
READING_SHARE = 0.2  # of the progress bar


@dataclass(frozen=True)
class Entry:
    """A row, as it was understood."""

    client: Client  # unsaved, for a phone that nobody has yet
    reference: str
    concept: str
    amount: Decimal
    is_what_is_left: bool  # the amount is from a column of balances, and not of totals
    due_on: date | None
    known: Charge | None

    @property
    def changes(self) -> dict[str, object]:
        """What it changes in a known charge. An empty cell changes nothing, nor does a balance that has gone down."""
        given = {"total": None if self.is_what_is_left else self.amount, "concept": self.concept, "due_on": self.due_on}
        if self.known is None or self.known.is_void:
            return {}
        return {name: value for name, value in given.items() if value and value != getattr(self.known, name)}


def layout_for(chosen: Mapping[str, str], report: Report) -> FileLayout:
    return FileLayout("charges", dict(chosen), _is_header)


def meanings() -> dict[str, str]:
    """What the owner may say that a column is, each with its label."""
    return {
        "phone": _("phone"),
        "email": _("email"),
        "name": _("name"),
        "number": _("reference"),
        "concept": _("concept"),
        "total": _("amount"),
        "due": _("Left to pay"),
        "due_on": _("due date"),
        "currency": _("currency"),
        "status": _("status"),
    }


def run(data: bytes, how: FileImport) -> None:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    rows = how.rows(data, needs=_("phone or email, reference, amount"), most=MOST_ROWS)
    figures = [row.cells[column] for row in rows for column in AMOUNT_FROM if column in row.cells]
    business = Business.current()
    order = dates.order_of((row.text("due_on") for row in rows), usually_day_first=business.writes_the_day_first)
    reader = _Reader(how.report, business, how.mark or amounts.decimal_mark(figures), order)
    for position, row in enumerate(rows):
        how.progress(READING_SHARE * position / len(rows))
        reader.add(row)
    entries = list(reader.entries.values())
    _describe(entries, reader, how.report)
    if how.may_write:
        # Money on account pays the charge that was entered first.
        for position, entry in enumerate(sorted(entries, key=lambda entry: entry.due_on or date.max)):
            how.progress(READING_SHARE + (1 - READING_SHARE) * position / len(entries))
            _write(entry, how.report, how.user)


class _BadColumn(Exception):
    def __init__(self, column: str, problem: object) -> None:
        super().__init__(str(problem))
        self.column = column


@dataclass
class _Reader:
    report: Report
    business: Business
    mark: str | None
    date_order: str | None
    entries: dict[str, Entry] = dataclasses.field(default_factory=dict)  # by reference, in capitals
    new_clients: dict[str, Client] = dataclasses.field(default_factory=dict)  # by phone
    not_owed: list[int] = dataclasses.field(default_factory=list)  # the numbers of rows, as the next has
    paid_only_there: list[int] = dataclasses.field(default_factory=list)

    def add(self, row: Row) -> None:
        if is_a_total(row, of=AMOUNT_FROM):
            return
        try:
            self._add(row)
        except _BadColumn as problem:
            self.report.refuse(row, problem.column, problem)

    def _add(self, row: Row) -> None:
        reference = self._reference(row)
        known = Charge.objects.select_related("conversation").with_reference(reference)
        amount_column = _first_filled(row, AMOUNT_FROM)
        amount = self._amount(row, amount_column) if self._is_owed(row) else Decimal(0)
        if known and known.due > amount and (amount_column == "due" or not amount):
            self.paid_only_there.append(row.number)
        if not amount:
            self.not_owed.append(row.number)
            return
        client = self._client(row)
        if known and known.conversation.client_id != client.pk:
            raise _BadColumn(_first_filled(row, REFERENCE_FROM), _("Another client's charge has this reference."))
        concept = one_line(row.text("concept"))[:LONGEST_TEXT]
        entry = Entry(client, reference, concept, amount, amount_column == "due", self._due_on(row), known)
        first = self.entries.setdefault(reference.upper(), entry)
        # A program that exports a row for each line of an invoice repeats its total. Lines with their own are refused.
        if (first.client, first.amount) != (client, amount) or (first.concept != concept and amount_column == "amount"):
            raise _BadColumn(
                _first_filled(row, REFERENCE_FROM), _("An earlier row has this reference, with other values.")
            )

    def _reference(self, row: Row) -> str:
        column = _first_filled(row, REFERENCE_FROM)
        reference = one_line(row.text(column))
        if not 0 < len(reference) <= LONGEST_REFERENCE:
            problem = _("Each row needs a reference, of up to %(most)s characters.")
            raise _BadColumn(column, problem % {"most": LONGEST_REFERENCE})
        return reference

    def _is_owed(self, row: Row) -> bool:
        """A status that we do not know is refused, because it may mean paid."""
        status, paid = plain(row.text("status")), plain(row.text("paid"))
        if status and status not in WORDS["is_owed"] + WORDS["is_not_owed"]:
            problem = _("“%(cell)s” does not say whether it is owed. Write “unpaid” or “paid”.")
            raise _BadColumn("status", problem % {"cell": row.text("status")})
        if paid not in [*WORDS["agrees"], *WORDS["refuses"], ""] and "due" not in row.cells:
            raise _BadColumn("paid", _("Write yes or no, or add a column with what is left to pay."))
        return status not in WORDS["is_not_owed"] and ("due" in row.cells or paid not in WORDS["agrees"])

    def _amount(self, row: Row, column: str) -> Decimal:
        currency = self.business.currency
        said = row.text("currency")
        is_another_code = re.fullmatch("[A-Za-z]{3}", said) and said.upper() != currency
        if is_another_code or amounts.names_another_currency(said, currency):
            raise _BadColumn("currency", _("The business charges in %(currency)s.") % {"currency": currency})
        try:
            amount = amounts.number(row.cells[column], mark=self.mark, currency=currency)
            if 0 < amount < charges.LARGEST:
                amount = money.rounded(amount, currency)
            if amount:
                charges.check_amount(amount, currency)
        except BadCell as problem:
            raise _BadColumn(column, problem) from problem
        except ValidationError as error:
            raise _BadColumn(column, error.messages[0]) from error
        return amount

    def _due_on(self, row: Row) -> date | None:
        written = row.text("due_on")
        if written in WORDS["not_given"]:
            return None
        try:
            return dates.day(written, order=self.date_order)
        except BadCell as problem:
            raise _BadColumn("due_on", problem) from problem

    def _client(self, row: Row) -> Client:
        column = _first_filled(row, ("phone", "email"))
        if column == "email":
            found = (
                Client.objects.exclude(email="")
                .exclude(conversation__sandbox=True)
                .filter(email__iexact=row.text("email"))
            )
            if len(found) != 1:
                raise _BadColumn(column, _("No client has this email, or several have. Give their phone."))
            return found[0]
        try:
            phone = identity.typed_phone_key(row.text("phone"), self.business.region)
        except ValueError as problem:
            raise _BadColumn(column, problem) from problem
        if known := identity.clients_known_as(phone=phone, user=None):
            return known[0]
        return self.new_clients.setdefault(phone, Client(phone=phone, name=one_line(row.text("name"))[:LONGEST_TEXT]))


def _is_header(found: set[str]) -> bool:
    return not any(found.isdisjoint(one_of) for one_of in (("phone", "email"), REFERENCE_FROM, AMOUNT_FROM))


def _first_filled(row: Row, columns: tuple[str, ...]) -> str:
    """Or else the first that the file has."""
    present = [column for column in columns if column in row.cells]
    return next((column for column in present if row.text(column)), present[0])


def _describe(entries: list[Entry], reader: _Reader, report: Report) -> None:
    def shown(value: object) -> str:
        if isinstance(value, Decimal):
            return reader.business.money(value)
        return date_format(value) if isinstance(value, date) else str(value or "—")

    report.created = sum(entry.known is None for entry in entries)
    report.updated = sum(bool(entry.changes) for entry in entries)
    report.unchanged = len(entries) - report.created - report.updated
    report.sample = [[_("client"), *(meanings()[column] for column in ("number", "concept", "total", "due_on"))]]
    for entry in entries[:SHOWN_ROWS]:
        values = (entry.client, entry.reference, entry.concept, entry.amount, entry.due_on)
        report.sample.append([shown(value) for value in values])
    report.changes = [
        [entry.reference, meanings()[name], shown(getattr(entry.known, name)), shown(value)]
        for entry in entries
        for name, value in entry.changes.items()
    ][:MOST_CHANGES_SHOWN]
    if reader.not_owed:
        note = _("Left out because they are paid, voided or for nothing: rows %(rows)s.")
        report.notes.append(note % {"rows": Report.listed(reader.not_owed)})
    if reader.paid_only_there:
        warning = _("Less is owed in the file than here, in rows %(rows)s. Record those payments, or void the charges.")
        report.warnings.append(warning % {"rows": Report.listed(reader.paid_only_there)})
    if reader.new_clients:
        warning = _("Phones that no client has, and that become new clients: %(count)s.")
        report.warnings.append(warning % {"count": len(reader.new_clients)})


def _write(entry: Entry, report: Report, user: User | None) -> None:
    """One that somebody has entered or voided since the file was read is left out, and reported."""
    if entry.known and not entry.changes:
        return
    try:
        with transaction.atomic():
            if charge := entry.known:
                charges.edit(charge, entry.changes)
            else:
                client = entry.client
                if client.pk is None:
                    client = Client.objects.get_or_create(phone=client.phone, defaults={"name": client.name})[0]
                details = {"concept": entry.concept, "reference": entry.reference}
                charge, _is_new = charges.create_charge(client, entry.amount, due_on=entry.due_on, **details)
            if user:
                audit.record(user, charge, _("Imported"))
    except charges.ChargeRefused as refusal:
        report.warnings.append(f"{entry.reference}: {refusal}")
