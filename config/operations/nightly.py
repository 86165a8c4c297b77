"""The backup that `serve` makes each night: making it, checking it, keeping a few, and handing it to the owner."""

import contextlib
import shutil
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

import structlog
from django.conf import settings
from django.contrib import messages
from django.core.files import File
from django.core.files.storage import Storage, storages
from django.db import connection
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from common import audit, clock
from common.permissions import require_user
from config.operations import backups, disk
from conversations.models import Business, Incident, Marker
from conversations.monitoring import incidents
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from skills_app.waiting import release_connection

AT = time(3)  # in the business's time zone
DAYS_KEPT = 7
WEEKS_KEPT = 4
NAME = "nightly-%Y%m%d-%H%M%S.tar"  # in UTC. No file with another kind of name is ever touched.
BETWEEN_ATTEMPTS = timedelta(hours=1)
MISSING_AFTER = timedelta(hours=27)
LATEST = "backup:latest"
NEXT_ATTEMPT = "backup:next_attempt"
EXPECTED_SINCE = "backup:expected_since"
MARKERS = (LATEST, NEXT_ATTEMPT, EXPECTED_SINCE)
ATTEMPTS = Queue(Marker, "at", longest_pause=BETWEEN_ATTEMPTS)
# It holds every message, and the staff's passwords and tokens.
MAY_DOWNLOAD = ("conversations.erase_client", "auth.change_user")
LONGEST_CAUSE = 300
log = structlog.get_logger()


class Backup(NamedTuple):
    name: str
    made_at: datetime
    size: int


def latest() -> Backup | None:
    """Returns the last one that was made and checked."""
    marker = Marker.objects.filter(name=LATEST).first()
    return Backup(marker.data["file"], marker.at, marker.data["size"]) if marker else None


@chore("make_nightly_backup", every=timedelta(minutes=5))
def make_if_due() -> None:
    """One is due at the first start, after each night's hour, and when the last one's file has gone."""
    Marker.objects.get_or_create(name=NEXT_ATTEMPT, defaults={"at": timezone.now()})
    if not ATTEMPTS.claim(Marker.objects.filter(name=NEXT_ATTEMPT), hold=BETWEEN_ATTEMPTS):
        return
    try:
        storage = storages["backups"]
        if _is_due(storage):
            _make(storage)
            _prune(storage)
    except Exception as error:  # each kind of storage has errors of its own
        log.exception("backup_failed")
        incidents.failed(Incident.Kind.BACKUP, (getattr(error, "strerror", None) or str(error))[:LONGEST_CAUSE])
    else:
        incidents.worked(Incident.Kind.BACKUP)
        Marker.put(NEXT_ATTEMPT)


@chore("notice_a_missing_backup", every=timedelta(minutes=30))
def notice_a_missing_one() -> None:
    """A backup that hangs, or that is killed each time, reports no failure of its own."""
    expected, _created = Marker.objects.get_or_create(name=EXPECTED_SINCE, defaults={"at": timezone.now()})
    is_missing = timezone.now() - (Marker.time_of(LATEST) or expected.at) > MISSING_AFTER
    if is_missing and not incidents.is_ongoing(Incident.Kind.BACKUP):
        incidents.failed(Incident.Kind.BACKUP, _("none was finished in the last day"))


def download(request: HttpRequest) -> HttpResponseBase:
    user = require_user(request, *MAY_DOWNLOAD)
    backup = latest()
    if backup is None or not storages["backups"].exists(backup.name):
        messages.error(request, _("The backup's file is not there. Another is made within the hour."))
        return redirect("admin:index")
    audit.record(user, Business.current(), _("Downloaded a backup"))
    return FileResponse(storages["backups"].open(backup.name), as_attachment=True, filename=backup.name)


def to_keep(times: list[datetime]) -> set[datetime]:
    """Returns those of the latest seven days that have any, and the last of each of four weeks before those.

    A day has a second one after a restore, and that must not take the place of the night's.
    """
    days = sorted({moment.date() for moment in times})[-DAYS_KEPT:]
    daily = {moment for moment in times if moment.date() in days}
    last_of_each_week = {moment.isocalendar()[:2]: moment for moment in sorted(set(times) - daily)}
    return daily | set(sorted(last_of_each_week.values())[-WEEKS_KEPT:])


def _is_due(storage: Storage) -> bool:
    now = Business.current().now()
    tonight = datetime.combine(now.date(), AT, now.tzinfo)
    last_night = tonight if tonight <= now else tonight - timedelta(days=1)
    last = latest()
    release_connection()
    return not (last and last_night <= last.made_at <= clock.latest_now() and storage.exists(last.name))


def _make(storage: Storage) -> None:
    """It is checked as it is read back from the storage, and only then counts."""
    work_folder = settings.DATA_DIR / "backup-in-progress"
    shutil.rmtree(work_folder, ignore_errors=True)  # a worker that was killed may have left it
    disk.require_room(settings.DATA_DIR, 2 * _likely_size())
    work_folder.mkdir(mode=0o700)
    began = timezone.now()
    name = began.strftime(NAME)
    try:
        backups.write(work_folder / name)
        with (work_folder / name).open("rb") as file:
            storage.save(name, File(file))
        (work_folder / name).unlink()
        with storage.open(name) as saved:
            backups.check(saved, work_folder=work_folder)
    except BaseException:
        with contextlib.suppress(Exception):
            storage.delete(name)
        raise
    finally:
        shutil.rmtree(work_folder, ignore_errors=True)
    Marker.put(LATEST, began, file=name, size=storage.size(name))


def _likely_size() -> int:
    if last := latest():
        return last.size
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        database = int(cursor.fetchone()[0])
    return database + sum(file.stat().st_size for file in Path(settings.MEDIA_ROOT).rglob("*"))


def _prune(storage: Storage) -> None:
    by_time = {}
    for name in storage.listdir("")[1]:
        with contextlib.suppress(ValueError):
            by_time[datetime.strptime(name, NAME).replace(tzinfo=UTC)] = name
    past = [moment for moment in by_time if moment <= timezone.now()]  # a clock that was fast may have named others
    for moment in set(past) - to_keep(past):
        storage.delete(by_time[moment])
