"""Keeps the web server and the worker cluster running, and stops them together."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import structlog

PR_SET_PDEATHSIG = 1
STARTING_SECONDS = 60
STALLED_SECONDS = 15  # longer than a tick can wait for a database connection
log = structlog.get_logger()


@dataclass
class Child:
    name: str
    command: list[str]
    env: dict[str, str]
    pulse: Path | None = None  # a file that it touches every second while it works
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    started: float = field(default=0, init=False)

    def start(self) -> None:
        if self.pulse:
            self.pulse.unlink(missing_ok=True)
        # Its own process group: Ctrl-C reaches only `serve`, and one signal reaches all of the child's descendants.
        self.process = subprocess.Popen(
            self.command, env=self.env, stdin=subprocess.DEVNULL, process_group=0, preexec_fn=_stop_with_parent
        )
        self.started = time.time()

    def keep_running(self) -> None:
        assert self.process
        problem = "exited" if self.process.poll() is not None else "stalled" if self._stalled() else ""
        if problem and time.time() - self.started > 2:
            log.error("restarting", child=self.name, problem=problem, code=self.process.returncode)
            self.kill()
            self.start()

    def ask_to_stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.terminate()

    def wait(self, until: float) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            if self.process:
                self.process.wait(max(0, until - time.monotonic()))

    def kill(self) -> None:
        """Its orphans too: django-q's carry on without their parent."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _stalled(self) -> bool:
        if self.pulse is None:
            return False
        if not self.pulse.exists():
            return time.time() - self.started > STARTING_SECONDS
        return time.time() - self.pulse.stat().st_mtime > STALLED_SECONDS


def _stop_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
