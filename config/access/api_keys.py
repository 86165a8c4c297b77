"""The pages of API keys. A key is shown once, when it is made."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from rest_framework.authtoken import admin as token_admin
from rest_framework.authtoken.models import TokenProxy

from common.editing.base import EditingAdmin

CHARACTERS_SHOWN = 4
SHOWN_FOR = timedelta(seconds=30)  # so that the second click of a double one still shows it


def _ending(token: TokenProxy) -> str:
    return f"…{token.key[-CHARACTERS_SHOWN:]}"


# Admin puts a record's name in its log, its messages and its titles, and a token's is the key itself.
TokenProxy.__str__ = _ending  # type: ignore[method-assign, assignment]
admin.site.unregister(TokenProxy)


@admin.register(TokenProxy)
class TokenAdmin(token_admin.TokenAdmin, EditingAdmin):
    list_display = ["ending", "user", "created"]

    @admin.display(description=_("key"))
    def ending(self, token: TokenProxy) -> str:
        return _ending(token)

    def has_change_permission(self, request: HttpRequest, obj: TokenProxy | None = None) -> bool:
        """Moving a key to another user would give their permissions to whoever has it."""
        return False

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        without_one = User.objects.filter(is_active=True, is_staff=True, auth_token=None).order_by("username")
        help_text = _("Each user has one key. To replace it, delete it first.")
        return self.formfield_for_foreignkey(db_field, request, queryset=without_one, help_text=help_text)

    def response_add(self, request: HttpRequest, obj: TokenProxy, post_url_continue: Any = None) -> HttpResponse:
        if timezone.now() - obj.created > SHOWN_FOR:
            return redirect("admin:authtoken_tokenproxy_changelist")
        context = {"title": _("New API key"), "opts": self.opts, "token": obj}
        return render(request, "access/new_key.html", self.admin_site.each_context(request) | context)
