"""How long a transaction may sit idle or wait for a lock. Without limits, one frozen process would stop the rest."""

from django.db import connection

# Every connection gets these. The wait for a lock is shorter than the wait for a pooled connection, so a request does
# not fail only because those ahead of it are waiting for a lock.
USUAL_LIMITS = "SET idle_in_transaction_session_timeout = '10s'; SET lock_timeout = '5s'"
NO_LIMITS = "SET idle_in_transaction_session_timeout = 0; SET lock_timeout = 0"


def allow_long_work() -> None:
    """Lets the present transaction compute or wait for minutes between two queries, as an import does."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'; SET LOCAL lock_timeout = '10min'")


def take_turns(name: str) -> None:
    """Waits for any other transaction that gave this name, for where there is no row to lock yet."""
    connection.cursor().execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])
