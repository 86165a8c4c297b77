"""Queries that run so often that planning them would cost as much as running them."""

from collections.abc import Mapping
from typing import Any

import psycopg
from django.db import connection


def run(sql: str, values: Mapping[str, object]) -> psycopg.Cursor[Any]:
    """Runs it as a prepared statement, whose plan Postgres keeps for the connection. Django's cursors never prepare."""
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return psycopg.Cursor(connection.connection).execute(sql, values, prepare=True)
