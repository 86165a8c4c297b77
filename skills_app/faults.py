"""Tells a fault of the moment from one that would happen again."""

from django.db import InterfaceError, InternalError, OperationalError

# Postgres's codes for a broken connection, a deadlock, no free connection, a lock wait and a server that is stopping.
PASSING_CODES = ("08", "40", "53300", "55P03", "57P")


# The server ended a transaction that sat idle, as happens to those of a process that is frozen.
LEFT_IDLE = "25P03"


def is_passing(error: BaseException) -> bool:
    """Whether the database was away or busy. It is no fault of the code that met it, which should run again."""
    code = getattr(error.__cause__, "sqlstate", None)  # there is none when the server never answered
    if isinstance(error, OperationalError | InterfaceError):
        return code is None or code.startswith(PASSING_CODES)
    return isinstance(error, InternalError) and code == LEFT_IDLE
