"""Staff record that a client agreed to be sent offers, or refused them."""

from datetime import datetime
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from common.text import clean_line
from conversations.models import Client, Consent, Conversation
from conversations.transitions import consents

LONGEST_EVIDENCE = 300


class Word(NamedTuple):
    """A consent or a refusal, as a client's page lists it."""

    at: datetime
    agreed: bool
    how: str
    user: User | None
    evidence: str = ""


def consent_card(client: Client) -> dict[str, Any]:
    """Returns what the client's page shows about offers."""
    given = [
        Word(one.given_at, True, one.get_given_how_display(), one.user, one.evidence) for one in client.consents.all()
    ]
    refused = [Word(one.at, False, one.get_how_display(), one.user) for one in client.refusals.all()]
    return {
        "has_agreed": consents.in_force().filter(client=client).exists(),
        "has_refused": consents.has_said_no(client.pk),
        "history": sorted(given + refused, key=lambda word: word.at, reverse=True),
    }


@require_POST
@transaction.atomic
def record(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "conversations.change_client")
    client = get_object_or_404(Client, pk=pk)
    conversation = Conversation.objects.lock_of(client)
    evidence = clean_line(request.POST.get("evidence", ""))[:LONGEST_EVIDENCE]
    refusals = str(client.refusals.count())
    if "refuse" in request.POST:
        consents.refuse(client.pk, Consent.Way.STAFF, user=user)
        audit.record(user, client, _("Recorded that they want no offers"))
    elif conversation and conversation.opted_out:
        messages.error(request, _("They opted out in the chat. Only they can undo that, by writing ALTA or START."))
    elif request.POST.get("refusals_seen", refusals) != refusals:
        messages.error(request, _("Nothing was recorded, because they refused offers after you opened the page."))
    elif not evidence:
        messages.error(request, _("Say when and how they agreed. WhatsApp may ask for proof."))
    else:
        consents.give(client.pk, Consent.Way.STAFF, evidence=evidence, user=user)
        audit.record(user, client, _("Recorded their consent to offers"))
    return redirect("admin:conversations_client_change", client.pk)
