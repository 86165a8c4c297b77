"""The entry point behind `manage.py` and `mostrador`."""

import contextlib
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config.postgres import PostgresError, PrivateCluster

WITHOUT_DATABASE = {"help", "--help", "-h", "version", "--version", "check", "collectstatic", "spectacular"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        with contextlib.ExitStack() as stack:
            if settings.PRIVATE_POSTGRES and command not in WITHOUT_DATABASE and "--help" not in sys.argv:
                stack.enter_context(PrivateCluster(settings.DATA_DIR).in_use())
                stack.callback(_disconnect)
            execute_from_command_line(sys.argv)
    except (PostgresError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")


def _disconnect() -> None:
    from config.db.base import close_pools

    close_pools()
