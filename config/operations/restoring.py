"""Replaces the database and the media with a backup's. after_restore.py deals with what happened since it was made."""

import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from config.operations import after_restore, backups
from config.operations.backups import DUMP, MEDIA
from config.runtime.db.base import close_pools
from conversations.models import Marker
from conversations.workers import heartbeat

SHOWS_IT_IS_IN_USE = (
    "auth.User",
    "conversations.Client",
    "conversations.Business",
    "knowledge.Document",
    "commerce.Product",
)


def restore(source: Path, *, overwrite: bool) -> list[str]:
    """Reads the whole backup, adds its files, replaces the tables in one transaction, migrates, and catches up.

    Returns what to tell the operator.
    """
    tables = backups.tables()
    if _has_data(tables) and not overwrite:
        raise CommandError("This database already has data. Add --overwrite to replace all of it.")
    if Marker._meta.db_table in tables and heartbeat.worker_is_alive():
        raise CommandError("A worker is running. Stop `serve`, wait a few seconds and try again.")
    files_before = backups.media_names()
    try:
        with tarfile.open(source) as archive, tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
            members = archive.getmembers()  # fails on a file that was cut short
            made_at = datetime.fromtimestamp(archive.getmember(DUMP).mtime, UTC)
            script = Path(folder, "restore.sql")
            backups.unpack_as_sql(archive, Path(folder), script=script)
            _add_media(archive, members)
            replaced = after_restore.Replaced.read(since=made_at)
            _replace_tables(tables, script, made_at)
    except (tarfile.TarError, KeyError, EOFError) as error:
        raise CommandError(f"{source} is not a whole Mostrador backup. Nothing was changed.") from error
    close_pools()
    call_command("migrate", interactive=False, verbosity=0)
    report = after_restore.finish(replaced)
    for name in files_before - backups.media_names():
        default_storage.delete(name)
    return report


def _add_media(archive: tarfile.TarFile, members: list[tarfile.TarInfo]) -> None:
    for member in members:
        name = member.name.removeprefix(MEDIA)
        is_media = member.isfile() and member.name.startswith(MEDIA) and ".." not in PurePosixPath(name).parts
        if is_media and not default_storage.exists(name):  # names are never reused, so it is the same file
            default_storage.save(name, File(archive.extractfile(member)))


def _replace_tables(tables: list[str], script: Path, made_at: datetime) -> None:
    """The same transaction leaves a marker, so that `serve` finishes the restore if this process dies."""
    drop = [f"--command=DROP TABLE {', '.join(tables)} CASCADE"] if tables else []
    mark = f"""RESET search_path;
               INSERT INTO {Marker._meta.db_table} (name, at, data)
               VALUES ('{after_restore.UNSETTLED}', '{made_at}', '{{}}') ON CONFLICT DO NOTHING"""
    steps = [*drop, f"--file={script}", f"--command={mark}"]
    backups.run("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", *steps)


def _has_data(tables: list[str]) -> bool:
    models = [apps.get_model(label) for label in SHOWS_IT_IS_IN_USE]
    return any(model._meta.db_table in tables and model.objects.exists() for model in models)
