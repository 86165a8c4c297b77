"""Imports clients by phone number: all of them or none. An empty cell leaves what is on record."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Field
from django.utils.formats import localize
from django.utils.translation import gettext as _

from commerce.importing import amounts, categories, client_consents, vcards
from commerce.importing.amounts import BadCell
from commerce.importing.file_import import FileImport
from commerce.importing.layouts import WORDS, FileLayout, is_a_total
from commerce.importing.price_lists import product_changes
from commerce.importing.report import MOST_CHANGES_SHOWN, SHOWN_ROWS, Report
from commerce.models import Account
from commerce.payments import accounts
from common import transactions
from common.reading.tables import Row
from common.text import join_filled, one_line, plain
from conversations import money
from conversations.clients import identity
from conversations.models import Alias, Business, Client, ClientCategory

PHONE_FROM = ("whatsapp", "mobile", "phone")  # the first that a row fills is used
SEVERAL = ":::"  # between the values of one cell, in Google Contacts
FIELDS = ("name", "company", "email", "tax_id", "delivery_address", "category")
BALANCES = ("balance", "opening")  # the first that a row fills is used
BALANCE_CEILING = 10**14
# As accounting programs write one: "-$ 1.500,00", "(1.500,00)" or "1.500,00-". The "1500.-" of a price is not.
NEGATIVE = re.compile(r"[-−](.+)|\((.+)\)|(.*\d) ?-")
BATCH = 2000
READING_SHARE = 0.6  # of the progress bar
Values = dict[str, str]  # by field, without the empty ones


def layout_for(chosen: Mapping[str, str], report: Report) -> FileLayout:
    return FileLayout("clients", dict(chosen), _is_header)


def meanings() -> dict[str, str]:
    """What the owner may say that a column is, each with its label."""
    labels = {field: str(_client_field(field).verbose_name) for field in ("phone", *FIELDS)}
    return labels | {
        "mobile": _("mobile phone"),
        "surname": _("surname"),
        "balance": _("balance now"),
        "opening": _("opening balance"),
        "consent": _("accepts offers"),
    }


def run(data: bytes, how: FileImport) -> None:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    if is_vcard := vcards.is_one(data):
        rows = vcards.read(data)
        how.layout.check_chosen()  # it has no columns, so any that was chosen is an error
    else:
        rows = how.rows(data, needs=_("phone, name"))
    business = Business.current()
    report = how.report
    mark = how.mark or amounts.decimal_mark(row.cells.get(column, "") for row in rows for column in BALANCES)
    reader = _Reader(report, business, mark, is_an_address_book=is_vcard or how.layout.platform is not None)
    for position, row in enumerate(rows):
        how.progress(READING_SHARE * position / len(rows))
        if not is_a_total(row, of=BALANCES):
            reader.add(row)
    if reader.skipped:
        note = _("Skipped because their phone is missing, impossible or repeated: rows %(rows)s.")
        report.notes.append(note % {"rows": Report.listed(reader.skipped)})
    by_phone = _under_their_own_phones(reader.by_phone, report)
    if any("balance" in values for values in by_phone.values()):
        report.notes.append(_("A balance is taken as all that the client owes now, with what they have ordered here."))
    report.sample = _sample(by_phone)
    report.warnings += categories.warnings({values.get("category", "") for values in by_phone.values()})
    report.warnings += client_consents.settle(by_phone)
    _count_changes(by_phone, report, business)
    if how.may_write:
        _write(by_phone, business, how.user)


@dataclass
class _Reader:
    report: Report
    business: Business
    mark: str | None
    is_an_address_book: bool  # then it has people with no phone, short numbers and doubles, and none is an error
    by_phone: dict[str, Values] = dataclasses.field(default_factory=dict)
    skipped: list[int] = dataclasses.field(default_factory=list)

    def add(self, row: Row) -> None:
        values = _values(row, Report() if self.is_an_address_book else self.report)
        values |= _balance(row, self.report, mark=self.mark, currency=self.business.currency)
        values |= client_consents.read(row, self.report)
        column = _phone_column(row)
        try:
            phone = identity.typed_phone_key(_first(row, column), self.business.region)
            if self.by_phone.setdefault(phone, values) != values:
                self.by_phone[phone] |= client_consents.refusal_in(values)
                raise ValueError(_("This phone is also in an earlier row, with other values."))
        except ValueError as problem:
            if self.is_an_address_book:
                self.skipped.append(row.number)
            else:
                self.report.refuse(row, column, problem)


def _is_header(found: set[str]) -> bool:
    return len(found) > 1 and not found.isdisjoint(PHONE_FROM)


def _first(row: Row, column: str) -> str:
    return one_line(row.text(column).partition(SEVERAL)[0].replace("\n", ", ")).strip(", ")


def _count_changes(by_phone: dict[str, Values], report: Report, business: Business) -> None:
    known = list(Client.objects.filter(phone__in=by_phone).select_related("category"))
    accounts_now = Account.objects.filter(client__in=known, currency=business.currency)
    figures = {account["client"]: account for account in accounts_now.values("client", *BALANCES)}
    last_words = client_consents.stored(known)
    labels = meanings()
    for client in known:
        stored = {field: str(getattr(client, field) or "") for field in FIELDS}
        owed = figures.get(client.pk, dict.fromkeys(BALANCES, 0))
        stored |= {field: localize(owed[field]) for field in BALANCES}
        stored["consent"] = last_words.get(client.pk, "")
        changes = []
        for field, new in by_phone[client.phone or ""].items():
            if field in BALANCES:
                is_the_same = owed[field] == Decimal(new)
            elif field == "category":
                is_the_same = plain(stored[field]) == plain(new)
            else:
                is_the_same = stored[field] == new
            if not is_the_same:
                changes.append([str(client), labels[field], product_changes.shown(stored[field]), new])
        if changes:
            report.updated += 1
        report.changes += changes[: max(0, MOST_CHANGES_SHOWN - len(report.changes))]
    report.created = len(by_phone) - len(known)
    report.unchanged = len(known) - report.updated


def _phone_column(row: Row) -> str:
    columns = [field for field in PHONE_FROM if field in row.cells]
    return next((column for column in columns if row.text(column)), columns[0])


def _values(row: Row, report: Report) -> Values:
    """Without those that it refuses."""
    values = {field: _first(row, field) for field in FIELDS}
    values["name"] = join_filled(" ", [values["name"], row.text("middle_name"), row.text("surname")])
    if values["delivery_address"]:
        values["delivery_address"] = join_filled(", ", [values["delivery_address"], row.text("city")])
    filled = {field: value for field, value in values.items() if value}
    for field, value in list(filled.items()):
        stored_in: Any = ClientCategory._meta.get_field("name") if field == "category" else _client_field(field)
        try:
            stored_in.run_validators(value)
        except ValidationError as error:
            report.refuse(row, field, error.messages[0])
            del filled[field]
    return filled


def _balance(row: Row, report: Report, *, mark: str | None, currency: str) -> Values:
    column = next((column for column in BALANCES if row.text(column) not in WORDS["not_given"]), None)
    if column is None:
        return {}
    cell = row.cells[column]
    negative = NEGATIVE.fullmatch(cell) if isinstance(cell, str) else None
    unsigned = next(part for part in negative.groups() if part) if negative else cell
    try:
        number = amounts.number(unsigned, mark=mark, currency=currency)
        if abs(number) >= BALANCE_CEILING:
            raise BadCell(_("“%(cell)s” is not a possible balance.") % {"cell": row.text(column)})
    except BadCell as problem:
        report.refuse(row, column, problem)
        return {}
    return {column: str(money.rounded(-number if negative else number, currency))}


def _sample(by_phone: dict[str, Values]) -> list[list[str]]:
    optional = [field for field in (*BALANCES, "consent") if any(field in values for values in by_phone.values())]
    labels = {field: meanings()[field] for field in ("phone", *FIELDS, *optional)}
    first = [{"phone": phone, **values} for phone, values in list(by_phone.items())[:SHOWN_ROWS]]
    return [list(labels.values()), *([values.get(field, "") for field in labels] for values in first)]


def _client_field(name: str) -> "Field[Any, Any]":
    field = Client._meta.get_field(name)
    assert isinstance(field, Field)
    return field


@transaction.atomic
def _write(by_phone: dict[str, Values], business: Business, user: User | None) -> None:
    transactions.allow_long_work()
    category_ids = categories.ids_of({values.get("category", "") for values in by_phone.values()})
    known = Client.objects.in_bulk(by_phone, field_name="phone")
    clients = []
    for phone, values in by_phone.items():
        client = known.get(phone) or Client(phone=phone)
        for field, value in values.items():
            if field == "category":
                client.category_id = category_ids[value]
            elif field in FIELDS:
                setattr(client, field, value)
        client.refresh_search_text()
        clients.append(client)
    changed = [*FIELDS, "search_text"]
    Client.objects.bulk_create(clients, BATCH, update_conflicts=True, unique_fields=["phone"], update_fields=changed)
    with_one = list(zip(clients, by_phone.values(), strict=True))
    client_consents.write({client.pk: values for client, values in with_one})
    openings = {client.pk: Decimal(values["opening"]) for client, values in with_one if "opening" in values}
    balances = {client.pk: Decimal(values["balance"]) for client, values in with_one if "balance" in values}
    accounts.set_imported(openings=openings, balances=balances, business=business, user=user)


def _under_their_own_phones(by_phone: dict[str, Values], report: Report) -> dict[str, Values]:
    """A row for a record that staff have merged into another is about that other. Their balances add up."""
    aliases = Alias.objects.filter(key__in=by_phone).exclude(key__in=Client.objects.exclude(phone=None).values("phone"))
    own_phones = {alias: phone for alias, phone in aliases.values_list("key", "client__phone") if phone}
    joined = {phone: values for phone, values in by_phone.items() if phone not in own_phones}
    for alias, phone in own_phones.items():
        merged, own = by_phone[alias], joined.get(phone, {})
        joined[phone] = merged | own | client_consents.refusal_in(merged)
        for field in joined[phone].keys() & set(BALANCES):
            joined[phone][field] = str(Decimal(merged.get(field, 0)) + Decimal(own.get(field, 0)))
        note = _("%(merged)s was merged into %(phone)s, so its row is taken as that client's.")
        report.notes.append(note % {"merged": alias, "phone": phone})
    return joined
