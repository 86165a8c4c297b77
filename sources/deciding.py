"""What becomes of something that was fetched: it is imported, or held for a person.

It is a job in the lane of uploads, which runs one at a time and away from customers' turns.
"""

import dataclasses
import hashlib
import json
from dataclasses import dataclass, field
from types import ModuleType

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.importing.report import Report
from common import transactions
from conversations.models import Job
from conversations.monitoring import alerts
from conversations.workers.jobs import Progress, job_kind
from skills_app.tools import Json
from sources import documents, price_lists
from sources.models import Reading, Source

Status = Reading.Status
READINGS_KEPT = 20
MOST_NAMED = 5


@dataclass(frozen=True)
class Request:
    source: int
    what_is_read: list[str]  # as the source's was when this was asked for
    held: int | None = None  # the reading that a person has answered. Without one, the job's upload is a new reading.
    is_accepted: bool = False
    columns: dict[str, str] = field(default_factory=dict)  # their corrections


def reader_of(source: Source) -> ModuleType:
    """Both have `fetch`, `review` and `take`."""
    return price_lists if source.kind == Source.Kind.PRICES else documents


def offer(source: Source, content: bytes) -> None:
    """Queues what was just fetched, unless it is the same as the last reading."""
    if source.digest != _digest(content):
        decide.start(Request(source.pk, source.what_is_read), user=None, upload=content)


def answer(held: Reading, user: User, *, is_accepted: bool, columns: dict[str, str]) -> None:
    """Queues the import of a held reading, or another look at it with other meanings for its columns."""
    decide.start(Request(held.source.pk, held.source.what_is_read, held.pk, is_accepted, columns), user=user)


def set_aside(held: Reading, user: User) -> None:
    """The source is then left alone until it changes again."""
    still_held = Reading.objects.filter(pk=held.pk, status=Status.HELD)
    still_held.update(status=Status.SET_ASIDE, content=b"", decided_by=user.username)


def jobs_of(source: Source) -> QuerySet[Job]:
    return Job.objects.filter(function=decide.key, parameters__source=source.pk).defer("upload").order_by("-pk")


@job_kind("decide_on_a_reading", lane=Job.Lane.IMPORT, parameters=Request)
def decide(request: Request, job: Job, progress: Progress) -> Json:
    Job.objects.filter(pk=job.pk).update(upload=b"")  # jobs are kept for a week, and this one may come every hour
    with transaction.atomic():
        transactions.allow_long_work()
        source = Source.objects.select_for_update(no_key=True).filter(pk=request.source).first()
        if source is None or source.what_is_read != request.what_is_read:
            return {}
        held = source.readings.select_for_update().filter(status=Status.HELD).first()
        if request.held is None:
            _consider(source, bytes(job.upload), held)
        elif held and held.pk == request.held:
            held.columns |= request.columns
            _carry_out(source, held, job.user, is_accepted=request.is_accepted)
        source.readings.filter(pk__in=source.readings.exclude(status=Status.HELD)[READINGS_KEPT:]).delete()
    return {}


def alert(source: Source, title: str, causes: list[str]) -> None:
    """The same one is sent once a day at most. Write `title` in the business's language."""
    body = "\n".join(causes[:MOST_NAMED])
    key = f"source:{source.pk}:{timezone.now().date()}:{_digest(body.encode())[:16]}"
    alerts.store(key=key, title=title % {"name": source.name}, body=body, link=source.get_absolute_url())


def _consider(source: Source, content: bytes, held: Reading | None) -> None:
    """A new reading takes the place of one that was held."""
    reading = Reading(source=source, content=content, columns=held.columns if held else {})
    last = source.readings.defer("content").first()
    source.digest = _digest(content)
    source.save(update_fields=["digest"])
    _review(source, reading)
    causes = reading.doubts or reading.report["errors"]
    if source.is_approved and not causes:
        source.readings.filter(status=Status.HELD).delete()
        _import_unattended(source, reading)
    elif last and last.status != Status.IMPORTED and _say_the_same(last, reading):
        source.readings.filter(status=Status.HELD).update(content=content)
    else:
        source.readings.filter(status=Status.HELD).delete()
        reading.save()
        if source.is_approved and not held:
            alert(source, _("A change in %(name)s is held until you look at it"), causes)


def _carry_out(source: Source, held: Reading, user: User | None, *, is_accepted: bool) -> None:
    if is_accepted:
        _import(source, held, user)
    else:
        _review(source, held)
    held.save()


def _review(source: Source, reading: Reading) -> None:
    report, doubts = reader_of(source).review(source, bytes(reading.content), reading.columns)
    reading.status, reading.report, reading.doubts = Status.HELD, _as_stored(report), doubts


def _import(source: Source, reading: Reading, user: User | None) -> Report:
    report: Report = reader_of(source).take(source, bytes(reading.content), reading.columns, user)
    reading.report = _as_stored(report)
    if not report.errors:
        reading.status, reading.content, reading.decided_by = Status.IMPORTED, b"", user.username if user else ""
        source.save(update_fields=["imported", "size"])
    return report


def _import_unattended(source: Source, reading: Reading) -> None:
    """It is recorded if it changed anything, and staff are told if more of it is left out than before."""
    before = source.readings.filter(status=Status.IMPORTED).values_list("report__bad_rows", flat=True).first() or 0
    report = _import(source, reading, None)
    if report.created or report.updated or report.errors or report.bad_rows != before:
        reading.save()
    if report.bad_rows > before:
        alert(source, _("Part of %(name)s was left out"), report.left_out)


def _say_the_same(one: Reading, other: Reading) -> bool:
    """A spreadsheet's bytes may differ each time that it is downloaded."""
    return one.source.kind == Source.Kind.PRICES and (one.doubts, one.report) == (other.doubts, other.report)


def _as_stored(report: Report) -> Json:
    """With lists in place of its tuples, as it is read back."""
    stored: Json = json.loads(json.dumps(dataclasses.asdict(report)))
    return stored


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
