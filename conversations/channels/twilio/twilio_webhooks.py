"""The two routes that Twilio calls."""

import functools
from collections.abc import Callable, Iterator
from datetime import timedelta

import structlog
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseForbidden
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from twilio.request_validator import RequestValidator

from conversations.channels.twilio import twilio_forms
from conversations.channels.twilio.channel import status_of
from conversations.channels.twilio.twilio_client import connected
from conversations.models import Marker, Message
from conversations.outbound import delivery
from conversations.receiving import inbound

EMPTY_TWIML = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
REFUSED = "signature_refused"
View = Callable[[HttpRequest], HttpResponse]
log = structlog.get_logger()


def signed(view: View) -> View:
    @csrf_exempt
    @require_POST
    @functools.wraps(view)
    def verify(request: HttpRequest) -> HttpResponse:
        url = settings.PUBLIC_BASE_URL + request.get_full_path()
        if _signed_for(url, request):
            return view(request)
        log.warning("bad_signature", url=url, twilio_configured=connected())
        if connected() and "X-Twilio-Signature" in request.headers:
            _remember_refusal(request)
        return HttpResponseForbidden("The signature does not match.")

    return verify


@signed
def message(request: HttpRequest) -> HttpResponse:
    parsed = twilio_forms.parse(request.POST.dict())
    if parsed is None:
        return HttpResponseBadRequest("From is missing.")
    # Our own number is the sender when status callbacks are pointed at this route too.
    if parsed.address != settings.TWILIO_WHATSAPP_FROM:
        inbound.receive(parsed)
    return HttpResponse(EMPTY_TWIML, content_type="text/xml")


@signed
def status(request: HttpRequest) -> HttpResponse:
    code, ours = request.POST.get("ErrorCode", ""), request.GET.get("message", "")
    reported = "read" if request.POST.get("EventType") == "READ" else request.POST.get("MessageStatus")
    delivery.report(
        pk=int(ours) if ours.isdecimal() else None,
        sid=request.POST.get("MessageSid", "").replace("\0", "")[:200] or None,
        status=status_of(reported),
        code=int(code) if code.isdecimal() and len(code) < 9 else None,
    )
    return HttpResponse(status=204)


def signature_problem() -> str:
    """Why Twilio's requests are being refused, unless one has been accepted since."""
    refused = Marker.objects.filter(name=REFUSED).first()
    inbound_forms = Message.objects.filter(direction="in", details__form__has_key="AccountSid").order_by("-pk")
    accepted = refused and inbound_forms.values_list("created_at", flat=True).first()
    if not refused or refused.data["base"] != settings.PUBLIC_BASE_URL or (accepted and accepted > refused.at):
        return ""
    causes = {
        "scheme": _("Twilio calls %(url)s, but PUBLIC_BASE_URL has the other scheme (http or https)."),
        "slash": _("Twilio calls %(url)s. Remove the trailing slash from the webhook URL."),
        "host": _("Twilio calls %(url)s, which is not PUBLIC_BASE_URL. One of them is an old tunnel address."),
        "token": _("A signature matched no address. Check TWILIO_AUTH_TOKEN, and that Twilio calls %(url)s."),
    }
    return causes[refused.data["cause"]] % {"url": refused.data["url"]}


def _signed_for(url: str, request: HttpRequest) -> bool:
    signature = request.headers.get("X-Twilio-Signature")
    if not (signature and connected() and request.content_type == "application/x-www-form-urlencoded"):
        return False
    try:
        return bool(RequestValidator(settings.TWILIO_AUTH_TOKEN).validate(url, request.POST, signature))
    except ValueError:  # a Host header that makes no URL
        return False


def _remember_refusal(request: HttpRequest) -> None:
    if not Marker.objects.filter(name=REFUSED, at__gt=timezone.now() - timedelta(seconds=1)).exists():
        unknown = ("token", settings.PUBLIC_BASE_URL + request.path)
        cause, url = next((near for near in _near_misses(request) if _signed_for(near[1], request)), unknown)
        Marker.put(REFUSED, cause=cause, url=url, base=settings.PUBLIC_BASE_URL)


def _near_misses(request: HttpRequest) -> Iterator[tuple[str, str]]:
    scheme, _sep, host = settings.PUBLIC_BASE_URL.partition("://")
    path = request.get_full_path()
    yield "scheme", f"{'http' if scheme == 'https' else 'https'}://{host}{path}"
    yield "slash", f"{settings.PUBLIC_BASE_URL}{request.path}/"
    for other in ("https", "http"):
        yield "host", f"{other}://{request.headers.get('X-Forwarded-Host', '')}{path}"


@csrf_exempt
def misaddressed(request: HttpRequest) -> HttpResponse:
    """The webhook with a trailing slash. A redirect would lose the body, so it is refused and explained."""
    url = settings.PUBLIC_BASE_URL + request.get_full_path()
    log.warning("webhook_has_trailing_slash", url=url)
    if _signed_for(url, request):
        Marker.put(REFUSED, cause="slash", url=url, base=settings.PUBLIC_BASE_URL)
    return HttpResponse("The webhook URL has no trailing slash.", status=404)
