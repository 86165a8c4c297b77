"""What the benchmarks share."""

import contextlib
import os
import statistics
import tempfile
import time
from pathlib import Path

import psycopg

from config.runtime.postgres import DATABASE, USER, PrivateCluster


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
