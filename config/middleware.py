from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from common.files import MAX_MEGABYTES
from conversations.models import Business

View = Callable[[HttpRequest], HttpResponse]
WEBHOOK_KILOBYTES = 256


def refuse_bad_requests(view: View) -> View:
    """Before the body is read: one that is too large, or an address with a NUL, which Postgres cannot look up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        webhook = request.path.startswith("/webhook/")
        most = WEBHOOK_KILOBYTES * 2**10 if webhook else (MAX_MEGABYTES + 1) * 2**20
        if length.isdecimal() and int(length[:20]) > most:
            limit = f"{WEBHOOK_KILOBYTES} KB" if webhook else f"{MAX_MEGABYTES} MB"
            return HttpResponse(f"Too large. Demasiado grande. Max: {limit}.", status=413, content_type="text/plain")
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponse("The address has a NUL character.", status=400, content_type="text/plain")
        if webhook:  # its signature vouches for it, whatever host a proxy or a tunnel names
            request.META.setdefault("HTTP_X_FORWARDED_HOST", request.META.get("HTTP_HOST", ""))
            request.META["HTTP_HOST"] = "localhost"
        return view(request)

    return middleware


def business_time_zone(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/admin/"):
            return view(request)
        with timezone.override(Business.current().zone):
            return view(request)

    return middleware
