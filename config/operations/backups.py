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
from django.utils import translation
from django.utils.translation import gettext as _
from psycopg.conninfo import make_conninfo

from config.runtime.db.base import close_pools
from config.runtime.postgres_binaries import find_client
from conversations import channels, transitions
from conversations.models import Attachment, Business, Conversation, Job, Message, Reason
from conversations.workers import heartbeat

DUMP = "database.dump"
MEDIA = "media/"


def write(target: Path) -> int:
    """Returns how many media files it holds. `target` appears only when it is whole."""
    tables = _tables()
    if not tables:
        raise CommandError("This database is empty. Check DATA_DIR and DATABASE_URL.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        dump, partial = Path(folder, DUMP), Path(folder, "partial")
        _run(
            "pg_dump", "--format=custom", "--no-owner", "--no-acl", f"--file={dump}", *(f"--table={t}" for t in tables)
        )
        names = [
            n for n in Attachment.objects.exclude(file="").values_list("file", flat=True) if default_storage.exists(n)
        ]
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
    tables = _tables()
    if _has_data(tables) and not overwrite:
        raise CommandError("This database already has data. Add --overwrite to replace all of it.")
    if "conversations_marker" in tables and heartbeat.worker_is_alive():
        raise CommandError("A worker is running. Stop `serve`, wait a few seconds and try again.")
    replaced = set(Attachment.objects.values_list("file", flat=True)) if "conversations_attachment" in tables else set()
    try:
        with tarfile.open(source) as archive, tempfile.TemporaryDirectory() as folder:
            media = [
                m
                for m in archive.getmembers()
                if m.isfile() and m.name.startswith(MEDIA) and ".." not in PurePosixPath(m.name).parts
            ]
            archive.makefile(archive.getmember(DUMP), str(Path(folder, DUMP)))
            _run("pg_restore", "--no-owner", "--no-acl", f"--file={folder}/sql", f"{folder}/{DUMP}", connect=False)
            for member in media:
                if not default_storage.exists(name := member.name.removeprefix(MEDIA)):  # names are never reused
                    default_storage.save(name, File(archive.extractfile(member)))
            drop = f"DROP TABLE {', '.join(tables)} CASCADE" if tables else "SELECT 1"
            _run(
                "psql",
                "-X",
                "--single-transaction",
                "--set=ON_ERROR_STOP=1",
                f"--command={drop}",
                f"--file={folder}/sql",
            )
    except (tarfile.TarError, KeyError, EOFError) as error:
        raise CommandError(f"{source} is not a whole Mostrador backup. Nothing was changed.") from error
    close_pools()
    call_command("migrate", interactive=False, verbosity=0)
    _settle_work_in_flight()
    for name in replaced - {"", *Attachment.objects.values_list("file", flat=True)}:
        default_storage.delete(name)


@transaction.atomic
def _settle_work_in_flight() -> None:
    """What was unfinished at the backup may have been finished since, so a person looks at it."""
    channels.live().start_recovery(afresh=True)
    Job.objects.all().delete()
    unsent, unanswered = Message.objects.filter(status__in=Message.IN_OUTBOX), Message.objects.filter(pending=True)
    with translation.override(Business.current().language):
        tried = _("A backup was restored. This chat may have had messages since it was made.")
    for pk in {*unsent.values_list("conversation", flat=True), *unanswered.values_list("conversation", flat=True)}:
        transitions.request_handoff(Conversation.lock(pk), Reason.TOOL_FAILURE, tried)
    unsent.update(status=Message.Status.FAILED)
    unanswered.update(pending=False)


def _tables() -> list[str]:
    """Only ours: a managed database may hold others."""
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {"django_migrations"}
    return sorted(ours & set(connection.introspection.table_names()))


def _has_data(tables: list[str]) -> bool:
    labels = ("auth.User", "conversations.Client", "conversations.Business", "knowledge.Document", "commerce.Product")
    return any(model._meta.db_table in tables and model.objects.exists() for model in map(apps.get_model, labels))


def _run(program: str, *arguments: str, connect: bool = True) -> None:
    given = connection.get_connection_params()
    where = {key: value for key, value in given.items() if isinstance(value, str | int) and key != "password"}
    command = [str(find_client(program, connection.pg_version // 10000)), *arguments]  # type: ignore[attr-defined]
    done = subprocess.run(
        [*command, f"--dbname={make_conninfo('', **where)}"] if connect else command,
        env={**os.environ, "PGPASSWORD": given.get("password", "")},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise CommandError(f"{program} failed, and the database was not changed: {done.stderr.strip()[-500:]}")
