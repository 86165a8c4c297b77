"""The routes that payment providers call or send customers to."""

import structlog
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from commerce.payments import providers, settlement
from commerce.payments.providers.base import Forged

log = structlog.get_logger()


@csrf_exempt
@require_POST
def notification(request: HttpRequest, provider: str) -> HttpResponse:
    try:
        if providers.problem(provider):  # with no secret, anybody could sign
            raise Forged
        external_id = providers.named(provider).notified_id(request)
    except Forged:
        log.warning("bad_payment_signature", provider=provider)
        return HttpResponseForbidden("The signature does not match.")
    settlement.notified(provider, external_id)
    return HttpResponse()


def paid(request: HttpRequest) -> HttpResponse:
    """Arriving here proves nothing, so it changes nothing."""
    return render(request, "commerce/paid.html")
