"""The log of what staff did, and the admin pages of config's folders, which Django does not look in."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from common.editing.mixins import ReadOnly
from config.access.admin import GroupAdmin, UserAdmin
from config.access.api_keys import TokenAdmin
from config.runtime import broker

__all__ = ["GroupAdmin", "LogEntryAdmin", "TokenAdmin", "UserAdmin"]

broker.remove_admin_pages()


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnly, ModelAdmin):
    list_display = ["action_time", "user", "content_type", "object_repr", "action"]
    fields = list_display
    list_filter = ["user"]
    list_select_related = ["user", "content_type"]

    @admin.display(description=_("action"))
    def action(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
