"""Staff accounts and their groups."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.db.models import ManyToOneRel, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_otp.plugins.otp_static.admin import StaticDevice  # these two modules register pages that show secrets
from django_otp.plugins.otp_totp.admin import TOTPDevice
from unfold import forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from common import audit
from common.editing.base import EditingAdmin, SaveRefused
from common.permissions import require_user
from config.access import lockouts, two_step

READY_MADE_GROUPS = [gettext_noop("Owners"), gettext_noop("Agents"), gettext_noop("Editors")]
ACTIONS = {"view": _("see"), "add": _("add"), "change": _("edit"), "delete": _("delete")}
OWN_PERMISSIONS = {"use_simulator": _("use the simulator"), "erase_client": _("export and erase")}
THEIR_OWN_APPS = ("auth", "authtoken", "otp_totp", "otp_static")  # whose rows are part of an account, not its work

admin.site.unregister([User, Group, TOTPDevice, StaticDevice])


def group_name(group: Group) -> str:
    return gettext(group.name) if group.name in READY_MADE_GROUPS else group.name


def permission_name(permission: Permission) -> str:
    """Django stores these in English."""
    action = permission.codename.removesuffix(f"_{permission.content_type.model}")
    words = OWN_PERMISSIONS.get(permission.codename) or ACTIONS.get(action) or permission.name
    return f"{permission.content_type.name.capitalize()}: {words}"


class AccessAdmin(EditingAdmin):
    """Nothing done here may leave the business with no owner."""

    actions = None

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        _check_an_owner_is_left()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        _check_an_owner_is_left()

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        try:
            return super().delete_view(request, object_id, extra_context)
        except SaveRefused as refusal:
            messages.error(request, str(refusal))
            return redirect(f"admin:auth_{self.opts.model_name}_changelist")

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        kwargs |= {"widget": UnfoldAdminCheckboxSelectMultipleWidget, "help_text": ""}
        if db_field.related_model is Permission:
            kwargs["queryset"] = Permission.objects.select_related("content_type")
        field = super().formfield_for_manytomany(db_field, request, **kwargs)
        field.label_from_instance = group_name if db_field.related_model is Group else permission_name
        return field


class PasswordForm(forms.AdminPasswordChangeForm):
    def clean_usable_password(self) -> str:
        """Passwords are the only way in, so taking one away could shut the last owner out."""
        if self.cleaned_data["usable_password"] == "false":
            raise ValidationError(_("To keep somebody out, deactivate them."))
        return str(self.cleaned_data["usable_password"])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, AccessAdmin):  # type: ignore[type-arg, misc]
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = PasswordForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]
    readonly_fields = ["last_login", "date_joined"]
    list_display = ["username", "full_name", "group_names", "is_active", "has_two_step", "lockout"]
    list_filter = ["is_active"]
    change_form_outer_before_template = "access/user_status.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    @admin.display(description=_("name"))
    def full_name(self, user: User) -> str:
        return user.get_full_name()

    @admin.display(description=_("groups"))
    def group_names(self, user: User) -> str:
        names = [group_name(group) for group in user.groups.all()]
        return ", ".join([gettext("Superuser"), *names] if user.is_superuser else names)

    @admin.display(description=_("two steps"), boolean=True)
    def has_two_step(self, user: User) -> bool:
        return two_step.is_on(user)

    @admin.display(description=_("lockout"))
    def lockout(self, user: User) -> str:
        return gettext("Locked out") if user.username in lockouts.usernames() else ""

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.is_staff = True  # admin is the only place to sign in to
        super().save_model(request, obj, form, change)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if user := context["original"]:
            context |= {"is_locked_out": bool(self.lockout(user)), "has_two_step": two_step.is_on(user)}
        return super().render_change_form(request, context, *args, **kwargs)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        user = self.get_object(request, unquote(object_id))
        if user and self.has_delete_permission(request, user) and _has_acted(user):
            context = {"title": _("Deactivate %(user)s") % {"user": user}, "original": user, "opts": self.opts}
            return render(request, "access/deactivate.html", self.admin_site.each_context(request) | context)
        return super().delete_view(request, object_id, extra_context)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.change_access))
        return [path("<int:pk>/access/", view, name="auth_user_access"), *super().get_urls()]

    def change_access(self, request: HttpRequest, pk: int) -> HttpResponse:
        owner = require_user(request, "auth.change_user")
        user = get_object_or_404(User, pk=pk)
        try:
            done = _change_access(user, request.POST.get("do", ""))
        except SaveRefused as refusal:
            messages.error(request, str(refusal))
        else:
            audit.record(owner, user, done)
            messages.success(request, done)
        return redirect("admin:auth_user_changelist")


@admin.register(Group)
class GroupAdmin(AccessAdmin, auth_admin.GroupAdmin):  # type: ignore[misc]
    list_display = ["shown_name"]

    @admin.display(description=_("name"), ordering="name")
    def shown_name(self, group: Group) -> str:
        return group_name(group)


@transaction.atomic
def _change_access(user: User, button: str) -> str:
    """Says what it did."""
    match button:
        case "unlock":
            lockouts.lift(user)
            return gettext("They can try to sign in again.")
        case "reset_two_step":
            two_step.switch_off(user)
            return gettext("Their two-step sign-in was removed, and they were signed out everywhere.")
        case "deactivate":
            user.is_active = False
            user.save(update_fields=["is_active"])
            _check_an_owner_is_left()
            return gettext("Deactivated. They were signed out everywhere, and any API key of theirs was deleted.")
    raise BadRequest


def _has_acted(user: User) -> bool:
    """Whether any message, order, log entry or the like names them."""
    fields = [one.field for one in User._meta.get_fields(include_hidden=True) if isinstance(one, ManyToOneRel)]
    of_work = [field for field in fields if field.model._meta.app_label not in THEIR_OWN_APPS]
    return any(field.model._base_manager.filter(**{field.name: user}).exists() for field in of_work)


def _check_an_owner_is_left() -> None:
    """Refuses a change to a user or a group that leaves nobody who can sign in and manage the users.

    Call it after the change and in the same transaction, which SaveRefused then undoes.
    """
    # Its row is the lock. Without one, two owners could each remove the other at the same moment.
    locked = Permission.objects.select_for_update(no_key=True, of=["self"])
    manages_users = locked.get(content_type__app_label="auth", codename="change_user")
    active = ModelBackend().with_perm(manages_users)
    if not active.filter(is_staff=True).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        raise SaveRefused(gettext("Nothing was changed: nobody would be left to manage the users. Add an owner first."))
