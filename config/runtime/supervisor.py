"""The rest of `serve`: keeps the web server, the workers and the private Postgres running, and stops them together."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from config.runtime import pulses
from config.runtime.postgres import PostgresError, PrivateCluster
from config.runtime.pulses import Pulse

PYTHON = [sys.executable, "-P", "-m"]  # with -P, a `config` in the current folder cannot stand in for ours
PR_SET_PDEATHSIG = 1
STOPPING_SECONDS = 15
IDLE_SECONDS_TO_START = 60
SETTLED_SECONDS = 10  # a child with no pulse has started well once it has run for this long
FIRST_PAUSE_SECONDS = 2
MOST_DOUBLINGS = 5


@dataclass
class Child:
    name: str
    command: list[str]
    env: dict[str, str]
    pulse_file: Path | None = None
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    pulse: Pulse | None = field(default=None, init=False)
    workers: dict[int, Pulse] = field(default_factory=dict, init=False)
    started: float = field(default=0, init=False)
    failed_starts: int = field(default=0, init=False)  # in a row
    restart_at: float | None = field(default=None, init=False)

    @property
    def backoff(self) -> int:
        """Each failed start doubles the pause before the next one, and the time that it is given."""
        return 1 << min(self.failed_starts, MOST_DOUBLINGS)

    def start(self) -> None:
        if self.pulse_file:
            self.pulse_file.unlink(missing_ok=True)
        # Its own process group: Ctrl-C reaches only `serve`, and one signal reaches all of the child's descendants.
        self.process = subprocess.Popen(
            self.command, env=self.env, stdin=subprocess.DEVNULL, process_group=0, preexec_fn=_stop_with_parent
        )
        if self.pulse_file:
            self.pulse = Pulse(self.pulse_file, self.process.pid, IDLE_SECONDS_TO_START * self.backoff)
        self.started = time.monotonic()
        self.restart_at = None

    def keep_running(self) -> None:
        assert self.process
        if self.restart_at is not None:
            if time.monotonic() >= self.restart_at:
                self.start()
        elif self.process.poll() is not None:
            self._plan_restart("exited")
        elif self.pulse and self.pulse.has_stalled():
            self._plan_restart("stalled")
        elif self.pulse_file:
            self._kill_frozen_workers(self.pulse_file)

    def ask_to_stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.terminate()

    def wait(self, until: float) -> None:
        if self.process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(max(0, until - time.monotonic()))

    def kill(self) -> None:
        """Its orphans too: django-q's carry on without their parent."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _plan_restart(self, problem: str) -> None:
        assert self.process
        has_settled = time.monotonic() - self.started > SETTLED_SECONDS
        had_started = self.pulse.last_beat is not None if self.pulse else has_settled
        self.failed_starts = 0 if had_started else self.failed_starts + 1
        pause = 0 if had_started else FIRST_PAUSE_SECONDS * self.backoff // 2
        _log_error("restarting", child=self.name, problem=problem, code=self.process.returncode, in_seconds=pause)
        self.kill()
        self.restart_at = time.monotonic() + pause

    def _kill_frozen_workers(self, pulse_file: Path) -> None:
        """The cluster then replaces each one, and the other workers' turns are not disturbed."""
        assert self.process
        for pid, path in pulses.of_workers(pulse_file).items():
            if not self.workers.setdefault(pid, Pulse(path, pid)).has_stalled():
                continue
            path.unlink()
            del self.workers[pid]
            with contextlib.suppress(ProcessLookupError):
                if os.getpgid(pid) == self.process.pid:  # or else it has ended, and its id is another's
                    _log_error("replacing_frozen_worker", pid=pid)
                    os.kill(pid, signal.SIGKILL)


def _log_error(event: str, **fields: object) -> None:
    """Logging is loaded only now, because it would double the memory of a process that seldom has anything to say."""
    import logging.config

    import structlog

    from config import logs

    as_json = os.environ.get("LOG_FORMAT") != "console"
    logging.config.dictConfig(logs.configure(as_json=as_json, level="INFO"))
    structlog.get_logger().error(event, **fields)


def _stop_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def main(address: str, only: str, data_dir: str) -> None:
    """`only` is empty to run both children, and `data_dir` is empty when the Postgres is not ours."""
    _treat_stop_signals_as_ctrl_c()
    with contextlib.ExitStack() as stack:
        postgres = None
        if data_dir:
            postgres = PrivateCluster(Path(data_dir))
            stack.enter_context(postgres.claimed())
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        children = _children(address, Path(folder, "pulse"))
        if only:
            children = [child for child in children if child.name == only]
        try:
            for child in children:
                child.start()
            _supervise(children, postgres)
        except KeyboardInterrupt:
            pass
        finally:
            _stop(children)


def _treat_stop_signals_as_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it, and that must stay so
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _children(address: str, pulse: Path) -> list[Child]:
    env = {
        "MALLOC_ARENA_MAX": "2",  # glibc would keep a heap for every few threads
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",  # macOS would crash a forked worker's first HTTP call
        **os.environ,
        pulses.VARIABLE: str(pulse),
    }
    web = [*PYTHON, "gunicorn", "config.wsgi", "--config", "python:config.runtime.gunicorn", "--bind", address]
    return [Child("web", web, env), Child("worker", [*PYTHON, "config", "qcluster"], env, pulse)]


def _supervise(children: list[Child], postgres: PrivateCluster | None) -> None:
    while True:
        time.sleep(pulses.LOOK_SECONDS)
        if postgres and not postgres.is_running():
            _log_error("restarting", child="postgres")
            try:
                postgres.start()
            except PostgresError as error:
                _log_error("postgres_did_not_start", error=str(error))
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


if __name__ == "__main__":
    main(*sys.argv[1:])
