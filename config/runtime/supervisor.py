"""The rest of `serve`: keeps the web server, the workers and the private Postgres running, and stops them together.

Each child is a fork of `serve`, which has loaded the product once for all of them. So they start at once, and share
that memory.
"""

import contextlib
import ctypes
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from pathlib import Path

import structlog

from config.runtime import pulses
from config.runtime.postgres import PostgresError, PrivateCluster
from config.runtime.pulses import Pulse

WORKER = "worker"  # the name of the child that has a pulse
PR_SET_PDEATHSIG = 1
PR_SET_NAME = 15
STOPPING_SECONDS = 15
IDLE_SECONDS_TO_START = 60
SETTLED_SECONDS = 10  # a child with no pulse has started well once it has run for this long
FIRST_PAUSE_SECONDS = 2
MOST_DOUBLINGS = 5
log = structlog.get_logger()


@dataclass
class Child:
    name: str
    run: Callable[[], object]
    pulse_file: Path | None = None
    process: BaseProcess | None = field(default=None, init=False)
    pulse: Pulse | None = field(default=None, init=False)
    workers: dict[int, Pulse] = field(default_factory=dict, init=False)
    started: float = field(default=0, init=False)
    failed_starts: int = field(default=0, init=False)  # in a row
    restart_at: float | None = field(default=None, init=False)

    @property
    def backoff(self) -> int:
        """Each failed start doubles the pause before the next one, and the time that it is given."""
        return 1 << min(self.failed_starts, MOST_DOUBLINGS)

    @property
    def pid(self) -> int:
        assert self.process
        assert self.process.pid
        return self.process.pid

    @property
    def has_succeeded(self) -> bool:
        return self.process is not None and self.process.exitcode == 0

    def start(self) -> None:
        if self.pulse_file:
            self.pulse_file.unlink(missing_ok=True)
        self.process = multiprocessing.get_context("fork").Process(target=self._run_in_the_child)
        self.process.start()
        if self.pulse_file:
            self.pulse = Pulse(self.pulse_file, self.pid, IDLE_SECONDS_TO_START * self.backoff)
        self.started = time.monotonic()
        self.restart_at = None

    def keep_running(self) -> None:
        assert self.process
        if self.restart_at is not None:
            if time.monotonic() >= self.restart_at:
                self.start()
        elif not self.process.is_alive():
            self._plan_restart("exited")
        elif self.pulse and self.pulse.has_stalled():
            self._plan_restart("stalled")
        elif self.pulse_file:
            self._kill_frozen_workers(self.pulse_file)

    def ask_to_stop(self) -> None:
        if self.process and self.process.is_alive():
            self.process.terminate()

    def wait(self, until: float) -> None:
        """Not with `join`, which with a timeout would also wait for the child's own children."""
        while self.process and self.process.is_alive() and time.monotonic() < until:
            time.sleep(0.02)

    def kill(self) -> None:
        """Its orphans too: django-q's carry on without their parent."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self.process.kill()  # it may not have made its group yet
            self.process.join()

    def _run_in_the_child(self) -> None:
        # Its own process group: Ctrl-C reaches only `serve`, and one signal reaches all of the child's descendants.
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if sys.platform == "linux":
            libc = ctypes.CDLL(None)
            libc.prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
            libc.prctl(PR_SET_NAME, self.name.encode())  # as `top` and `ps -e` show it and its descendants
        self.run()

    def _plan_restart(self, problem: str) -> None:
        assert self.process
        has_settled = time.monotonic() - self.started > SETTLED_SECONDS
        had_started = self.pulse.last_beat is not None if self.pulse else has_settled
        self.failed_starts = 0 if had_started else self.failed_starts + 1
        pause = 0 if had_started else FIRST_PAUSE_SECONDS * self.backoff // 2
        log.error("restarting", child=self.name, problem=problem, code=self.process.exitcode, in_seconds=pause)
        self.kill()
        self.restart_at = time.monotonic() + pause

    def _kill_frozen_workers(self, pulse_file: Path) -> None:
        """The cluster then replaces each one, and the other workers' turns are not disturbed."""
        for pid, path in pulses.of_workers(pulse_file).items():
            if not self.workers.setdefault(pid, Pulse(path, pid)).has_stalled():
                continue
            path.unlink()
            del self.workers[pid]
            with contextlib.suppress(ProcessLookupError):
                if os.getpgid(pid) == self.pid:  # or else it has ended, and its id is another's
                    log.error("replacing_frozen_worker", pid=pid)
                    os.kill(pid, signal.SIGKILL)


def run(programs: Mapping[str, Callable[[], object]], postgres: PrivateCluster | None) -> None:
    """Runs each program in a child of that name, until a signal stops them. `postgres` is None if it is not ours."""
    with tempfile.TemporaryDirectory() as folder:
        pulse = Path(folder, "pulse")
        os.environ[pulses.VARIABLE] = str(pulse)
        children = [Child(name, program, pulse if name == WORKER else None) for name, program in programs.items()]
        try:
            for child in children:
                child.start()
            _supervise(children, postgres)
        finally:
            _stop(children)


def treat_stop_signals_as_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it, and that must stay so
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _supervise(children: list[Child], postgres: PrivateCluster | None) -> None:
    while True:
        time.sleep(pulses.LOOK_SECONDS)
        if postgres and not postgres.is_running():
            log.error("restarting", child="postgres")
            try:
                postgres.start()
            except PostgresError as error:
                log.error("postgres_did_not_start", error=str(error))
        for child in children:
            child.keep_running()


def _stop(children: list[Child]) -> None:
    """Turns in flight get a moment to finish. Any that are cut off run again at the next start."""
    until = time.monotonic() + STOPPING_SECONDS
    with contextlib.suppress(KeyboardInterrupt):  # a second Ctrl-C
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.wait(until)
    for child in children:
        child.kill()
