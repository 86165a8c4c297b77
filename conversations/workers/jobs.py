"""Long work started from admin. One job runs per lane, in a worker's own thread, so turns never wait for one."""

import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import structlog
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from conversations.models import Job
from conversations.workers import leases, wakeups
from skills_app.waiting import in_thread

Progress = Callable[[float], None]  # from 0 to 1
KEPT = timedelta(days=7)
log = structlog.get_logger()


@transaction.atomic
def start(
    lane: str, function: Callable[[Job, Progress], Any], *, user: User, upload: bytes = b"", **parameters: Any
) -> Job:
    job = Job.objects.create(
        lane=lane,
        function=f"{function.__module__}.{function.__name__}",
        parameters={**parameters, "language": translation.get_language()},
        upload=upload,
        user=user,
    )
    wakeups.job(lane)
    return job


def work(lane: str) -> None:
    while job := _claim(lane):
        assert job.lease
        row = Job.objects.filter(pk=job.pk)
        with leases.kept(leases.Lease(Job, job.pk, job.lease)), translation.override(job.parameters["language"]):
            try:
                row.update(result=import_string(job.function)(job, _reporter(job)), status=Job.Status.DONE, percent=100)
            except Exception:
                log.exception("job_failed", job=job.pk)
                row.update(
                    result={"errors": [_("It failed unexpectedly. The log has the cause.")]}, status=Job.Status.FAILED
                )
    connection.close()


def resume() -> None:
    interrupted = {"errors": [_("It was interrupted. Start it again.")]}
    dead = Job.objects.filter(status=Job.Status.RUNNING, lease_until__lt=timezone.now())
    dead.update(status=Job.Status.FAILED, result=interrupted)
    Job.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
    for lane in set(Job.objects.filter(status=Job.Status.QUEUED).values_list("lane", flat=True)):
        wakeups.job(lane)


def _claim(lane: str) -> Job | None:
    try:
        with transaction.atomic():
            job = Job.objects.select_for_update().filter(lane=lane, status=Job.Status.QUEUED).order_by("pk").first()
            if job:
                job.status, job.lease, job.lease_until = Job.Status.RUNNING, uuid.uuid4(), leases.expiry()
                job.save(update_fields=["status", "lease", "lease_until"])
            return job
    except IntegrityError:  # the lane is busy, and its worker will take this one next
        return None


def _reporter(job: Job) -> Progress:
    def report(done: float) -> None:
        if (percent := int(done * 100)) > job.percent:
            job.percent = percent
            # On another connection, so that it shows while the job's own transaction is open.
            in_thread(lambda: Job.objects.filter(pk=job.pk).update(percent=percent)).result()

    return report
