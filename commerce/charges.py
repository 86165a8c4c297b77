"""Entering, changing and voiding a charge. From then on commerce.payments treats it as it does an order."""

import functools
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.http import FileResponse, Http404
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from commerce.models import Charge
from commerce.payments import accounts
from common import transactions
from common.reading import files
from common.text import clean_line
from conversations import money
from conversations.clients import identity
from conversations.models import Business, Client, Conversation

LARGEST = 10**12
EASY_TO_READ = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # for a reference that we make up


class ChargeRefused(Exception):
    """Its message is for staff."""


@transaction.atomic
def create_charge(
    client: Client, amount: Decimal, *, concept: str = "", reference: str = "", due_on: date | None = None
) -> tuple[Charge, bool]:
    """Returns the charge, and whether it is new. The customer is told nothing.

    The same reference, client and amount again changes nothing, even if that charge was voided. With another client
    or amount it raises ChargeRefused. A wrong value raises ValidationError.
    """
    conversation = identity.conversation_of(client)
    charge = Charge(conversation=conversation, currency=Business.current().currency)
    made_up = f"C-{get_random_string(8, EASY_TO_READ)}"
    _set(charge, {"total": amount, "concept": concept, "reference": clean_line(reference) or made_up, "due_on": due_on})
    transactions.take_turns(f"charge:{charge.reference.upper()}")
    if known := Charge.objects.with_reference(charge.reference):
        if (known.conversation_id, known.total) != (conversation.pk, charge.total):
            raise ChargeRefused(_("A charge for another client or amount has this reference."))
        return known, False
    charge.save()
    accounts.settle_debt(charge)
    return charge, True


@transaction.atomic
def edit(charge: Charge, values: Mapping[str, Any]) -> None:
    """Sets its `total`, `concept` or `due_on`. A link for the old amount is closed. Raises as `create_charge` does."""
    _lock(charge)
    changed = {name: value for name, value in values.items() if getattr(charge, name) != value}
    if changed and charge.is_void:
        raise ChargeRefused(_("It was voided, so it cannot be changed."))
    _set(charge, changed)
    charge.save(update_fields=list(changed))
    accounts.settle_debt(charge)


@transaction.atomic
def void(charge: Charge) -> None:
    """What was paid of it becomes the client's credit. Doing it twice changes nothing."""
    _lock(charge)
    charge.voided_at = charge.voided_at or timezone.now()
    charge.save(update_fields=["voided_at"])
    accounts.settle_debt(charge)


def check_pdf(upload: "File[bytes]") -> None:
    """Raises ValidationError unless it is a PDF that WhatsApp would take."""
    try:
        files.sendable_type(upload, among=("application/pdf",), problem=_("It is not a PDF."))
    except files.UnreadableFile as problem:
        raise ValidationError(str(problem)) from problem


def set_pdf(charge: Charge, upload: "File[bytes] | None") -> None:
    """Stores it in place of any earlier one, which is deleted. None only deletes that one."""
    stored = ""
    if upload:
        charge.pdf.save("", upload, save=False)
        stored = charge.pdf.name or ""
    with transaction.atomic():
        _lock(charge)
        _delete_its_pdf(instance=charge)
        charge.pdf = stored
        charge.save(update_fields=["pdf"])


def download(charge: Charge) -> FileResponse:
    """Its PDF, for staff."""
    if not (charge.pdf and charge.pdf.storage.exists(charge.pdf.name or "")):
        raise Http404
    return FileResponse(charge.pdf.open("rb"), as_attachment=True, filename=charge.pdf_name)


def check_amount(amount: Decimal, currency: str) -> None:
    if not 0 < amount < LARGEST or amount != money.rounded(amount, currency):
        raise ValidationError(_("That is not a possible amount in %(currency)s.") % {"currency": currency})


@receiver(post_delete, sender=Charge)
def _delete_its_pdf(instance: Charge, **_signal: Any) -> None:
    """Also when its client is erased."""
    if instance.pdf:
        transaction.on_commit(functools.partial(instance.pdf.storage.delete, instance.pdf.name))


def _lock(charge: Charge) -> None:
    Conversation.lock_for(charge)
    charge.refresh_from_db()


def _set(charge: Charge, values: Mapping[str, Any]) -> None:
    """Sets these values, tidied, or raises ValidationError."""
    for name, value in values.items():
        setattr(charge, name, clean_line(value) if isinstance(value, str) else value)
    charge.clean_fields(exclude=[field.name for field in Charge._meta.fields if field.name not in values])
    check_amount(charge.total, charge.currency)
