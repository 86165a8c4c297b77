from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common import prepared
from conversations.models.conversation import Conversation


class Marker(models.Model):
    """A named moment that all processes share: a heartbeat, a chore's next run, how far the backfill got."""

    name = models.CharField(max_length=200, primary_key=True)
    at = models.DateTimeField()
    data = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def put(cls, name: str, at: datetime | None = None, **data: Any) -> None:
        marker = cls(name=name, at=at or timezone.now(), data=data)
        Marker.objects.bulk_create(
            [marker], update_conflicts=True, unique_fields=["name"], update_fields=["at", "data"]
        )

    @classmethod
    def time_of(cls, name: str) -> datetime | None:
        return cls.objects.filter(name=name).values_list("at", flat=True).first()


class Alert(models.Model):
    key = models.CharField(max_length=200, unique=True)  # one event, one alert
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="+")
    title = models.TextField()
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(null=True)  # empty once delivered or given up on
    attempts = models.PositiveIntegerField(default=0)
    delivered_to = models.JSONField(default=list)  # digests of the URLs, which are secrets

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="alert_due")]

    def __str__(self) -> str:
        return self.key


class IncidentQuerySet(models.QuerySet["Incident"]):
    def end(self, kinds: list[str]) -> None:
        """In SQL, and waiting for no lock, because it runs after every send."""
        sql = """DELETE FROM conversations_incident
                 WHERE kind IN (SELECT kind FROM conversations_incident WHERE kind = ANY(%s) FOR UPDATE SKIP LOCKED)"""
        prepared.run(sql, [kinds])


class Incident(models.Model):
    """Something that many chats need has been failing, with no success since. See monitoring/incidents.py."""

    class Kind(models.TextChoices):
        CHANNEL = "channel"
        CAP = "daily_cap"
        BACKUP = "backup"
        DISK = "disk"
        MEDIA = "media"
        TRANSCRIPTION = "transcription"
        CONNECTION = "connection"

    # A Kind. Where there can be several of one, a colon and its name follow, as in "connection:diary".
    kind = models.CharField(max_length=80, primary_key=True)
    since = models.DateTimeField(default=timezone.now)
    cause = models.TextField(blank=True)
    first_seen_by = models.CharField(max_length=100, blank=True)  # empty once it is known to affect more than one
    announced = models.BooleanField(default=False)

    objects = IncidentQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.kind


class Job(models.Model):
    """Long work started from admin."""

    class Lane(models.TextChoices):
        IMPORT = "import"
        SCENARIOS = "scenarios"
        DOWNLOAD = "download"

    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    lane = models.CharField(max_length=10, choices=Lane)
    function = models.CharField(max_length=200)
    parameters = models.JSONField(default=dict)
    upload = models.BinaryField(default=b"")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["lane"], condition=Q(status="running"), name="one_job_a_lane")]

    def __str__(self) -> str:
        return f"{self.lane} #{self.pk}"

    @property
    def finished(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.FAILED)


class OptionsTemplate(models.Model):
    """A template that the product made to carry buttons, reused for every message of its shape."""

    shape = models.CharField(max_length=120, primary_key=True)
    sid = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.shape


class ErasedMessage(models.Model):
    """A provider may still list or resend an erased message. Its id alone stays, so that it is not stored again."""

    sid = models.CharField(max_length=200, primary_key=True)
    erased_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.sid
