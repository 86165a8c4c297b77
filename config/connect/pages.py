"""The Connect page. Its forms are posted by htmx, so that a value which is refused stays in its field, unechoed."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from common import audit, credentials, transactions
from common.diagnosis import SetupProblem, run_check
from common.permissions import require_user
from config.access.pages import PasswordForm
from config.backoffice import checklist
from config.connect import parts
from config.connect.forms import PartForm, VoiceForm
from config.connect.parts import Part
from config.runtime import reloading
from conversations import channels
from conversations.models import Business, Credential, Job
from conversations.voice import fetching, local, whisper
from skills_app.waiting import release_connection

OWNER = "conversations.change_business"
CONFIRMED_UNTIL = "connect_confirmed_until"  # in the session
PASSWORD_LASTS = timedelta(hours=1)
View = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Card:
    part: Part
    form: PartForm
    to_enter_again: list[str]  # the labels of secrets that came in a backup from another machine
    can_be_removed: bool
    was_just_saved: bool


def _with_the_password(view: View) -> View:
    """For the page's own requests. If the hour has run out, what was typed stays while the password is given again."""

    @functools.wraps(view)
    def wrapped(request: HttpRequest, **arguments: str) -> HttpResponse:
        require_user(request, OWNER)
        Credential.load()
        if _is_confirmed(request):
            return view(request, **arguments)
        return render(request, "connect/refusal.html", {"needs_the_password": True})

    return wrapped


@sensitive_post_parameters()
def page(request: HttpRequest) -> HttpResponse:
    require_user(request, OWNER)
    context = admin.site.each_context(request) | {"title": _("Connect")}
    password = PasswordForm(request)
    if password.is_valid():
        request.session[CONFIRMED_UNTIL] = (timezone.now() + PASSWORD_LASTS).timestamp()
        return redirect("connect")
    if not _is_confirmed(request):
        return render(request, "connect/password.html", context | {"password": password})
    Credential.load()
    context |= {"sections": [_section(key) for key in parts.sections()], "voice": _voice()}
    return render(request, "connect/page.html", context)


@require_POST
@sensitive_post_parameters()
@_with_the_password
def save(request: HttpRequest, key: str) -> HttpResponse:
    """Tests the values with a real call, and saves them only if it works, so a mistake never replaces good ones."""
    section, part = _find(key)
    form = PartForm(part, request.POST)
    if obstacle := part.obstacle():
        return _refuse(request, [obstacle])
    if not form.is_valid():
        return _refuse(request, [f"{field.label}: {error}" for field in form for error in field.errors])
    with credentials.on_trial(form.cleaned_data):
        release_connection()
        try:
            part.test()
        except SetupProblem as problem:
            return _refuse(request, [credentials.without_secrets(str(problem)), _("Nothing was saved.")])
        with transaction.atomic():
            transactions.take_turns("connect")
            part.save(form.cleaned_data)
            audit.record(require_user(request), Business.current(), _("Connected %(name)s") % {"name": part.title})
    return _once_in_force(request, section, saved=part)


@require_POST
@_with_the_password
def remove(request: HttpRequest, key: str) -> HttpResponse:
    section, part = _find(key)
    if part.remove():
        audit.record(require_user(request), Business.current(), _("Disconnected %(name)s") % {"name": part.title})
    return _once_in_force(request, section)


def arrival(request: HttpRequest) -> HttpResponse:
    """Says whether a real message has come. The page asks again until one has."""
    require_user(request, OWNER)
    return render(request, "connect/arrival.html", _arrival())


def diagnose(request: HttpRequest) -> HttpResponse:
    require_user(request, OWNER)
    checks = channels.live().account_checks() if channels.live().is_connected() else {}
    findings = [(name, *run_check(check)) for name, check in checks.items()]
    return render(request, "connect/findings.html", {"findings": findings})


def voice(request: HttpRequest) -> HttpResponse:
    """Shows how far the model's download has got."""
    require_user(request, OWNER)
    Credential.load()
    return render(request, "connect/voice.html", {"voice": _voice()})


@require_POST
@_with_the_password
def fetch_voice(request: HttpRequest) -> HttpResponse:
    form = VoiceForm(request.POST)
    if not form.is_valid():
        return _refuse(request, [str(error) for error in form["model"].errors])
    fetching.fetch.start(fetching.Wanted(form.cleaned_data["model"]), user=require_user(request))
    return _replacing("voice", render(request, "connect/voice.html", {"voice": _voice()}))


def _is_confirmed(request: HttpRequest) -> bool:
    return bool(timezone.now().timestamp() < request.session.get(CONFIRMED_UNTIL, 0))


def _find(key: str) -> tuple[str, Part]:
    """Returns the part with this key, after the id of its section."""
    for section, (_title, listed) in parts.sections().items():
        for part in listed:
            if part.key == key:
                return section, part
    raise Http404


def _section(key: str, *, saved: Part | None = None) -> dict[str, Any]:
    title, listed = parts.sections()[key]
    unreadable = Credential.to_enter_again()
    stored = set(Credential.objects.values_list("name", flat=True))
    cards = [
        Card(
            part,
            PartForm(part),
            to_enter_again=[str(needed.label) for needed in part.needs if needed.name in unreadable],
            can_be_removed=bool(stored & set(part.names)),
            was_just_saved=saved is not None and saved.key == part.key,
        )
        for part in listed
    ]
    section = {"key": key, "title": title, "cards": cards}
    return section | {"arrival": _arrival(), "is_public": settings.HTTPS} if key == "whatsapp" else section


def _arrival() -> dict[str, Any]:
    channel = channels.live()
    problem = channel.account_problem() or channel.webhook_problem()
    return {"is_connected": channel.is_connected(), "heard_at": checklist.heard_at(), "problem": problem}


def _voice() -> dict[str, Any]:
    return {
        "form": VoiceForm(),
        "is_elsewhere": bool(settings.TRANSCRIPTION_URL),
        "is_installed": local.is_installed(),
        "is_ready": local.is_ready(),
        "job": Job.objects.filter(function=fetching.fetch.key).order_by("pk").last(),
        "minutes": whisper.LONGEST_MINUTES,
    }


def _refuse(request: HttpRequest, problems: list[str]) -> HttpResponse:
    return render(request, "connect/refusal.html", {"problems": problems})


def _once_in_force(request: HttpRequest, section: str, *, saved: Part | None = None) -> HttpResponse:
    """Waits until every process has the new values, and then shows the section anew."""
    release_connection()
    time.sleep(reloading.REACHES_ALL_IN_SECONDS)
    Credential.load()
    return _replacing(section, render(request, "connect/section.html", {"section": _section(section, saved=saved)}))


def _replacing(element_id: str, response: HttpResponse) -> HttpResponse:
    response["HX-Retarget"] = f"#{element_id}"
    response["HX-Reswap"] = "outerHTML show:top"
    return response
