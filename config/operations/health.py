"""Whether a message can be stored and answered, and what else is down."""

import contextlib
from typing import Any

from django.db import Error, connection
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from config.operations.watchdog import WATCHDOG, Fault
from conversations.models import Message
from conversations.monitoring import incidents
from conversations.workers import heartbeat
from skills_app import breakers


def locale_problem() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('server_encoding') = 'UTF8' AND lower('ÁÑ') = 'áñ'")
        if cursor.fetchone()[0]:
            return ""
    return "The database's locale does not understand accents. Create it with ENCODING UTF8 and a UTF-8 locale."


def details() -> dict[str, Any]:
    beat = heartbeat.age()
    oldest = Message.objects.filter(pending=True).aggregate(at=Min("created_at"))["at"]
    return {
        "database": True,
        "worker_heartbeat_seconds": None if beat is None else round(beat.total_seconds(), 1),
        "oldest_unanswered_seconds": round((timezone.now() - oldest).total_seconds(), 1) if oldest else None,
        "open_breakers": breakers.open_names(),
    }


@never_cache
def view(request: HttpRequest) -> JsonResponse:
    fault = WATCHDOG.fault()
    try:
        shown = details() if _is_staff(request) else {}
        # These leave the status at 200, because restarting the product would not mend them.
        if ongoing := incidents.ongoing():
            shown["down"] = [incidents.name_of(incident) for incident in ongoing]
    except Error:
        fault, shown = fault or Fault.DATABASE, {}
    if fault:
        shown["fault"] = fault
    response = JsonResponse({"ok": not fault, **shown}, status=503 if fault else 200)
    response._has_been_logged = True  # type: ignore[attr-defined]  # or every probe during a start logs an error
    return response


def _is_staff(request: HttpRequest) -> bool:
    with contextlib.suppress(AuthenticationFailed):
        if by_token := TokenAuthentication().authenticate(request):  # type: ignore[arg-type]
            user, _token = by_token
            return bool(user.is_staff)
    return request.user.is_staff
