"""The days that a report covers, in the business's time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, Self
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from conversations.models import Business

USUAL_DAYS = 14
MOST_DAYS = 366
YEARS = range(2000, 2200)
DATE_INPUT = forms.DateInput({"type": "date", "class": "m-input m-auto"}, format="%Y-%m-%d")


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    zone: ZoneInfo

    @classmethod
    def up_to_today(cls, business: Business, days: int = USUAL_DAYS) -> Self:
        today = business.now().date()
        return cls(today - timedelta(days=days - 1), today, business.zone)

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(days=offset) for offset in range((self.last - self.first).days + 1)]

    @property
    def midnights(self) -> list[datetime]:
        """The one that begins each day, and the one that ends the last."""
        return [datetime.combine(day, time(), self.zone) for day in [*self.days, self.last + timedelta(days=1)]]

    def has(self, field: str) -> dict[str, datetime]:
        """The arguments of a filter for rows whose `field` is in it."""
        starts, *_others, ends = self.midnights
        return {f"{field}__gte": starts, f"{field}__lt": ends}

    @property
    def query_string(self) -> str:
        return urlencode({"first": self.first, "last": self.last})


class PeriodForm(forms.Form):
    first = forms.DateField(label=gettext_lazy("First day"), widget=DATE_INPUT)
    last = forms.DateField(label=gettext_lazy("Last day"), widget=DATE_INPUT)

    def __init__(self, given: QueryDict | dict[str, Any], business: Business) -> None:
        self.usual = Period.up_to_today(business)
        super().__init__(
            {"first": given.get("first") or self.usual.first, "last": given.get("last") or self.usual.last}
        )

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if not (first and last):
            return
        if first > last:
            raise forms.ValidationError(_("The first day comes after the last."))
        if (last - first).days >= MOST_DAYS or first.year not in YEARS or last.year not in YEARS:
            raise forms.ValidationError(_("Choose up to %(most)s days, from the year 2000 on.") % {"most": MOST_DAYS})

    @property
    def period(self) -> Period:
        """The usual one if what was asked for makes no sense. The page then shows why."""
        if not self.is_valid():
            return self.usual
        return Period(self.cleaned_data["first"], self.cleaned_data["last"], self.usual.zone)

    @property
    def problem(self) -> str:
        return " ".join(dict.fromkeys(str(error) for errors in self.errors.values() for error in errors))
