"""One file with the database and the media: a tar holding database.dump, in pg_dump's custom format, and media/."""

import os
import subprocess
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models import FileField
from django.utils import translation
from django.utils.translation import gettext as _
from psycopg.conninfo import make_conninfo

from config.runtime.db.base import close_pools
from config.runtime.postgres_binaries import find_client
from conversations import channels, transitions
from conversations.models import Business, Conversation, Job, Marker, Message, Reason
from conversations.workers import heartbeat
from outreach.campaigns import control as campaigns

DUMP = "database.dump"
MEDIA = "media/"
PORTABLE = ("--no-owner", "--no-acl")  # so that it restores under any database user
SHOWS_IT_IS_IN_USE = (
    "auth.User",
    "conversations.Client",
    "conversations.Business",
    "knowledge.Document",
    "commerce.Product",
)


def write(target: Path) -> int:
    """Returns how many media files it holds. `target` appears only when it is whole."""
    tables = _tables()
    if not tables:
        raise CommandError("This database is empty. Check DATA_DIR and DATABASE_URL.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        dump = Path(folder, DUMP)
        _run("pg_dump", "--format=custom", *PORTABLE, f"--file={dump}", *(f"--table={table}" for table in tables))
        names = sorted(name for name in _media_names() if default_storage.exists(name))
        partial = Path(folder, "partial")
        partial.touch(0o600)
        with tarfile.open(partial, "w") as archive:
            archive.add(dump, DUMP)
            for name in names:
                entry = tarfile.TarInfo(MEDIA + name)
                entry.size = default_storage.size(name)
                with default_storage.open(name) as file:
                    archive.addfile(entry, file)
        partial.replace(target)
    return len(names)


def restore(source: Path, *, overwrite: bool) -> None:
    """Reads the whole backup, adds its files, replaces the tables in one transaction, migrates, and tidies up."""
    tables = _tables()
    if _has_data(tables) and not overwrite:
        raise CommandError("This database already has data. Add --overwrite to replace all of it.")
    if Marker._meta.db_table in tables and heartbeat.worker_is_alive():
        raise CommandError("A worker is running. Stop `serve`, wait a few seconds and try again.")
    files_before = _media_names()
    try:
        with tarfile.open(source) as archive, tempfile.TemporaryDirectory() as folder:
            members = archive.getmembers()  # fails on a file that was cut short
            script = _unpack_as_sql(archive, Path(folder))
            _add_media(archive, members)
            _replace_tables(tables, script)
    except (tarfile.TarError, KeyError, EOFError) as error:
        raise CommandError(f"{source} is not a whole Mostrador backup. Nothing was changed.") from error
    close_pools()
    call_command("migrate", interactive=False, verbosity=0)
    Marker.objects.filter(name=heartbeat.MARKER).delete()  # it is that of the workers that ran at the backup
    _settle_work_in_flight()
    for name in files_before - _media_names():
        default_storage.delete(name)


def _unpack_as_sql(archive: tarfile.TarFile, folder: Path) -> Path:
    dump = folder / DUMP
    script = folder / "restore.sql"
    archive.makefile(archive.getmember(DUMP), str(dump))
    _run("pg_restore", *PORTABLE, f"--file={script}", str(dump), connect=False)
    return script


def _add_media(archive: tarfile.TarFile, members: list[tarfile.TarInfo]) -> None:
    for member in members:
        name = member.name.removeprefix(MEDIA)
        is_media = member.isfile() and member.name.startswith(MEDIA) and ".." not in PurePosixPath(name).parts
        if is_media and not default_storage.exists(name):  # names are never reused, so it is the same file
            default_storage.save(name, File(archive.extractfile(member)))


def _replace_tables(tables: list[str], script: Path) -> None:
    drop = [f"--command=DROP TABLE {', '.join(tables)} CASCADE"] if tables else []
    _run("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", *drop, f"--file={script}")


@transaction.atomic
def _settle_work_in_flight() -> None:
    """What was unfinished at the backup may have been finished since, so a person looks at it."""
    channels.live().start_recovery(afresh=True)
    Job.objects.all().delete()
    campaigns.stop_after_a_restore()
    unsent = Message.objects.in_outbox()
    unsent.filter(details__has_key="perishable").update(status=Message.Status.FAILED)  # nobody waits for those
    unanswered = Message.objects.filter(pending=True)
    with translation.override(Business.current().language):
        tried = _("A backup was restored. This chat may have had messages since it was made.")
    for pk in set((unsent | unanswered).values_list("conversation", flat=True)):
        transitions.request_handoff(Conversation.lock(pk), Reason.TOOL_FAILURE, tried)
    unsent.update(status=Message.Status.FAILED)
    unanswered.update(pending=False)


def _tables() -> list[str]:
    """Only ours: a managed database may hold others."""
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {"django_migrations"}
    return sorted(ours & set(connection.introspection.table_names()))


def _media_names() -> set[str]:
    """Of every file field that the database has. One that is not yet migrated may lack some."""
    names: set[str] = set()
    tables = _tables()
    for model in (model for model in apps.get_models() if model._meta.db_table in tables):
        for field in (field for field in model._meta.fields if isinstance(field, FileField)):
            with connection.cursor() as cursor:
                columns = connection.introspection.get_table_description(cursor, model._meta.db_table)
            if field.column in [column.name for column in columns]:
                names.update(model._default_manager.values_list(field.name, flat=True))
    return names - {""}


def _has_data(tables: list[str]) -> bool:
    models = [apps.get_model(label) for label in SHOWS_IT_IS_IN_USE]
    return any(model._meta.db_table in tables and model.objects.exists() for model in models)


def _run(program: str, *arguments: str, connect: bool = True) -> None:
    """Runs one of Postgres's programs. The password goes in the environment, where other users cannot see it."""
    server_major = connection.pg_version // 10000  # type: ignore[attr-defined]
    command = [str(find_client(program, server_major)), *arguments]
    parameters = connection.get_connection_params()
    password = parameters.pop("password", "")
    if connect:
        for_libpq = {name: value for name, value in parameters.items() if isinstance(value, str | int)}
        command.append(f"--dbname={make_conninfo('', **for_libpq)}")
    done = subprocess.run(command, env={**os.environ, "PGPASSWORD": password}, capture_output=True, text=True)
    if done.returncode:
        raise CommandError(f"{program} failed, and the database was not changed: {done.stderr.strip()[-500:]}")
