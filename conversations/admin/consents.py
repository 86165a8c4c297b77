"""Staff record that a client agreed to be sent offers, or no longer does."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from common.text import clean, one_line
from conversations.models import Client, Consent, Conversation
from conversations.transitions import consents

LONGEST_EVIDENCE = 300


@require_POST
@transaction.atomic
def record(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "conversations.change_client")
    client = get_object_or_404(Client, pk=pk)
    conversation = Conversation.objects.lock_of(client)
    evidence = one_line(clean(request.POST.get("evidence", "")))[:LONGEST_EVIDENCE]
    if "withdraw" in request.POST:
        consents.withdraw(client.pk, Consent.Way.STAFF)
        audit.record(user, client, _("Withdrew their consent to offers"))
    elif conversation and conversation.opted_out:
        messages.error(request, _("They opted out in the chat. Only they can undo that, by writing ALTA or START."))
    elif not evidence:
        messages.error(request, _("Say when and how they agreed. WhatsApp may ask for proof."))
    else:
        consents.give(client.pk, Consent.Way.STAFF, evidence=evidence, user=user)
        audit.record(user, client, _("Recorded their consent to offers"))
    return redirect("admin:conversations_client_change", client.pk)
