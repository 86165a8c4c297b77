"""The routes that Twilio calls."""

import structlog
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from common import credentials
from common.numbers import row_id
from conversations.models import Message
from conversations.receiving import inbound
from conversations.sending import delivery
from whatsapp.twilio import errors, forms, signatures
from whatsapp.twilio.statuses import status_of

EMPTY_TWIML = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
LONGEST_CODE = 8  # digits; more would not fit the column
log = structlog.get_logger()


@signatures.signed
def message(request: HttpRequest) -> HttpResponse:
    parsed = forms.parse(request.POST.dict())
    if parsed is None:
        return HttpResponseBadRequest("From is missing.")
    # Our own number is the sender when status callbacks are pointed at this route too.
    if parsed.address != credentials.get("TWILIO_WHATSAPP_FROM"):
        inbound.receive(parsed)
    return HttpResponse(EMPTY_TWIML, content_type="text/xml")


@signatures.signed
def status(request: HttpRequest) -> HttpResponse:
    pk = row_id(request.GET.get("message", ""))
    sid = request.POST.get("MessageSid", "").replace("\0", "")[: forms.LONGEST_FIELD] or None
    reported = status_of("read" if request.POST.get("EventType") == "READ" else request.POST.get("MessageStatus"))
    if reported == Message.Status.FAILED:
        digits = request.POST.get("ErrorCode", "")
        code = int(digits) if digits.isdecimal() and len(digits) <= LONGEST_CODE else None
        delivery.report_failure(pk=pk, sid=sid, failure=errors.failure_for(code))
    else:
        delivery.report(pk=pk, sid=sid, status=reported)
    return HttpResponse(status=204)


@csrf_exempt
def misaddressed(request: HttpRequest) -> HttpResponse:
    """Refuses the webhook's URL with a trailing slash, and records why. A redirect would lose the body."""
    url = signatures.public_url(request)
    log.warning("webhook_has_trailing_slash", url=url)
    if signatures.is_signed_for(url, request):
        signatures.remember_refusal("slash", url)
    return HttpResponse("The webhook URL has no trailing slash.", status=404)


ROUTES = [
    path("webhook/whatsapp", message, name="whatsapp"),
    path("webhook/whatsapp/status", status, name="whatsapp_status"),
    path("webhook/whatsapp/", misaddressed),
]
