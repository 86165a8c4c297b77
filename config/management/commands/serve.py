import contextlib
import functools
import gc
import math
import socket
import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from config import environment
from config.demo import sample_data
from config.operations import first_run
from config.runtime import supervisor
from config.runtime.postgres import PostgresError, PrivateCluster


class Command(BaseCommand):
    help = "Migrates, then runs the web server and the workers until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--demo",
            nargs="?",
            const=sample_data.USUAL_SAMPLE,
            choices=list(sample_data.SAMPLES),
            help="load a sample business, once: a grocer or a pizzeria in Spanish, or a support desk in English",
        )
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--only", choices=["web", "worker"], help="run just one of the two")

    def handle(self, demo: str | None, host: str, port: int, only: str | None, **options: Any) -> None:
        if only != "worker":
            _check_port(host, port)
        settings.PUBLIC_BASE_URL = environment.origin("PUBLIC_BASE_URL", f"http://127.0.0.1:{port}")
        supervisor.treat_stop_signals_as_ctrl_c()
        postgres = PrivateCluster(settings.DATA_DIR) if settings.PRIVATE_POSTGRES else None
        # In a process of its own, so that it runs while this one loads, and its memory goes with it.
        preparing = supervisor.Child("prepare", functools.partial(self._prepare, postgres, demo))
        with contextlib.suppress(KeyboardInterrupt):
            try:
                preparing.start()
                programs = _load(f"[{host}]:{port}" if ":" in host else f"{host}:{port}", only)
                preparing.wait(until=math.inf)
            finally:
                preparing.kill()
            if not preparing.has_succeeded:
                sys.exit(1)
            supervisor.run(programs, postgres)

    def _prepare(self, postgres: PrivateCluster | None, demo: str | None) -> None:
        gc.enable()
        try:
            if postgres:
                postgres.start()
            with translation.override("en"):
                notes = first_run.prepare(demo=demo)
        except (CommandError, PostgresError) as error:
            sys.exit(f"Error: {error}")
        self.stdout.write("\n".join([f"\nMostrador: {settings.PUBLIC_BASE_URL}/admin/", *notes, "Ctrl-C stops it.\n"]))


def _load(address: str, only: str | None) -> dict[str, Callable[[], object]]:
    """Imports what the children need, and returns what each of them runs."""
    programs: dict[str, Callable[[], object]] = {}
    if only != "worker":
        from config.runtime.gunicorn import WebServer

        programs["web"] = WebServer("config.wsgi.application", address).run
    if only != "web":
        from config.management.commands import qcluster

        qcluster.load_before_forking()
        programs[supervisor.WORKER] = functools.partial(call_command, "qcluster")
    gc.freeze()  # or each child's garbage collector would write to these pages, and so copy them
    gc.enable()
    return programs


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error
