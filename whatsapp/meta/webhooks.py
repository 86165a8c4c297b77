"""The route that Meta calls."""

import hashlib
import hmac
import json

import structlog
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseForbidden
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from common import credentials
from whatsapp.meta import setup, updates
from whatsapp.meta.payloads import Batch

HEADER = "X-Hub-Signature-256"
log = structlog.get_logger()


@csrf_exempt
@require_http_methods(["GET", "POST"])
def webhook(request: HttpRequest) -> HttpResponse:
    """Answers 200 only once every update is stored. Meta repeats any other answer for seven days."""
    if request.method == "GET":
        return _answer_the_challenge(request)
    if not _is_signed(request):
        log.warning("bad_signature", url=request.path)
        if HEADER in request.headers:
            setup.note_a_bad_signature()
        return HttpResponseForbidden("The signature does not match.")
    try:
        batch = Batch.model_validate(json.loads(request.body))
    except ValueError:
        return HttpResponseBadRequest("The body is not a batch of updates.")
    updates.apply(batch)
    return HttpResponse()


def _answer_the_challenge(request: HttpRequest) -> HttpResponse:
    token = credentials.get("META_VERIFY_TOKEN")
    has_our_token = token and constant_time_compare(request.GET.get("hub.verify_token", ""), token)
    if request.GET.get("hub.mode") != "subscribe" or not has_our_token:
        return HttpResponseForbidden("The verify token does not match.")
    return HttpResponse(request.GET.get("hub.challenge", ""), content_type="text/plain")


def _is_signed(request: HttpRequest) -> bool:
    secret = credentials.get("META_APP_SECRET")
    expected = "sha256=" + hmac.new(secret.encode(), request.body, hashlib.sha256).hexdigest()
    return bool(secret) and constant_time_compare(request.headers.get(HEADER, ""), expected)


ROUTES = [path("webhook/meta", webhook, name="meta")]
