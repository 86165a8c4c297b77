"""The whole product as its own processes, for end-to-end tests and benchmarks."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import requests

from config.runtime.postgres import PrivateCluster
from config.runtime.processes import descendants, is_working
from tests.fakes.claude import KEY

CLUSTER_PROCESSES = 6  # two workers, and django-q2's four of its own
MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


POSTGRES_SERVERS = []  # they are nobody's children, so whoever starts one adds it
MOST_TIMES_SLOWER = 40  # so that an endless loop fails a test too


def eventually(probe, seconds=30, pause=0.05):
    """Only the time in which none of the test's threads and processes is working counts, so slowness fails nothing."""
    started, idle = time.monotonic(), 0
    while not (found := probe()):
        is_endless = time.monotonic() - started > seconds * MOST_TIMES_SLOWER
        assert idle < seconds and not is_endless, f"it did not happen in {seconds} idle seconds"
        time.sleep(pause)
        if time.monotonic() - started > seconds / 2 and not _anything_is_working():
            idle += pause
    return found


def _anything_is_working():
    return is_working(os.getpid()) or any(postgres.is_working() for postgres in POSTGRES_SERVERS)


def is_alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


class Server:
    def __init__(self, data_dir, claude, provider, *arguments, checkout=None, **env):
        """`checkout` is another one than this, with its own .venv."""
        self.checkout = checkout
        self.command = [str(checkout / ".venv/bin/python"), "manage.py"] if checkout else MANAGE
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.arguments, self.process = f"http://127.0.0.1:{self.port}", arguments, None
        self.provider = provider
        self.log = Path(data_dir).parent / f"{Path(data_dir).name}-{self.port}.log"
        self.env = {
            "PATH": os.environ["PATH"],
            "ENV_FILE": os.devnull,
            "DATA_DIR": str(data_dir),
            "PUBLIC_BASE_URL": self.url,
            "BURST_SECONDS": "0",
            "TURN_LEASE_SECONDS": "3",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": claude.url,
            **provider.environment,
            **env,
        }

    def start(self):
        POSTGRES_SERVERS.append(PrivateCluster(Path(self.env["DATA_DIR"])))
        with self.log.open("a") as log:
            command = [*self.command, "serve", "--port", str(self.port), *self.arguments]
            self.process = subprocess.Popen(command, env=self.env, cwd=self.checkout, stdout=log, stderr=log)
        return self

    def __enter__(self):
        self.start()
        if "web" in self.arguments:
            eventually(lambda: self.health() is not None)
        elif "worker" not in self.arguments:
            eventually(self.is_healthy, 90)
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        eventually(lambda: self.process.poll() is not None, 40)

    def is_healthy(self):
        return bool(self.health())

    def health(self):
        assert self.process.poll() is None, self.log.read_text()
        with contextlib.suppress(requests.RequestException):
            return requests.get(f"{self.url}/health", timeout=15)

    def pids(self, named=""):
        """`serve` names its children "web" and "worker", and their own children have the same name."""

        def matches(pid):
            with contextlib.suppress(OSError):
                return named in Path(f"/proc/{pid}/comm").read_text()

        return [pid for pid in [self.process.pid, *descendants(self.process.pid)] if matches(pid)]

    def workers(self):
        """The cluster's processes, once it has all of them."""
        found = self.pids("worker")
        return found if len(found) >= CLUSTER_PROCESSES else []

    def signal(self, pids, number):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self, pids=None):
        self.signal(self.pids() if pids is None else pids, signal.SIGKILL)
        if pids is None:
            self.process.wait()

    def postgres_pid(self):
        return int(Path(self.env["DATA_DIR"], "postgres/data/postmaster.pid").read_text().split()[0])

    def manage(self, *arguments):
        return subprocess.run([*MANAGE, *map(str, arguments)], env=self.env, capture_output=True, text=True)

    def post(self, path, body, headers):
        """False if it was not taken."""
        # Not `requests`, whose own CPU time would show in the benchmarks.
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        with contextlib.closing(connection), contextlib.suppress(OSError, HTTPException):
            connection.request("POST", path, body, headers)
            return connection.getresponse().status < 300
        return False

    def deliver(self, address, text, **fields):
        return self.provider.deliver(self, address, text, **fields)


@contextlib.contextmanager
def frozen_in_a_commit(servers, connect, write):
    """Freezes the worker that answers what `write` sends, inside its turn's commit. Gives that worker's process id."""
    held_up = """SELECT application_name FROM pg_stat_activity
                 WHERE wait_event_type = 'Lock' AND query LIKE 'INSERT INTO "conversations_turn"%'"""
    with contextlib.closing(connect()) as holder, contextlib.closing(connect()) as watcher:
        holder.execute("BEGIN; LOCK conversations_turn IN SHARE MODE")
        assert write()
        (name,) = eventually(lambda: watcher.execute(held_up).fetchone())
        frozen = int(name.removeprefix("mostrador "))
        assert any(frozen in server.pids("worker") for server in servers)
        os.kill(frozen, signal.SIGSTOP)
    try:
        yield frozen
    finally:
        servers[0].signal([frozen], signal.SIGCONT)
