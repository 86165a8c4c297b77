"""What the benchmarks share."""

import contextlib
import os
import statistics
import tempfile
import time
from pathlib import Path

import psycopg

from config.runtime.postgres import DATABASE, USER, PrivateCluster
from tests.fakes.meta import Meta
from tests.fakes.twilio import Twilio

PROVIDERS = {"twilio": Twilio, "meta": Meta}


def add_comparison(parser):
    parser.add_argument("--beside", type=Path, help="another installed checkout, to measure in turns with this one")
    parser.add_argument("--rounds", type=int, default=1)


def checkouts(options):
    """Each one's folder, by its name. This one needs none."""
    return {"this checkout": None} | ({options.beside.name: options.beside.resolve()} if options.beside else {})


def spread(values, form):
    """The median, and the range if there are several."""
    extremes = f" ({min(values):{form}} to {max(values):{form}})" if len(values) > 1 else ""
    return f"{statistics.median(values):{form}}{extremes}"


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def timed(work, repeats):
    """Median and p95, in milliseconds."""
    took = []
    for repeat in range(repeats):
        started = time.perf_counter()
        work(repeat)
        took.append((time.perf_counter() - started) * 1000)
    return statistics.median(took), percentile(took, 0.95)


def multiply(model, count, **expressions):
    """Copies the model's one row, with some columns computed from the copy's number `n`."""
    from django.db import connection

    table = model._meta.db_table
    columns = [field.column for field in model._meta.concrete_fields if not field.primary_key]
    values = ", ".join(expressions.get(column, f'"{column}"') for column in columns)
    with connection.cursor() as cursor:
        names = ", ".join(f'"{column}"' for column in columns)
        cursor.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table}, generate_series(2, {count}) AS n")
        cursor.execute(f"VACUUM ANALYZE {table}")


def pick(words, step):
    return f"(ARRAY{words.split()})[1 + n / {step} % {len(words.split())}]"


def cpu_seconds(pids):
    """With that of their children that have ended."""
    ticks = 0
    for pid in pids:
        with contextlib.suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def connect(server):
    host = PrivateCluster(Path(server.env["DATA_DIR"])).host
    return psycopg.connect(host=host, user=USER, dbname=DATABASE, autocommit=True)


@contextlib.contextmanager
def empty_installation():
    """Django in this process, on a private Postgres that is thrown away afterwards."""
    with tempfile.TemporaryDirectory() as folder, PrivateCluster(Path(folder)).in_use():
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"DATA_DIR": folder, "ENV_FILE": os.devnull, "DJANGO_SETTINGS_MODULE": "config.settings"}
        import django
        from django.core.management import call_command

        from config.runtime.db.base import close_pools

        django.setup()
        call_command("migrate", verbosity=0)
        try:
            yield
        finally:
            close_pools()
