"""Whether the database and a worker answer."""

import contextlib
from datetime import timedelta
from typing import Any

from django.db import Error, connection
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from conversations.models import Marker, Message
from skills_app import breakers

HEARTBEAT_LOST = timedelta(seconds=12)


def worker_is_alive() -> bool:
    beat = Marker.time_of("heartbeat")
    return beat is not None and timezone.now() - beat < HEARTBEAT_LOST


def locale_problem() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('server_encoding') = 'UTF8' AND lower('ÁÑ') = 'áñ'")
        if cursor.fetchone()[0]:
            return ""
    return "The database's locale does not understand accents. Create it with ENCODING UTF8 and a UTF-8 locale."


def details() -> dict[str, Any]:
    now = timezone.now()
    beat, oldest = (
        Marker.time_of("heartbeat"),
        Message.objects.filter(pending=True).aggregate(at=Min("created_at"))["at"],
    )
    return {
        "database": True,
        "worker_heartbeat_seconds": beat and round((now - beat).total_seconds(), 1),
        "oldest_unanswered_seconds": oldest and round((now - oldest).total_seconds(), 1),
        "open_breakers": breakers.open_names(),
    }


@never_cache
def view(request: HttpRequest) -> JsonResponse:
    try:
        ok = worker_is_alive()
        shown = details() if _is_staff(request) else {}
    except Error:
        ok, shown = False, {}
    response = JsonResponse({"ok": ok, **shown}, status=200 if ok else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # or every probe during a start logs an error
    return response


def _is_staff(request: HttpRequest) -> bool:
    with contextlib.suppress(AuthenticationFailed):
        if by_token := TokenAuthentication().authenticate(request):  # type: ignore[arg-type]
            return bool(by_token[0].is_staff)
    return request.user.is_staff
