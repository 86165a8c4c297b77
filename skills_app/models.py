from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Guide(models.Model):
    """A skill as staff see it: whether it is on, and which SKILL.md is in force."""

    name = models.CharField(_("name"), max_length=64, unique=True)
    enabled = models.BooleanField(_("on"), default=True)
    published = models.ForeignKey("GuideVersion", models.RESTRICT, null=True, related_name="+")
    on_disk = models.ForeignKey("GuideVersion", models.RESTRICT, null=True, related_name="+")
    disk_conflict = models.BooleanField(default=False)
    language = models.CharField(max_length=10, blank=True)  # that was asked for when its file was last read
    draft = models.TextField(blank=True)
    draft_author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    draft_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("guide")
        verbose_name_plural = _("guides")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def text(self) -> str:
        """What the editor opens with."""
        return self.draft or (self.published.text if self.published else "")


class GuideVersion(models.Model):
    class Source(models.TextChoices):
        DISK = "disk", _("File on disk")
        STAFF = "staff", _("Edited in admin")
        ROLLBACK = "rollback", _("Rolled back")
        DRAFT = "draft", _("A draft that was never published")

    guide = models.ForeignKey(Guide, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    source = models.CharField(max_length=10, choices=Source)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["guide", "number"], name="guide_version_number")]

    def __str__(self) -> str:
        return f"v{self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A guide version never changes. Publish a new one.")
        super().save(*args, **kwargs)


class Breaker(models.Model):
    name = models.CharField(max_length=100, primary_key=True)
    failures = models.PositiveIntegerField(default=0)
    failed_for = models.JSONField(default=list)  # the scopes of those failures, where each scope counts once
    opened_at = models.DateTimeField(null=True)
    retry_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class RateWindow(models.Model):
    key = models.CharField(max_length=200, primary_key=True)
    started_at = models.DateTimeField()
    calls = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class Write(models.Model):
    """A tool's write, stored in the same transaction, until the turn that made it commits."""

    scope = models.CharField(max_length=100)
    tool = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    arguments = models.JSONField()
    answering = models.CharField(max_length=64, blank=True)  # a digest of the messages that the turn was answering
    result = models.JSONField()
    effects = models.JSONField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["scope", "fingerprint"], name="write_made_once")]

    def __str__(self) -> str:
        return self.tool
