import os
import signal
import socket
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import structlog
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from config import first_run
from config.db.base import close_pools
from config.postgres import PostgresError, PrivateCluster
from config.supervisor import Child

STOPPING_SECONDS = 15
log = structlog.get_logger()


class Command(BaseCommand):
    help = "Migrates, then runs the web server and the workers until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load the sample business, once")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--only", choices=["web", "worker"], help="run just one of the two")

    def handle(self, demo: bool, host: str, port: int, only: str | None, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGHUP) or signal.default_int_handler)  # unless nohup
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if only != "worker":
            _check_port(host, port)
        origin = os.environ.get("PUBLIC_BASE_URL", "").strip().rstrip("/") or f"http://127.0.0.1:{port}"
        with tempfile.TemporaryDirectory(prefix="mostrador-") as folder:
            children = [
                child for child in _children(host, port, origin, Path(folder, "pulse")) if only in (None, child.name)
            ]
            try:
                with translation.override("en"):
                    notes = first_run.prepare(demo=demo)
                close_pools()
                for child in children:
                    child.start()
                self.stdout.write("\n".join([f"\nMostrador: {origin}/admin/", *notes, "Ctrl-C stops it.\n"]))
                self.stdout.flush()
                _supervise(children)
            except KeyboardInterrupt:
                pass
            finally:
                _stop(children)


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error


def _children(host: str, port: int, origin: str, pulse: Path) -> list[Child]:
    root = str(Path(__file__).resolve().parents[3])
    env = {
        **os.environ,
        "PUBLIC_BASE_URL": origin,
        # With -P, a `config` in the current folder cannot stand in for ours.
        "PYTHONPATH": os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")])),
        "MOSTRADOR_PULSE_FILE": str(pulse),
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",  # macOS would crash a forked worker's first HTTP call
    }
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    python = [sys.executable, "-P", "-m"]
    web = [*python, "gunicorn", "config.wsgi", "--config", "python:config.gunicorn", "--bind", address]
    return [Child("web", web, env), Child("worker", [*python, "config", "qcluster"], env, pulse)]


def _supervise(children: list[Child]) -> None:
    postgres = PrivateCluster(settings.DATA_DIR) if settings.PRIVATE_POSTGRES else None
    while True:
        time.sleep(0.5)
        if postgres and not postgres.is_running():
            log.error("restarting", child="postgres")
            try:
                postgres.start()
            except PostgresError:
                log.exception("postgres_did_not_start")
        for child in children:
            child.keep_running()


def _stop(children: list[Child]) -> None:
    """Turns in flight get a moment to finish. Any that are cut off run again at the next start."""
    until = time.monotonic() + STOPPING_SECONDS
    try:
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.wait(until)
    except KeyboardInterrupt:  # a second Ctrl-C
        pass
    for child in children:
        child.kill()
