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
from commerce.importing.layouts import WORDS, FileLayout, is_a_total
from commerce.importing.price_lists import product_changes
from commerce.importing.report import MOST_CHANGES_SHOWN, SHOWN_ROWS, Report
from commerce.models import Account
from commerce.payments import accounts
from common import transactions
from common.reading import tables
from common.reading.tables import Row
from common.text import join_filled, one_line, plain
from conversations import money
from conversations.clients import identity
from conversations.models import Alias, Business, Client, ClientCategory
from conversations.workers.jobs import Progress

PHONE_FROM = ("whatsapp", "mobile", "phone")  # the first that a row fills is used
SEVERAL = ":::"  # between the values of one cell, in Google Contacts
FIELDS = ("name", "company", "email", "tax_id", "delivery_address", "category")
BALANCE_CEILING = 10**14
# As accounting programs write one: "-$ 1.500,00", "(1.500,00)" or "1.500,00-". The "1500.-" of a price is not.
NEGATIVE = re.compile(r"[-−](.+)|\((.+)\)|(.*\d) ?-")
BATCH = 2000
READING_SHARE = 0.6  # of the progress bar
Values = dict[str, str]  # by field, without the empty ones


def layout_for(chosen: Mapping[str, str]) -> FileLayout:
    return FileLayout("clients", dict(chosen), _is_header)


def meanings() -> dict[str, str]:
    """What the owner may say that a column is, each with its label."""
    labels = {field: str(_client_field(field).verbose_name) for field in ("phone", *FIELDS)}
    return labels | {
        "mobile": _("mobile phone"),
        "surname": _("surname"),
        "balance": _("opening balance"),
        "consent": _("accepts offers"),
    }


def run(
    data: bytes, *, apply: bool, mark: str | None, progress: Progress, layout: FileLayout, user: User | None
) -> Report:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    if is_vcard := vcards.is_one(data):
        table = vcards.read(data)
    else:
        table = tables.read(data, fields_of=layout.fields_of, is_header=_is_header, needs=_("phone, name"))
    layout.check_chosen()
    business = Business.current()
    balances = [row.cells["balance"] for row in table.rows if "balance" in row.cells]
    report = Report()
    report.mention_ignored(table)
    reader = _Reader(report, business, mark or amounts.decimal_mark(balances), is_vcard or layout.platform is not None)
    for position, row in enumerate(table.rows):
        progress(READING_SHARE * position / len(table.rows))
        if not is_a_total(row, of=["balance"]):
            reader.add(row)
    by_phone = reader.by_phone
    if reader.skipped:
        note = _("Skipped because their phone is missing, impossible or repeated: rows %(rows)s.")
        report.notes.append(note % {"rows": Report.listed(reader.skipped)})
    if balances and not report.errors:
        report.notes.append(_("A balance is taken as the opening one. Orders and payments made here are added to it."))
    report.sample = _sample(by_phone)
    report.warnings += categories.warnings({values.get("category", "") for values in by_phone.values()})
    report.warnings += client_consents.settle(by_phone)
    _count_changes(by_phone, report, business)
    if apply and not report.errors:
        _write(by_phone, business, user)
    return report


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
    openings = dict(accounts_now.values_list("client", "opening"))
    last_words = client_consents.stored(known)
    labels = meanings()
    for client in known:
        stored = {field: str(getattr(client, field) or "") for field in FIELDS}
        stored["balance"] = localize(openings.get(client.pk, 0))
        stored["consent"] = last_words.get(client.pk, "")
        changes = []
        for field, new in by_phone[client.phone or ""].items():
            if field == "balance":
                is_the_same = openings.get(client.pk, 0) == Decimal(new)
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
    if "balance" not in row.cells or row.text("balance") in WORDS["not_given"]:
        return {}
    cell = row.cells["balance"]
    negative = NEGATIVE.fullmatch(cell) if isinstance(cell, str) else None
    unsigned = next(part for part in negative.groups() if part) if negative else cell
    try:
        number = amounts.number(unsigned, mark=mark, currency=currency)
        if abs(number) >= BALANCE_CEILING:
            raise BadCell(_("“%(cell)s” is not a possible balance.") % {"cell": row.text("balance")})
    except BadCell as problem:
        report.refuse(row, "balance", problem)
        return {}
    return {"balance": str(money.rounded(-number if negative else number, currency))}


def _sample(by_phone: dict[str, Values]) -> list[list[str]]:
    optional = [field for field in ("balance", "consent") if any(field in values for values in by_phone.values())]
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
    by_phone = _under_their_own_phones(by_phone)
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
    openings = {client.pk: Decimal(values["balance"]) for client, values in with_one if "balance" in values}
    accounts.set_openings(openings, business, user=user)


def _under_their_own_phones(by_phone: dict[str, Values]) -> dict[str, Values]:
    """A row for a record that staff have merged into another must not make that record again."""
    aliases = Alias.objects.filter(key__in=by_phone).exclude(key__in=Client.objects.exclude(phone=None).values("phone"))
    own_phones = {alias: phone for alias, phone in aliases.values_list("key", "client__phone") if phone}
    joined = {phone: values for phone, values in by_phone.items() if phone not in own_phones}
    for alias, phone in own_phones.items():
        own = joined.get(phone, {})
        joined[phone] = by_phone[alias] | own | client_consents.refusal_in(by_phone[alias])
        # The merge added their opening balances, so one of the two cannot stand for both.
        if "balance" in own and "balance" in by_phone[alias]:
            joined[phone]["balance"] = str(Decimal(own["balance"]) + Decimal(by_phone[alias]["balance"]))
        elif "balance" not in own:
            joined[phone].pop("balance", None)
    return joined
