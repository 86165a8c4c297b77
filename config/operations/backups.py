"""One file with the database and the media: a tar holding database.dump, in pg_dump's custom format, and media/."""

import contextlib
import os
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path
from typing import IO

from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.models import FileField
from psycopg.conninfo import make_conninfo

from config.runtime.postgres_binaries import find_client
from skills_app.waiting import release_connection

DUMP = "database.dump"  # its date in the tar is that of the backup
MEDIA = "media/"
PORTABLE = ("--no-owner", "--no-acl")  # so that it restores under any database user


def write(target: Path) -> int:
    """Returns how many media files it holds. `target` appears only when it is whole."""
    ours = [f"--table={table}" for table in tables()]
    if not ours:
        raise CommandError("This database is empty. Check DATA_DIR and DATABASE_URL.")
    began = time.time()
    files = 0
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        dump = Path(folder, DUMP)
        run("pg_dump", "--format=custom", "--lock-wait-timeout=60s", *PORTABLE, f"--file={dump}", *ours)
        os.utime(dump, (began, began))
        names = sorted(media_names())
        release_connection()
        partial = Path(folder, "partial")
        partial.touch(0o600)
        with tarfile.open(partial, "w") as archive:
            archive.add(dump, DUMP)
            for name in filter(default_storage.exists, names):
                with contextlib.suppress(FileNotFoundError), default_storage.open(name) as file:  # erased meanwhile
                    entry = tarfile.TarInfo(MEDIA + name)
                    entry.size = file.size
                    archive.addfile(entry, file)
                    files += 1
        partial.replace(target)
    return files


def check(file: IO[bytes], *, work_folder: Path) -> None:
    """Reads a backup to its end, and has pg_restore read every row of its dump. Raises if either fails."""
    with tarfile.open(fileobj=file) as archive:
        archive.getmembers()
        unpack_as_sql(archive, work_folder, script=Path(os.devnull))


def unpack_as_sql(archive: tarfile.TarFile, work_folder: Path, *, script: Path) -> None:
    dump = work_folder / DUMP
    archive.makefile(archive.getmember(DUMP), str(dump))
    run("pg_restore", *PORTABLE, f"--file={script}", str(dump), connect=False)


def tables() -> list[str]:
    """Returns the names of our tables that exist: a managed database may hold others."""
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {"django_migrations"}
    return sorted(ours & set(connection.introspection.table_names()))


def media_names() -> set[str]:
    """Returns the name of every file that a row refers to. A database that is not yet migrated may lack a column."""
    names: set[str] = set()
    present = tables()
    for model in (model for model in apps.get_models() if model._meta.db_table in present):
        for field in (field for field in model._meta.fields if isinstance(field, FileField)):
            with connection.cursor() as cursor:
                columns = connection.introspection.get_table_description(cursor, model._meta.db_table)
            if field.column in [column.name for column in columns]:
                names.update(model._default_manager.values_list(field.name, flat=True))
    return names - {""}


def run(program: str, *arguments: str, connect: bool = True) -> None:
    """Runs one of Postgres's programs. The password goes in the environment, where other users cannot see it."""
    server_major = connection.pg_version // 10000  # type: ignore[attr-defined]
    command = [str(find_client(program, server_major)), *arguments]
    parameters = connection.get_connection_params()
    password = parameters.pop("password", "")
    if connect:
        for_libpq = {name: value for name, value in parameters.items() if isinstance(value, str | int)}
        command.append(f"--dbname={make_conninfo('', **for_libpq)}")
    release_connection()
    done = subprocess.run(command, env={**os.environ, "PGPASSWORD": password}, capture_output=True, text=True)
    if done.returncode:
        raise CommandError(f"{program} failed, and the database was not changed: {done.stderr.strip()[-500:]}")
