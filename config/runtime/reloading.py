"""Brings what is saved on the Connect page to every running process, with no restart."""

import contextlib
import threading
import time
from typing import Any

from django.db import Error, connection

from conversations.models import Credential

EVERY_SECONDS = 1.0
REACHES_ALL_IN_SECONDS = 1.2


def start(**_signal: Any) -> None:
    """Loads the credentials now, and then again and again in a thread."""

    def run() -> None:
        while True:
            time.sleep(EVERY_SECONDS)
            load()

    load()
    threading.Thread(target=run, daemon=True).start()


def load() -> None:
    """While the database cannot be read, the last values stay in force."""
    with contextlib.suppress(Error):
        Credential.load()
    connection.close()
