"""The threads of one worker process. A task only hands them work, so it never keeps the next task waiting."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

import structlog
from django.db import connection

log = structlog.get_logger()


class Pool:
    """A fixed number of threads that run each key's work once at a time."""

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.size = size
        self._threads = ThreadPoolExecutor(size, name)  # they start on first use, which is after the fork
        self._busy: set[Hashable] = set()
        self._guard = threading.Lock()

    @property
    def busy(self) -> int:
        return len(self._busy)

    @property
    def room(self) -> int:
        return self.size - self.busy

    def start(self, key: Hashable, work: Callable[[], object]) -> None:
        """Does nothing if work with this key is already running or waiting."""
        with self._guard:
            if key in self._busy:
                return
            self._busy.add(key)
        self._threads.submit(self._run, key, work)

    def _run(self, key: Hashable, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception:
            log.exception("work_failed", pool=self.name)
        finally:
            connection.close()
            with self._guard:
                self._busy.discard(key)


# One for each kind of work, so that a slow model cannot hold up sends, nor a slow alert a reply.
TURNS = Pool("turn", 150)
SENDS = Pool("send", 16)
CHORES = Pool("chore", 8)
WEBHOOKS = Pool("webhook", 4)
JOBS = Pool("job", 2)  # a run of scenarios, and a download
