"""Finds the faults that stop ordinary alerts too: a database that stores nothing, and no worker.

An ordinary alert is a row that a worker sends. So this runs in the web server, keeps what it knows in memory, and
sends its alert itself.
"""

import math
import random
import threading
import time
from dataclasses import dataclass, field
from enum import StrEnum

import structlog
from django.conf import settings
from django.db import Error, InternalError, OperationalError, connection, transaction
from django.utils import translation
from django.utils.translation import gettext as _
from psycopg.errors import DiskFull

from config.operations import disk
from conversations.models import Business, Client, Conversation, Message
from conversations.monitoring import alerts
from conversations.workers import heartbeat
from skills_app import faults

LOOK_SECONDS = 10
TRIAL_SECONDS = 30  # between two trials of storing a message
FAILURE_COUNTS_FOR_SECONDS = 60  # a full disk still takes the odd row, in room that is left in its files
REPEAT_SECONDS = 3600
log = structlog.get_logger()


class Fault(StrEnum):
    FULL_DISK = "full_disk"
    DATABASE = "database"
    NO_WORKER = "no_worker"


# Before an alert. A restart is no news.
GRACE_SECONDS = {Fault.FULL_DISK: 0, Fault.DATABASE: 30, Fault.NO_WORKER: 300}


@dataclass
class Watchdog:
    failure: Fault = Fault.DATABASE
    failed_at: float = -math.inf
    tried_at: float = -math.inf
    language: str = settings.LANGUAGE_CODE  # the business's, from when it could last be read
    since: dict[Fault, float] = field(default_factory=dict)
    alerted_at: dict[tuple[Fault, str], float] = field(default_factory=dict)  # for each URL

    def note_failure(self, error: Exception) -> None:
        """A message could not be stored. One that met a lock or a restart says nothing about the next."""
        if isinstance(error, OperationalError | InternalError) and not faults.is_passing(error):
            self.failure = _fault_behind(error)
            self.failed_at = time.monotonic()

    def fault(self) -> Fault | None:
        """Returns what keeps a customer's message from being stored and answered now."""
        if settings.PRIVATE_POSTGRES and disk.is_full():
            return Fault.FULL_DISK
        try:
            has_a_worker = heartbeat.worker_is_alive()
            if time.monotonic() - self.tried_at > TRIAL_SECONDS:
                self.tried_at = time.monotonic()
                self.language = Business.current().language
                _try_storing_a_message()
        except Error as error:
            self.note_failure(error)
            return _fault_behind(error)
        if time.monotonic() - self.failed_at < FAILURE_COUNTS_FOR_SECONDS:
            return self.failure
        return None if has_a_worker else Fault.NO_WORKER

    def look(self) -> None:
        """Alerts each URL once an hour while a fault lasts."""
        fault = self.fault()
        connection.close()
        now = time.monotonic()
        self.since = {fault: self.since.get(fault, now)} if fault else {}
        if fault is None or now - self.since[fault] < GRACE_SECONDS[fault]:
            return
        log.error("not_serving", fault=fault)
        with translation.override(self.language):
            title, advice = words(fault)
        for url in alerts.urls():
            is_due = now - self.alerted_at.get((fault, url), -math.inf) > REPEAT_SECONDS
            if is_due and alerts.send(url, title, f"{advice}\n{settings.PUBLIC_BASE_URL}/health"):
                self.alerted_at[fault, url] = now


WATCHDOG = Watchdog()


def start() -> None:
    def run() -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            try:
                WATCHDOG.look()
            except Exception:
                log.exception("watchdog_failed")

    threading.Thread(target=run, daemon=True).start()


def words(fault: Fault) -> tuple[str, str]:
    """Returns what is wrong, and what to do."""
    if fault == Fault.FULL_DISK:
        return _("The disk is full, so messages cannot be stored"), _("Free some space on the database's disk.")
    if fault == Fault.DATABASE:
        return _("The database does not store messages"), _("Run `mostrador doctor` on the server.")
    return _("No worker is running, so nobody is being answered."), _("Look at the server's log.")


def _fault_behind(error: Error) -> Fault:
    return Fault.FULL_DISK if isinstance(error.__cause__, DiskFull) else Fault.DATABASE


@transaction.atomic
def _try_storing_a_message() -> None:
    """Writes the rows of a first message, and takes them back."""
    pk = -random.randrange(1, 2**31)  # so that no id is used up, and two machines do not wait for each other
    client = Client.objects.create(pk=pk, user_id=f"trial:{pk}")
    chat = Conversation.objects.create(pk=pk, client=client, channel=Conversation.Channel.SCENARIO, sandbox=True)
    chat.messages.create(pk=pk, direction=Message.Direction.IN, author=Message.Author.CUSTOMER, text="trial")
    transaction.set_rollback(True)
