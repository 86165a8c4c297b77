from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action
from unfold.widgets import UnfoldAdminSelectWidget

from common.admin import ReadOnly
from conversations import phrases
from conversations.admin.base import SampleAdmin, SingletonAdmin
from conversations.admin.numbers import LocalNumbers
from conversations.channels.base import ChannelUnavailable
from conversations.models import Business, FixedReply, MenuItem, Template
from conversations.outbound import approved_templates


@admin.register(Business)
class BusinessAdmin(LocalNumbers, SingletonAdmin):
    fieldsets = [
        (None, {"fields": ["name", "persona", ("language", "time_zone"), ("currency", "locale")]}),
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
                ],
            },
        ),
        (_("Approving replies"), {"fields": ["reply_mode", "approve_only_when_open", "draft_minutes"]}),
        (_("Handoffs"), {"fields": [("reminder_minutes", "idle_minutes")]}),
        (_("How it did"), {"fields": ["ask_for_ratings", "digest_time"]}),
        (_("Limits"), {"fields": ["paused", ("daily_cap", "retention_days")]}),
    ]


@admin.register(MenuItem)
class MenuItemAdmin(SampleAdmin):
    list_display = ["title", "action", "position"]


@admin.register(FixedReply)
class FixedReplyAdmin(SampleAdmin):
    list_display = ["key", "text"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "key":
            language = Business.current().language
            choices = [(key, f"{phrases.default(key, language)[:110]} ({key})") for key in phrases.catalogue()]
            kwargs |= {"widget": UnfoldAdminSelectWidget(choices=choices), "help_text": _("The reply to reword.")}
        return super().formfield_for_dbfield(db_field, request, **kwargs)


@admin.register(Template)
class TemplateAdmin(ReadOnly, ModelAdmin):
    fields = ["name", "language", "status", "body"]
    list_display = fields
    actions_list = ["sync"]

    @action(description=_("Sync from Twilio"), permissions=["view"])
    def sync(self, request: HttpRequest) -> HttpResponse:
        try:
            messages.success(request, _("Approved templates: %(count)s.") % {"count": approved_templates.sync()})
        except ChannelUnavailable as problem:
            messages.error(request, str(problem))
        return redirect("admin:conversations_template_changelist")
