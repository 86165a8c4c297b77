"""Imports clients by phone number: all of them or none. An empty cell leaves what is on record."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.importing import categories
from commerce.importing.report import SHOWN_ROWS, Report
from common import tables
from conversations.models import Business, Client, ClientCategory
from conversations.receiving import identity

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
    }
)
PHONE_FROM = ("whatsapp", "mobile", "phone")
FIELDS = ("name", "company", "email", "tax_id", "delivery_address", "category")


def run(data: bytes, *, apply: bool, mark: str | None, progress: Callable[[float], None]) -> Report:
    region, report = Business.current().region, Report()
    table = tables.read(
        data,
        field_of=COLUMNS,
        is_header=lambda found: len(found) > 1 and bool(found & set(PHONE_FROM)),
        needs=_("phone, name"),
    )
    report.mention_ignored(table)
    entries: dict[str, dict[str, str]] = {}
    for position, row in enumerate(table.rows):
        progress(0.6 * position / len(table.rows))
        columns = [field for field in PHONE_FROM if field in row.cells]
        column = next((field for field in columns if row.text(field)), columns[0])
        values = {field: " ".join(row.text(field).split()) for field in FIELDS}
        values["name"] = f"{values['name']} {row.text('surname')}".strip()
        values = {field: value for field, value in values.items() if value}
        for field, value in values.items():
            try:
                model, name = (ClientCategory, "name") if field == "category" else (Client, field)
                model._meta.get_field(name).run_validators(value)  # type: ignore[union-attr]
            except ValidationError as error:
                report.refuse(row, field, error.messages[0])
        try:
            if entries.setdefault(identity.typed_phone_key(row.text(column), region), values) != values:
                report.refuse(row, column, _("This phone is also in an earlier row, with other values."))
        except ValueError as problem:
            report.refuse(row, column, problem)
    report.updated = Client.objects.filter(phone__in=entries).count()
    report.created = len(entries) - report.updated
    header = [str(Client._meta.get_field(field).verbose_name) for field in ("phone", *FIELDS)]  # type: ignore[union-attr]
    report.sample = [
        header,
        *([phone, *(v.get(f, "") for f in FIELDS)] for phone, v in list(entries.items())[:SHOWN_ROWS]),
    ]
    if apply and not report.errors:
        _write(entries)
    return report


@transaction.atomic
def _write(entries: dict[str, dict[str, str]]) -> None:
    category_ids = categories.ids_of({values.get("category", "") for values in entries.values()})
    known = Client.objects.in_bulk(entries, field_name="phone")
    clients = []
    for phone, values in entries.items():
        client = known.get(phone) or Client(phone=phone)
        for field, value in values.items():
            setattr(client, *(("category_id", category_ids[value]) if field == "category" else (field, value)))
        client.refresh_search_text()
        clients.append(client)
    Client.objects.bulk_create(
        clients, batch_size=2000, update_conflicts=True, unique_fields=["phone"], update_fields=[*FIELDS, "search_text"]
    )
