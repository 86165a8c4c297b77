"""The threads of one worker process. A task only hands them work, so it never keeps the next task waiting."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

import structlog
from django.db import connection

log = structlog.get_logger()


class Crew:
    """A bounded pool that runs each key's work once at a time. Each kind of work has its own, so none starves."""

    def __init__(self, name: str, size: int) -> None:
        self.name, self.size = name, size
        self._threads = ThreadPoolExecutor(size, name)  # they start on first use, which is after the fork
        self._busy: set[Hashable] = set()
        self._guard = threading.Lock()

    @property
    def room(self) -> int:
        return self.size - len(self._busy)

    def start(self, key: Hashable, work: Callable[[], object]) -> None:
        with self._guard:
            if key in self._busy:
                return
            self._busy.add(key)
        self._threads.submit(self._run, key, work)

    def _run(self, key: Hashable, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception:
            log.exception("work_failed", crew=self.name)
        finally:
            connection.close()
            with self._guard:
                self._busy.discard(key)
