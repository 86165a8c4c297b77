"""Long work started from admin. One job runs in each lane at a time, and turns never wait for one."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import structlog
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common import clock, transactions
from conversations.models import Job
from conversations.workers import leases, wakeups
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from skills_app.tools import Json
from skills_app.waiting import in_thread

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Parameters = TypeVar("Parameters", bound="DataclassInstance")
Progress = Callable[[float], None]  # from 0 to 1
JobFunction = Callable[[Parameters, Job, Progress], Json]
KEPT = timedelta(days=7)
JOBS = Queue(Job, "lease_until", leased=True)
log = structlog.get_logger()


@dataclass(frozen=True)
class JobKind(Generic[Parameters]):
    key: str  # stored in Job.function, so it never changes
    lane: Job.Lane
    parameters_type: type[Parameters]  # a dataclass, stored as JSON. A new field needs a default.
    function: JobFunction[Parameters]

    @transaction.atomic
    def start(self, parameters: Parameters, *, user: User | None, upload: bytes = b"") -> Job:
        """The same request while it is unfinished, as from a double click, gives that job."""
        stored = {**dataclasses.asdict(parameters), "language": translation.get_language()}
        request = {"lane": self.lane, "function": self.key, "parameters": stored, "upload": upload, "user": user}
        transactions.take_turns(f"job:{user and user.pk}")
        unfinished = Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])
        job = unfinished.filter(**request).first() or Job.objects.create(**request)
        wakeups.job(self.lane)
        return job

    def parameters_of(self, job: Job) -> Parameters:
        return self.parameters_type(**{name: value for name, value in job.parameters.items() if name != "language"})


_declared: dict[str, JobKind[Any]] = {}


def job_kind(
    key: str, *, lane: Job.Lane, parameters: type[Parameters]
) -> Callable[[JobFunction[Parameters]], JobKind[Parameters]]:
    """Declares a kind of job. Its app's `ready` must import the module. What the function returns is Job.result."""

    def declare(function: JobFunction[Parameters]) -> JobKind[Parameters]:
        if key in _declared:
            raise ValueError(f"There is already a kind of job called {key}.")
        _declared[key] = JobKind(key, lane, parameters, function)
        return _declared[key]

    return declare


def work(lane: str) -> None:
    """Runs the lane's queued jobs, oldest first, each in the language of whoever started it."""
    while job := _claim(lane):
        with leases.kept(leases.Lease.on(job)), translation.override(job.parameters["language"]):
            _run(job)
    connection.close()


@chore("resume_jobs", every=timedelta(seconds=30))
def resume() -> None:
    """Fails the jobs whose worker died, forgets old ones, and wakes a worker for any that are still queued."""
    abandoned = Job.objects.filter(clock.due("lease_until", longest=JOBS.longest_wait), status=Job.Status.RUNNING)
    abandoned.update(status=Job.Status.FAILED, result={"errors": [_("It was interrupted. Start it again.")]})
    Job.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
    for lane in set(Job.objects.filter(status=Job.Status.QUEUED).values_list("lane", flat=True)):
        wakeups.job(lane)


def _claim(lane: str) -> Job | None:
    queued = Job.objects.filter(lane=lane, status=Job.Status.QUEUED)
    # Only the oldest, so that a worker that finds it being claimed does not start the second one ahead of it.
    oldest = queued.filter(pk__in=queued.order_by("pk").values("pk")[:1])
    try:
        claimed = JOBS.claim(oldest, status=Job.Status.RUNNING)
    except IntegrityError:  # the lane is busy, and its worker will take this one next
        return None
    return claimed[0] if claimed else None


def _run(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    try:
        kind = _declared[job.function]
        result = kind.function(kind.parameters_of(job), job, _progress_of(job))
        row.update(result=result, status=Job.Status.DONE, percent=100)
    except Exception:
        log.exception("job_failed", job=job.pk)
        row.update(result={"errors": [_("It failed unexpectedly. The log has the cause.")]}, status=Job.Status.FAILED)


def _progress_of(job: Job) -> Progress:
    def report(done: float) -> None:
        percent = int(done * 100)
        if percent > job.percent:
            job.percent = percent
            # On another connection, so that it shows while the job's own transaction is open.
            in_thread(lambda: Job.objects.filter(pk=job.pk).update(percent=percent)).result()

    return report
