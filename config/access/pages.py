"""The pages of two-step sign-in."""

from typing import Any

import django_otp
import segno
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_otp.models import Device

from common import audit
from common.permissions import require_user
from config.access import two_step
from conversations.models import Business


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Code"),
        max_length=30,
        widget=forms.TextInput({"class": "m-input", "autocomplete": "one-time-code", "autocapitalize": "none"}),
    )
    device: Device  # the one that accepted it

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.user = user

    def clean_code(self) -> str:
        device = two_step.device_that_accepts(self.user, self.cleaned_data["code"])
        if device is None:
            raise forms.ValidationError(_("That code is wrong, or was already used. Wait a little, and try the next."))
        self.device = device
        return str(self.cleaned_data["code"])


def code(request: HttpRequest) -> HttpResponse:
    """The second step, after the password."""
    user = require_user(request)
    form = CodeForm(request, user)
    if two_step.is_on(user) and not user.is_verified():  # type: ignore[attr-defined]
        if not form.is_valid():
            return _page(request, "access/code.html", form=form)
        _verify(request, form.device)
    next_page = request.GET.get("next", "")
    is_ours = next_page.startswith("/") and url_has_allowed_host_and_scheme(next_page, allowed_hosts=None)
    return redirect(next_page if is_ours else "admin:index")


def setup(request: HttpRequest) -> HttpResponse:
    """Each user's own. Switching it on or off, and new recovery codes, all take a code."""
    user = require_user(request)
    is_on = two_step.is_on(user)
    is_required = Business.current().require_two_step
    app = None if is_on else two_step.app_being_set_up(user)
    form = CodeForm(request, user)
    if not form.is_valid():
        context: dict[str, Any] = {"form": form, "is_required": is_required}
        if app:
            context["qr"] = segno.make(app.config_url).svg_data_uri(scale=5, light="#fff")
            context["key"] = two_step.key_for_typing(app)
        return _page(request, "access/two_step.html", codes_left=two_step.recovery_codes_left(user), **context)
    if app:
        codes = two_step.switch_on(app)
        _verify(request, app)
        audit.record(user, user, _("Switched two-step sign-in on"))
    elif "off" in request.POST and not is_required:
        two_step.switch_off(user)
        audit.record(user, user, _("Switched two-step sign-in off"))
        messages.success(request, _("Two-step sign-in is off."))
        return redirect("admin:index")
    else:
        codes = two_step.new_recovery_codes(user)
    return _page(request, "access/recovery_codes.html", codes=codes)


def _verify(request: HttpRequest, device: Device) -> None:
    request.session.cycle_key()
    django_otp.login(request, device)


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | {"title": _("Two-step sign-in"), **context})
