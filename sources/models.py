"""An address that prices or documents are kept current from, and what was read there."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.addresses import validate_url

MOST_PAGES = 200


class SourceQuerySet(models.QuerySet["Source"]):
    def needing_a_person(self) -> "SourceQuerySet":
        """Those that were being kept current, and are not now."""
        held = Reading.objects.filter(status=Reading.Status.HELD).values("source")
        return self.filter(~models.Q(problem="") | models.Q(pk__in=held), active=True, size__gt=0)


class Source(models.Model):
    class Kind(models.TextChoices):
        PRICES = "prices", _("A price list")
        PAGE = "page", _("One page or document")
        SITE = "site", _("The pages of a site")

    class Every(models.IntegerChoices):
        HOUR = 1, _("Every hour")
        SIX_HOURS = 6, _("Every six hours")
        DAY = 24, _("Every day")
        WEEK = 168, _("Every week")

    name = models.CharField(_("name"), max_length=100)
    kind = models.CharField(_("what it has"), max_length=10, choices=Kind, default=Kind.PRICES)
    url = models.CharField(
        _("address"),
        max_length=1000,
        validators=[validate_url],
        help_text=_(
            "For a Google Sheet or Doc, share it with anyone who has the link, as a viewer, and paste that link."
        ),
    )
    every_hours = models.PositiveSmallIntegerField(_("read it"), choices=Every, default=Every.HOUR)
    most_pages = models.PositiveSmallIntegerField(
        _("most pages"),
        default=20,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_PAGES)],
        help_text=_("Up to 200. If the address ends in a folder, such as /help/, only the pages in it are read."),
    )
    decimal = models.CharField(
        _("decimal mark"),
        max_length=5,
        blank=True,
        choices=[("comma", "1.234,50"), ("point", "1,234.50")],
        help_text=_("Only if the list's own prices leave a doubt."),
    )
    active = models.BooleanField(_("active"), default=True)

    due_at = models.DateTimeField(default=timezone.now, editable=False)
    is_being_fetched = models.BooleanField(default=False, editable=False)
    read_at = models.DateTimeField(_("last read"), null=True, editable=False)
    digest = models.CharField(max_length=64, blank=True, editable=False)  # of what was last read
    failures = models.PositiveIntegerField(default=0, editable=False)  # in a row
    problem = models.TextField(blank=True, editable=False)  # why it cannot be fetched
    # What it said of each product or page when that was last imported. Only what differs from this is imported again.
    imported = models.JSONField(default=dict, editable=False)
    size = models.PositiveIntegerField(default=0, editable=False)  # its rows or pages at the last import

    objects = SourceQuerySet.as_manager()

    class Meta:
        verbose_name = _("web source")
        verbose_name_plural = _("web sources")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name  # never the address, which may be all that guards a sheet

    def get_absolute_url(self) -> str:
        return reverse("admin:sources_source_readings", args=[self.pk])

    @property
    def is_approved(self) -> bool:
        """Nothing is imported by itself until a person has accepted one reading."""
        return self.size > 0

    @property
    def what_is_read(self) -> list[str]:
        """A reading that was made with any of these different is of no use."""
        return [self.kind, self.url, self.decimal]


class Reading(models.Model):
    """One that changed something, or would. A source has at most one that is held."""

    class Status(models.TextChoices):
        HELD = "held", _("Waiting for you")
        IMPORTED = "imported", _("Imported")
        SET_ASIDE = "set_aside", _("Not imported")

    source = models.ForeignKey(Source, models.CASCADE, related_name="readings")
    status = models.CharField(max_length=10, choices=Status)
    created_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField(default=b"")  # kept only while it is held
    columns = models.JSONField(default=dict)  # what the owner said that a price list's headers mean
    doubts = models.JSONField(default=list)  # why it looks like an accident
    report = models.JSONField(default=dict)  # a commerce.importing.report.Report
    decided_by = models.CharField(max_length=150, blank=True)  # a username; empty if it was imported by itself

    class Meta:
        default_permissions = ()
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["source"], condition=models.Q(status="held"), name="one_held_reading")
        ]

    def __str__(self) -> str:
        return f"{self.source_id} at {self.created_at}"
