"""Opens a dump that a release made, in a database of its own."""

import contextlib
import functools
import gzip
import json
import pydoc
from pathlib import Path

import psycopg
import time_machine
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from config.runtime.db.base import close_pools
from skills_app import guides
from tests.customers import start_and_wait


def use_database(name):
    close_pools()
    connection.settings_dict["NAME"] = name
    # These are kept by id, and the same ids mean other rows here.
    ContentType.objects.clear_cache()
    guides._version.cache_clear()


@contextlib.contextmanager
def in_a_new_database(name, now, copy_of="template1"):
    usual = connection.settings_dict["NAME"]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        cursor.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
    use_database(name)
    try:
        with time_machine.travel(now):
            yield
    finally:
        use_database(usual)


def load(name):
    with psycopg.connect(**connection.get_connection_params()) as loading:
        loading.execute(gzip.decompress(Path(__file__).with_name(name).read_bytes()))


def rows_by_table():
    found = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT to_jsonb(row)::text FROM {table} AS row")
            found[table] = [json.loads(text) for (text,) in cursor.fetchall()]
    return found


def run_queued_tasks():
    """Finds each function as django-q2 does. Returns their names."""
    tasks = [SignedPackage.loads(payload) for payload in OrmQ.objects.order_by("pk").values_list("payload", flat=True)]
    for task in tasks:
        start_and_wait(functools.partial(pydoc.locate(task["func"]), *task["args"]))
    return [task["func"].rpartition(".")[2] for task in tasks]
