"""Checks that a request is Twilio's, and works out why when it seems to be and its signature does not match."""

import functools
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

import structlog
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from twilio.request_validator import RequestValidator

from common import credentials
from conversations.models import Marker, Message
from whatsapp.twilio.client import connected

REFUSED = "signature_refused"  # the Marker of the latest refusal
HEADER = "X-Twilio-Signature"
View = Callable[[HttpRequest], HttpResponse]
log = structlog.get_logger()


def signed(view: View) -> View:
    """Makes a view refuse any request that does not have Twilio's signature."""

    @csrf_exempt
    @require_POST
    @functools.wraps(view)
    def verify(request: HttpRequest) -> HttpResponse:
        url = public_url(request)
        if is_signed_for(url, request):
            return view(request)
        log.warning("bad_signature", url=url, twilio_configured=connected())
        if connected() and HEADER in request.headers:
            _diagnose(request)
        return HttpResponseForbidden("The signature does not match.")

    return verify


def public_url(request: HttpRequest) -> str:
    """Returns the URL that Twilio should have signed. A proxy may have changed the request's scheme and host."""
    return f"{settings.PUBLIC_BASE_URL}{request.get_full_path()}"


def is_signed_for(url: str, request: HttpRequest) -> bool:
    signature = request.headers.get(HEADER)
    if not (signature and connected() and request.content_type == "application/x-www-form-urlencoded"):
        return False
    try:
        return bool(RequestValidator(credentials.get("TWILIO_AUTH_TOKEN")).validate(url, request.POST, signature))
    except ValueError:  # a Host header that makes no URL
        return False


def remember_refusal(cause: str, url: str) -> None:
    Marker.put(REFUSED, cause=cause, url=url, base=settings.PUBLIC_BASE_URL)


def heard_at() -> datetime | None:
    # A recovered message has no AccountSid, and says nothing about the webhook.
    posted = Message.objects.inbound().filter(details__form__has_key="AccountSid")
    return posted.order_by("-pk").values_list("created_at", flat=True).first()


def signature_problem() -> str:
    """Returns why Twilio's requests are being refused, in words for the owner.

    It is empty if a request has been accepted, or PUBLIC_BASE_URL has changed, since the last refusal.
    """
    refusal = Marker.objects.filter(name=REFUSED).first()
    if refusal is None or refusal.data["base"] != settings.PUBLIC_BASE_URL:
        return ""
    if (last_accepted := heard_at()) and last_accepted > refusal.at:
        return ""
    causes = {
        "scheme": _("Twilio calls %(url)s, but PUBLIC_BASE_URL has the other scheme (http or https)."),
        "slash": _("Twilio calls %(url)s. Remove the trailing slash from the webhook URL."),
        "host": _("Twilio calls %(url)s, which is not PUBLIC_BASE_URL. One of them is an old tunnel address."),
        "token": _("A signature matched no address. Check TWILIO_AUTH_TOKEN, and that Twilio calls %(url)s."),
    }
    return causes[refusal.data["cause"]] % {"url": refusal.data["url"]}


def _diagnose(request: HttpRequest) -> None:
    """Records the likely cause of a bad signature. It works at most once a second, because anybody can send one."""
    if Marker.objects.filter(name=REFUSED, at__gt=timezone.now() - timedelta(seconds=1)).exists():
        return
    for cause, url in _near_misses(request):
        if is_signed_for(url, request):
            remember_refusal(cause, url)
            return
    remember_refusal("token", settings.PUBLIC_BASE_URL + request.path)


def _near_misses(request: HttpRequest) -> Iterator[tuple[str, str]]:
    """Yields each common mistake in the webhook's address, with the URL that Twilio would then have signed."""
    scheme, _separator, host = settings.PUBLIC_BASE_URL.partition("://")
    path = request.get_full_path()
    other_scheme = "http" if scheme == "https" else "https"
    yield "scheme", f"{other_scheme}://{host}{path}"
    yield "slash", f"{settings.PUBLIC_BASE_URL}{request.path}/"
    for any_scheme in ("https", "http"):
        yield "host", f"{any_scheme}://{request.headers.get('X-Forwarded-Host', '')}{path}"
