"""Imports clients by phone number: all of them or none. An empty cell leaves what is on record."""

import re
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Field
from django.utils.translation import gettext as _

from commerce.importing import amounts, categories
from commerce.importing.amounts import BadCell
from commerce.importing.product_rows import NOT_GIVEN, TOTALS
from commerce.importing.report import SHOWN_ROWS, Report
from commerce.payments import accounts
from common import tables
from common.tables import Row
from common.text import one_line, plain
from conversations import money
from conversations.models import Business, Client, ClientCategory
from conversations.receiving import identity
from conversations.workers.jobs import Progress

COLUMNS = tables.by_alias(
    {
        "phone": "telefono, tel, phone, telephone, phone number, numero de telefono",
        "mobile": "celular, cel, movil, mobile, cell",
        "whatsapp": "whatsapp, numero de whatsapp, whatsapp number",
        "name": "nombre, name, contacto, contact, cliente, client, customer,"
        " nombre y apellido, nombre completo, full name",
        "surname": "apellido, apellidos, surname, last name",
        "company": "empresa, company, razon social, negocio, comercio, business",
        "email": "email, e mail, mail, correo, correo electronico",
        "tax_id": "cuit, rut, ruc, rfc, nit, nif, cif, tax id, vat, identificacion fiscal",
        "delivery_address": "direccion, domicilio, address, direccion de entrega, delivery address",
        "category": "categoria, category, lista, lista de precios, price list, tipo de cliente",
        "balance": "saldo, saldo inicial, saldo anterior, deuda, balance, opening balance",
    }
)
PHONE_FROM = ("whatsapp", "mobile", "phone")  # the first that a row fills is used
FIELDS = ("name", "company", "email", "tax_id", "delivery_address", "category")
BALANCE_CEILING = 10**14
# As accounting programs write one: "-$ 1.500,00", "(1.500,00)" or "1.500,00-". The "1500.-" of a price is not.
NEGATIVE = re.compile(r"[-−](.+)|\((.+)\)|(.*\d) ?-")
BATCH = 2000
READING_SHARE = 0.6  # of the progress bar
Values = dict[str, str]  # by field, without the empty ones


def run(data: bytes, *, apply: bool, mark: str | None, progress: Progress) -> Report:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    table = tables.read(
        data,
        field_of=COLUMNS,
        is_header=lambda found: len(found) > 1 and bool(found & set(PHONE_FROM)),
        needs=_("phone, name"),
    )
    business = Business.current()
    balances = [row.cells["balance"] for row in table.rows if "balance" in row.cells]
    mark = mark or amounts.decimal_mark(balances)
    report = Report()
    report.mention_ignored(table)
    by_phone: dict[str, Values] = {}
    for position, row in enumerate(table.rows):
        progress(READING_SHARE * position / len(table.rows))
        if _is_total(row):
            continue
        values = _values(row, report)
        values |= _balance(row, report, mark=mark, currency=business.currency)
        column = _phone_column(row)
        try:
            phone = identity.typed_phone_key(row.text(column), business.region)
        except ValueError as problem:
            report.refuse(row, column, problem)
            continue
        if by_phone.setdefault(phone, values) != values:
            report.refuse(row, column, _("This phone is also in an earlier row, with other values."))
    report.updated = Client.objects.filter(phone__in=by_phone).count()
    report.created = len(by_phone) - report.updated
    report.sample = _sample(by_phone)
    if balances and not report.errors:
        report.notes.append(_("A balance is taken as the opening one. Orders and payments made here are added to it."))
    if apply and not report.errors:
        _write(by_phone, business)
    return report


def _is_total(row: Row) -> bool:
    """A list of balances often ends with their sum."""
    labels = [row.text(column) for column in row.cells if column != "balance" and row.text(column)]
    return len(labels) == 1 and plain(labels[0]) in TOTALS


def _phone_column(row: Row) -> str:
    columns = [field for field in PHONE_FROM if field in row.cells]
    return next((column for column in columns if row.text(column)), columns[0])


def _values(row: Row, report: Report) -> Values:
    values = {field: one_line(row.text(field)) for field in FIELDS}
    values["name"] = f"{values['name']} {row.text('surname')}".strip()
    filled = {field: value for field, value in values.items() if value}
    for field, value in filled.items():
        stored_in: Any = ClientCategory._meta.get_field("name") if field == "category" else _client_field(field)
        try:
            stored_in.run_validators(value)
        except ValidationError as error:
            report.refuse(row, field, error.messages[0])
    return filled


def _balance(row: Row, report: Report, *, mark: str | None, currency: str) -> Values:
    if "balance" not in row.cells or row.text("balance") in NOT_GIVEN:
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
    labels = {field: str(_client_field(field).verbose_name) for field in ("phone", *FIELDS)}
    if any("balance" in values for values in by_phone.values()):
        labels["balance"] = _("opening balance")
    first = [{"phone": phone, **values} for phone, values in list(by_phone.items())[:SHOWN_ROWS]]
    return [list(labels.values()), *([values.get(field, "") for field in labels] for values in first)]


def _client_field(name: str) -> "Field[Any, Any]":
    field = Client._meta.get_field(name)
    assert isinstance(field, Field)
    return field


@transaction.atomic
def _write(by_phone: dict[str, Values], business: Business) -> None:
    category_ids = categories.ids_of({values.get("category", "") for values in by_phone.values()})
    known = Client.objects.in_bulk(by_phone, field_name="phone")
    clients = []
    for phone, values in by_phone.items():
        client = known.get(phone) or Client(phone=phone)
        for field, value in values.items():
            if field == "category":
                client.category_id = category_ids[value]
            elif field != "balance":
                setattr(client, field, value)
        client.refresh_search_text()
        clients.append(client)
    changed = [*FIELDS, "search_text"]
    Client.objects.bulk_create(clients, BATCH, update_conflicts=True, unique_fields=["phone"], update_fields=changed)
    with_one = zip(clients, by_phone.values(), strict=True)
    openings = {client.pk: Decimal(values["balance"]) for client, values in with_one if "balance" in values}
    accounts.set_openings(openings, business)
