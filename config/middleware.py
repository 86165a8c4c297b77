from collections.abc import Callable

import structlog
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from psycopg.errors import ForeignKeyViolation

from common.reading.files import MAX_MEGABYTES, MEGABYTE
from config.operations.watchdog import WATCHDOG
from conversations.models import Business
from skills_app import faults

View = Callable[[HttpRequest], HttpResponse]
WEBHOOK_KILOBYTES = 256
BATCH_MEGABYTES = 3  # Meta posts many updates at once
log = structlog.get_logger()


def refuse_bad_requests(view: View) -> View:
    """Before the body is read: one that is too large, or an address with a NUL, which Postgres cannot look up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_webhook = request.path.startswith("/webhook/")
        if request.path == "/webhook/meta":
            most, limit = BATCH_MEGABYTES * MEGABYTE, f"{BATCH_MEGABYTES} MB"
        elif is_webhook:
            most, limit = WEBHOOK_KILOBYTES * 1024, f"{WEBHOOK_KILOBYTES} KB"
        else:  # a megabyte more than the file, for the rest of the form
            most, limit = (MAX_MEGABYTES + 1) * MEGABYTE, f"{MAX_MEGABYTES} MB"
        if _declared_length(request) > most:
            return _too_large(request, limit)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponse("The address has a NUL character.", status=400, content_type="text/plain")
        if is_webhook:  # its signature vouches for it, whatever host a proxy or a tunnel names
            request.META.setdefault("HTTP_X_FORWARDED_HOST", request.META.get("HTTP_HOST", ""))
            request.META["HTTP_HOST"] = "localhost"
        return view(request)

    return middleware


def _too_large(request: HttpRequest, limit: str) -> HttpResponse:
    if "text/html" not in request.headers.get("Accept", ""):
        return HttpResponse(f"Too large. Demasiado grande. Max: {limit}.", status=413, content_type="text/plain")
    with translation.override(translation.get_language_from_request(request)):
        return HttpResponse(render_to_string("413.html", {"limit": limit}), status=413)


def _declared_length(request: HttpRequest) -> int:
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length[:20]) if length.isdecimal() else 0  # int() refuses thousands of digits


def business_dates_and_times(view: View) -> View:
    """Admin shows times in the business's zone. In English, it writes the day first unless the business does not."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/admin/"):
            return view(request)
        business = Business.current()
        if translation.get_language() == "en" and business.writes_the_day_first:
            translation.activate("en-gb")  # Django picks formats by language, and "en" has those of the United States
        with timezone.override(business.zone):
            return view(request)

    return middleware


class ExplainLostRaces(MiddlewareMixin):
    """Turns the two failures that mean only "not just now" into answers that say so, in place of a 500."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if request.path.startswith("/webhook/"):  # it never gets the 409, because providers retry only a 5xx
            WATCHDOG.note_failure(error)
        elif request.method != "GET" and _lost_its_record(error):
            log.warning("record_gone", error=type(error).__name__)
            return _problem(request, "gone", status=409)
        if faults.is_passing(error):
            log.warning("database_unavailable", error=type(error.__cause__).__name__)
            return _problem(request, "busy", status=503)
        return None


def _lost_its_record(error: Exception) -> bool:
    """Whether a record was merged or erased between the request's first reading it and its change."""
    return isinstance(error, ObjectDoesNotExist) or isinstance(error.__cause__, ForeignKeyViolation)


def _problem(request: HttpRequest, reason: str, *, status: int) -> HttpResponse:
    explanations = {
        "gone": _("Somebody has just merged or erased this record. Nothing was changed. Open it again."),
        "busy": _("The database is busy or cannot be reached. Try again in a moment, and check whether it was saved."),
    }
    if request.path.startswith("/admin/"):
        return HttpResponse(render_to_string("not_now.html", {"explanation": explanations[reason]}), status=status)
    return JsonResponse({"detail": explanations[reason], "reason": reason}, status=status)
