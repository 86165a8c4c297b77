"""Plain SQL for the queries that every message makes.

Composing a query in the ORM costs about three times what running it does, and a burst is bound by that.
Everywhere else, use the ORM.
"""

from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

M = TypeVar("M", bound=Model)


def select(model: type[M], clauses: str, *params: Any) -> list[M]:
    """`clauses` is what follows WHERE."""
    return list(model._default_manager.raw(f"SELECT * FROM {model._meta.db_table} WHERE {clauses}", params))


def update(model: type[Model], values: dict[str, Any], where: str, *params: Any) -> int:
    """Returns how many rows changed. `values` are by field name, with an id for a foreign key."""
    fields: list[Any] = [model._meta.get_field(name) for name in values]
    with connection.cursor() as cursor:
        prepared = [f.get_db_prep_save(value, cursor.db) for f, value in zip(fields, values.values(), strict=True)]
        columns = ", ".join(f'"{field.column}" = %s' for field in fields)
        cursor.execute(f"UPDATE {model._meta.db_table} SET {columns} WHERE {where}", [*prepared, *params])
        return int(cursor.rowcount)


def values(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())
