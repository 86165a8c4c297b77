"""Staff accounts and their log, in the admin's own look."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from rest_framework.authtoken import admin as token_admin
from rest_framework.authtoken.models import TokenProxy
from unfold import forms
from unfold.admin import ModelAdmin

from common.admin import ReadOnly
from config.runtime import broker

broker.remove_admin_pages()
admin.site.unregister([User, Group, TokenProxy])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):  # type: ignore[type-arg]
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.is_staff = True  # admin is the only place to sign in to
        super().save_model(request, obj, form, change)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass


@admin.register(TokenProxy)
class TokenAdmin(token_admin.TokenAdmin, ModelAdmin):
    pass


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnly, ModelAdmin):
    list_display = ["action_time", "user", "content_type", "object_repr", "action"]
    fields = list_display
    list_filter = ["user"]
    list_select_related = ["user", "content_type"]

    @admin.display(description=_("action"))
    def action(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
