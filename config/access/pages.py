"""The pages of two-step sign-in."""

import functools
from datetime import timedelta
from typing import Any

import django_otp
import segno
from django import forms
from django.contrib import admin, auth, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_otp.models import Device
from django_otp.plugins.otp_totp.models import TOTPDevice

from common import audit
from common.permissions import require_user
from config.access import sessions, two_step
from config.middleware import View
from conversations.models import Business

# The session remembers which of these steps its user is at, for a while.
SCANNING = "scanning"
KEEPING_CODES = "keeping_codes"
STEP_LASTS = timedelta(minutes=10)


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Code"),
        max_length=30,
        widget=forms.TextInput({"class": "m-input", "autocomplete": "one-time-code", "autocapitalize": "none"}),
    )
    device: Device  # the one that accepted it

    def __init__(self, request: HttpRequest, *, of_a_new_phone: bool = False) -> None:
        super().__init__(request.POST if "code" in request.POST else None)
        self.user = require_user(request)
        self.of_a_new_phone = of_a_new_phone

    def clean_code(self) -> str:
        typed: str = self.cleaned_data["code"]
        try:
            self.device = two_step.device_that_accepts(self.user, typed, of_a_new_phone=self.of_a_new_phone)
        except two_step.CodeRefused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return typed


class PasswordForm(forms.Form):
    """A wrong one counts towards the lockout, as it does when signing in."""

    password = forms.CharField(
        label=gettext_lazy("Your password"),
        strip=False,
        widget=forms.PasswordInput({"class": "m-input", "autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if "password" in request.POST else None)
        self.request = request

    def clean_password(self) -> str:
        typed: str = self.cleaned_data["password"]
        if auth.authenticate(self.request, username=self.request.user.get_username(), password=typed) is None:
            raise forms.ValidationError(_("That is not your password."))
        return typed


def _one_click_at_a_time(view: View) -> View:
    """A code works once, so the second click of a double one must be led to what the first has done.

    The session is saved in the same transaction as the change. A click that finds it changed only reloads the page.
    """

    @functools.wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return view(request)
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=require_user(request).pk)
            if request.session.load() != dict(request.session.items()):
                return redirect(request.get_full_path())
            response = view(request)
            if request.session.modified:
                request.session.save()
            return response

    return wrapped


@_one_click_at_a_time
def code(request: HttpRequest) -> HttpResponse:
    """The second step, after the password."""
    user = require_user(request)
    form = CodeForm(request)
    if two_step.is_on(user) and not user.is_verified():  # type: ignore[attr-defined]
        if not form.is_valid():
            return _page(request, "access/code.html", form=form)
        django_otp.login(request, form.device)
    next_page = request.GET.get("next", "")
    is_ours = next_page.startswith("/") and url_has_allowed_host_and_scheme(next_page, allowed_hosts=None)
    return redirect(next_page if is_ours else "admin:index")


@_one_click_at_a_time
def setup(request: HttpRequest) -> HttpResponse:
    """Each user's own. A new phone takes their password, and switching off or new recovery codes take a code."""
    user = require_user(request)
    if "done" in request.POST:
        request.session.pop("two_step", None)
        return redirect("admin:index")
    if _is_at(request, KEEPING_CODES):
        return _page(request, "access/recovery_codes.html", codes=two_step.recovery_codes(user))
    if _is_at(request, SCANNING) and (phone := two_step.phone_being_set_up(user)):
        return _scan(request, user, phone)
    return _choose(request, user)


def _choose(request: HttpRequest, user: User) -> HttpResponse:
    is_on = two_step.is_on(user)
    password, form = PasswordForm(request), CodeForm(request)
    if password.is_valid():
        two_step.begin_setting_up(user)
        return _go_to(request, SCANNING)
    if not (is_on and form.is_valid()):
        codes_left = len(two_step.recovery_codes(user))
        return _page(request, "access/two_step.html", is_on=is_on, form=form, password=password, codes_left=codes_left)
    if "off" in request.POST and not Business.current().require_two_step:
        two_step.switch_off(user, keeping_session=request.session.session_key)
        audit.record(user, user, _("Switched two-step sign-in off"))
        messages.success(request, _("Two-step sign-in is off."))
        return redirect("admin:index")
    two_step.make_recovery_codes(user)
    return _go_to(request, KEEPING_CODES)


def _scan(request: HttpRequest, user: User, phone: TOTPDevice) -> HttpResponse:
    form = CodeForm(request, of_a_new_phone=True)
    if not form.is_valid():
        qr = segno.make(phone.config_url).svg_data_uri(scale=5, light="#fff")
        return _page(request, "access/scan.html", form=form, qr=qr, key=two_step.key_for_typing(phone))
    two_step.switch_on(phone)
    django_otp.login(request, phone)
    sessions.end_all(user, but=request.session.session_key)
    audit.record(user, user, _("Switched two-step sign-in on"))
    return _go_to(request, KEEPING_CODES)


def _go_to(request: HttpRequest, step: str) -> HttpResponse:
    request.session["two_step"] = [step, (timezone.now() + STEP_LASTS).timestamp()]
    return redirect("two_step")


def _is_at(request: HttpRequest, step: str) -> bool:
    current, until = request.session.get("two_step", ["", 0])
    return bool(current == step and timezone.now().timestamp() < until)


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    context |= {"title": _("Two-step sign-in"), "is_required": Business.current().require_two_step}
    return render(request, template, admin.site.each_context(request) | context)
