"""The entry point behind `manage.py` and `mostrador`."""

import contextlib
import ctypes
import gc
import os
import platform
import signal
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError
from psycopg.errors import UndefinedTable
from psycopg_pool import PoolTimeout

from config.runtime.postgres import PostgresError, PrivateCluster

WITHOUT_DATABASE = {"help", "--help", "-h", "version", "--version", "check", "collectstatic", "spectacular"}
WITHOUT_TABLES = {"serve", "prepare", "migrate", "makemigrations", "makemessages", "backup", "restore"}
FORK_SAFETY = "OBJC_DISABLE_INITIALIZE_FORK_SAFETY"  # without it, macOS crashes a forked worker's first HTTP call
M_ARENA_MAX = -8


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command == "serve":
        _set_up_for_serving()
    # By default SIGTERM ends a process with no clean-up, which would leave the private Postgres running.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        with contextlib.ExitStack() as stack:
            if settings.PRIVATE_POSTGRES and command not in WITHOUT_DATABASE and "--help" not in sys.argv:
                cluster = PrivateCluster(settings.DATA_DIR)
                is_new = not cluster.exists
                # `serve` starts it by itself, while it loads.
                stack.enter_context(cluster.claimed() if command == "serve" else cluster.in_use())
                stack.callback(_disconnect)
                if is_new and command not in WITHOUT_TABLES:
                    execute_from_command_line([sys.argv[0], "migrate", "--verbosity=0"])
            if command not in WITHOUT_DATABASE | WITHOUT_TABLES | {"doctor", "qcluster"} and "--help" not in sys.argv:
                _load_credentials()
            execute_from_command_line(sys.argv)
    except (PostgresError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        if isinstance(error.__cause__, UndefinedTable):
            sys.exit("Error: the database is not set up, or is from an older version. Run `migrate` or `serve`.")
        if isinstance(error.__cause__, PoolTimeout):
            sys.exit("Error: the database does not answer. `doctor` says why.")
        raise


def _set_up_for_serving() -> None:
    if sys.platform == "darwin" and FORK_SAFETY not in os.environ:  # it is read only when a program starts
        os.execve(sys.executable, sys.orig_argv, {**os.environ, FORK_SAFETY: "YES"})
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)  # or it would keep a heap for every few threads
    gc.disable()  # until the product is loaded, because nearly all that loading makes is kept


def _load_credentials() -> None:
    django.setup()
    from config.runtime import reloading

    reloading.load()


def _disconnect() -> None:
    from config.runtime.db.base import close_pools

    close_pools()
