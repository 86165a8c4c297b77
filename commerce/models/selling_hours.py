"""When some products are sold, where that is not whenever the business is open."""

from datetime import date

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from commerce.models.catalogue import ForProducts
from commerce.models.terms import Weekday
from conversations.hours import Shift, parse_shifts, says_closed, validate_shifts


class SellingHours(ForProducts):
    name = models.CharField(_("name"), max_length=100, help_text=_("For staff, such as “Lunch”."))
    days = ArrayField(models.CharField(max_length=9, choices=Weekday), verbose_name=_("days"), default=list, blank=True)
    hours = models.CharField(
        _("hours"),
        max_length=100,
        blank=True,
        validators=[validate_shifts],
        help_text=_("Such as 12:00-15:00, 20:00-23:00. Empty: all day."),
    )
    notice_hours = models.PositiveSmallIntegerField(
        _("hours of notice"),
        default=0,
        validators=[MaxValueValidator(24 * 60)],
        help_text=_("How long before it is wanted an order must be confirmed."),
    )

    class Meta:
        verbose_name = _("selling hours")
        verbose_name_plural = _("selling hours")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if says_closed(self.hours):
            raise ValidationError({"hours": _("Write the hours at which it is sold.")})
        if not (self.days or self.hours or self.notice_hours):
            raise ValidationError(_("Give days, hours or hours of notice."))

    @property
    def shifts(self) -> list[Shift]:
        return parse_shifts(self.hours)

    def includes(self, day: date) -> bool:
        return not self.days or Weekday.values[day.weekday()] in self.days
