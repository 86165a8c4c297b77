"""Copies of the database's rows, because putting them back is much quicker than making them again."""

from django.db import IntegrityError, OperationalError, connection, transaction

COLLISIONS = (IntegrityError, OperationalError)  # a key that is taken, or a deadlock
FILLED_BY_MIGRATING = {
    "django_migrations",
    "django_content_type",
    "auth_permission",
    "auth_group",
    "auth_group_permissions",
}


def names():
    """Of the tables that tests fill."""
    return sorted(set(connection.introspection.table_names()) - FILLED_BY_MIGRATING)


def copy():
    """The rows of each, by its name."""
    tables = {}
    with connection.cursor() as cursor:
        for name in names():
            with cursor.copy(f"COPY {name} TO STDOUT") as rows:
                tables[name] = b"".join(rows)
    return tables


def put_back(tables, attempts=5):
    """The browser tests' server goes on working meanwhile, and a row that it adds can get in the way."""
    try:
        _replace_rows(tables)
    except COLLISIONS:
        if attempts == 1:
            raise
        put_back(tables, attempts - 1)


def _replace_rows(tables):
    with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute("; ".join(f"DELETE FROM {name}" for name in tables))
        for name, rows in tables.items():
            if rows:
                with cursor.copy(f"COPY {name} FROM STDIN") as table:
                    table.write(rows)
