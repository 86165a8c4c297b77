"""Each change of a price, and who made it."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from commerce.models.catalogue import Product
from commerce.models.fields import optional_total_field
from conversations.models import ClientCategory


class PriceBatch(models.Model):
    """The prices that one save, raise, import or undo changed."""

    class Source(models.TextChoices):
        EDIT = "edit", _("Edited by hand")
        API = "api", _("Through the API")
        RAISE = "raise", _("Changed by a percentage")
        IMPORT = "import", _("Imported from a file")
        UNDO = "undo", _("Put back")

    WHOLESALE = (Source.RAISE, Source.IMPORT)  # the ones that can be undone

    source = models.CharField(max_length=10, choices=Source)
    author = models.CharField(max_length=150, blank=True)  # a username, which outlives its user; empty for a command
    note = models.CharField(max_length=100, blank=True)
    count = models.PositiveIntegerField()  # of its changes
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.CharField(max_length=150, blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_source_display()} {self.note}".strip()


class PriceChange(models.Model):
    class Kind(models.TextChoices):
        BASE = "base"
        SPECIAL = "special"  # for a category, from a quantity, or both
        SALE = "sale"  # an imported sale price
        SALE_PERCENT = "sale_percent"  # the same as a percentage, as earlier releases kept it for goods sold by weight

    batch = models.ForeignKey(PriceBatch, models.CASCADE, related_name="changes")
    product = models.ForeignKey(Product, models.CASCADE, related_name="price_changes")
    kind = models.CharField(max_length=12, choices=Kind)
    category = models.ForeignKey(ClientCategory, models.CASCADE, null=True, related_name="+", db_index=False)
    from_quantity = models.PositiveIntegerField(default=1)
    old = optional_total_field(None)  # None if there was no such price
    new = optional_total_field(None)
    old_starts = models.DateField(null=True)  # the days of a sale price
    old_ends = models.DateField(null=True)
    left_alone = models.BooleanField(default=False)  # by its batch's undo, because it had changed again

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.old} → {self.new}"
