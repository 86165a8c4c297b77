import os
import signal
import socket
import sys
from typing import Any, NoReturn

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from common.text import join_filled
from config import environment
from config.demo import sample_data
from config.operations import first_run
from config.runtime import supervisor
from config.runtime.db.base import close_pools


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
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with translation.override("en"):
                notes = first_run.prepare(demo=demo)
        except KeyboardInterrupt:
            return
        close_pools()
        origin = environment.origin("PUBLIC_BASE_URL", f"http://127.0.0.1:{port}")
        self.stdout.write("\n".join([f"\nMostrador: {origin}/admin/", *notes, "Ctrl-C stops it.\n"]))
        self.stdout.flush()
        os.environ["PUBLIC_BASE_URL"] = origin
        _become_the_supervisor(host, port, only)


def _become_the_supervisor(host: str, port: int, only: str | None) -> NoReturn:
    """The same process goes on, without the 70 MB of Django that it no longer needs."""
    root = str(settings.CONFIG_DIR.parent)
    os.environ["PYTHONPATH"] = join_filled(os.pathsep, [root, os.environ.get("PYTHONPATH", "")])
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    data_dir = str(settings.DATA_DIR) if settings.PRIVATE_POSTGRES else ""
    os.execv(sys.executable, [*supervisor.PYTHON, "config.runtime.supervisor", address, only or "", data_dir])


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error
