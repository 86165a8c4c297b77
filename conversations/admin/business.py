import functools
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from common.editing.base import SampleAdmin
from conversations import hours, phrases
from conversations.admin import stale_figures
from conversations.admin.base import SingletonAdmin
from conversations.admin.numbers import LocalNumbers
from conversations.models import Business, FixedReply, MenuItem
from knowledge import figures

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
TIMES = ["quiet_from", "quiet_until", "digest_time"]


class BusinessForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        widgets = {name: UnfoldAdminTextInputWidget({"type": "time"}) for name in TIMES}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for day in set(DAYS) & set(self.fields):
            typed = getattr(self.instance, day)
            if not self.is_bound and hours.parse_shifts(typed) and hours.as_read(typed) != typed:
                self.fields[day].help_text = _("Read as %(hours)s.") % {"hours": hours.as_read(typed)}
        if "currency" in self.fields:
            self.fields["currency"].help_text = _("USD, EUR, MXN… Changing it does not convert any price.")


@admin.register(Business)
class BusinessAdmin(LocalNumbers, SingletonAdmin):
    form = BusinessForm
    fieldsets = [
        (None, {"fields": ["name", "persona", ("language", "pronoun"), ("currency", "locale"), "time_zone"]}),
        (
            _("Opening hours"),
            {
                "description": _("Like 09:00-13:00, 15:00-19:00. An empty day is closed; all empty means always open."),
                "fields": [
                    ("monday", "tuesday"),
                    ("wednesday", "thursday"),
                    ("friday", "saturday"),
                    "sunday",
                    "closed_dates",
                    "special_hours",
                ],
            },
        ),
        (_("Approving replies"), {"fields": ["reply_mode", "approve_only_when_open", "draft_minutes"]}),
        (_("Handoffs"), {"fields": [("reminder_minutes", "idle_minutes")]}),
        (
            _("Writing first"),
            {
                "description": _("No reminder, campaign or automatic template goes out in the quiet hours."),
                "fields": [("quiet_from", "quiet_until"), "campaign_daily_limit"],
            },
        ),
        (_("How it did"), {"fields": ["ask_for_ratings", "digest_time"]}),
        (_("Limits"), {"fields": ["paused", ("daily_cap", "message_rate"), "retention_days"]}),
        (_("Signing in"), {"fields": ["require_two_step"]}),
    ]

    def save_model(self, request: HttpRequest, obj: Business, form: Any, change: bool) -> None:
        before = Business.current()
        super().save_model(request, obj, form, change)
        if before.currency != obj.currency and not before._state.adding:
            warning = _("Prices were not converted. What cost %(old)s now costs %(new)s. Check them all.")
            messages.warning(request, warning % {"old": f"100 {before.currency}", "new": f"100 {obj.currency}"})
        if before.pronoun_in_use != obj.pronoun_in_use and FixedReply.objects.exists():
            messages.warning(request, _("The replies that were reworded under Fixed replies keep their own words."))
        if changed_days := [day for day in DAYS if day in form.changed_data]:
            read = [f"{form[day].label}: {hours.as_read(getattr(obj, day))}" for day in changed_days]
            messages.info(request, _("The hours were read like this. %(days)s.") % {"days": "; ".join(read)})
            _warn_of_old_hours(request, before, obj)
        if {"special_hours", "closed_dates"} & set(form.changed_data) and (obj.special_hours or obj.closed_dates):
            read = [f"{_in_words(dates)}: {_('closed')}" for dates in obj.schedule.closed]
            read += [f"{_in_words(special.dates)}: {hours.shown(special.shifts)}" for special in obj.schedule.special]
            messages.info(request, _("The hours were read like this. %(days)s.") % {"days": "; ".join(read)})


def _in_words(dates: hours.Dates) -> str:
    """With the month by its name, so that whoever typed "03/04" sees which day it was taken for."""

    def day(written: str) -> str:
        if len(written) == hours.YEARLY:
            return date_format(date.fromisoformat(f"{hours.LEAP_YEAR}-{written}"), "MONTH_DAY_FORMAT")
        return date_format(date.fromisoformat(written))

    return " – ".join(map(day, dict.fromkeys(dates)))


def _warn_of_old_hours(request: HttpRequest, before: Business, now: Business) -> None:
    days = zip(before.schedule.week, now.schedule.week, strict=True)
    if dropped := {shift for old, new in days for shift in old if shift not in new}:
        stale_figures.warn(
            request, figures.matching(hours.SHIFT, lambda match: hours.shift_within(match[0]) in dropped)
        )


@admin.register(MenuItem)
class MenuItemAdmin(SampleAdmin):
    list_display = ["title", "action", "position"]


@admin.register(FixedReply)
class FixedReplyAdmin(SampleAdmin):
    list_display = ["key", "text"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "key":
            business = Business.current()
            built_in = functools.partial(phrases.default, language=business.language, pronoun=business.pronoun_in_use)
            choices = [(key, f"{built_in(key)[:110]} ({key})") for key in phrases.catalogue()]
            kwargs |= {"widget": UnfoldAdminSelectWidget(choices=choices), "help_text": _("The reply to reword.")}
        return super().formfield_for_dbfield(db_field, request, **kwargs)
