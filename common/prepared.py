"""SQL that runs so often that planning it would cost as much as running it.

It runs as a prepared statement, whose plan Postgres keeps for the connection. Django's own cursors never prepare.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import psycopg
from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)
Values = Sequence[object] | Mapping[str, object]


def run(sql: str, values: Values) -> psycopg.Cursor[Any]:
    """The values travel apart from the text, so cast any whose type Postgres cannot tell, as in `%s::bigint`."""
    connection.ensure_connection()
    connection.validate_no_broken_transaction()
    with connection.wrap_database_errors:
        return psycopg.Cursor(connection.connection).execute(sql, values, prepare=True)


def rows(model: type[Row], sql: str, values: Values) -> list[Row]:
    """As `list(model.objects.raw(sql, values))`."""
    cursor = run(sql, values)
    if not (found := cursor.fetchall()):
        return []
    places: dict[str | None, int] = {column.name: place for place, column in enumerate(cursor.description or [])}
    fields = [field for field in model._meta.concrete_fields if field.column in places]
    names = [field.attname for field in fields]
    return [
        model.from_db(connection.alias, names, [_converted(field, row[places[field.column]]) for field in fields])
        for row in found
    ]


def first(model: type[Row], sql: str, values: Values) -> Row | None:
    return next(iter(rows(model, sql, values)), None)


def _converted(field: Any, value: object) -> object:
    return field.from_db_value(value, field, connection) if hasattr(field, "from_db_value") else value
