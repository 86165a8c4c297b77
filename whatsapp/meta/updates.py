"""Applies a batch of Meta's updates: messages, statuses, marketing preferences and news of templates."""

import functools
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

import structlog
from django.db import Error, transaction
from django.utils import timezone
from pydantic import ValidationError

from common.numbers import row_id
from conversations.clients import identity
from conversations.models import Consent, Message
from conversations.receiving import inbound
from conversations.sending import delivery
from conversations.templating import approved_templates
from conversations.transitions import consents
from whatsapp.meta import client, errors, receiving, setup, templates
from whatsapp.meta.payloads import Batch, Change, Contact, Content, Entry, Envelope, Payload, Preference, Status, Update
from whatsapp.meta.sending import CALLBACK_PREFIX

Shape = TypeVar("Shape", bound=Payload)
STATUSES = {
    "sent": Message.Status.SENT,
    "delivered": Message.Status.DELIVERED,
    "read": Message.Status.READ,
    "played": Message.Status.READ,
}
log = structlog.get_logger()


class Step(NamedTuple):
    at: datetime
    run: Callable[[], None]
    sid: str = ""  # of a customer's message


def apply(batch: Batch) -> None:
    """Applies each update once, oldest first, in a transaction of its own. If this raises, Meta posts them all again.

    An update that cannot be applied does not hold up the rest, unless it is the database that fails.
    """
    steps = sorted(_steps(batch), key=lambda step: step.at)
    stored = inbound.already_received(sids) if (sids := [step.sid for step in steps if step.sid]) else set()
    failure = None
    for step in steps:
        try:
            if step.sid not in stored:
                step.run()
        except Error:
            raise
        except Exception as error:
            log.exception("update_not_applied")
            failure = error
    if failure:
        raise failure


def _steps(batch: Batch) -> Iterator[Step]:
    """Leaves out what we do not know, and what is for another number."""
    entries = _readable(Entry, batch.entry) if batch.object == "whatsapp_business_account" else []
    for change in (change for entry in entries for change in _readable(Change, entry.changes)):
        update = change.value
        if change.field in ("message_template_status_update", "template_category_update"):
            yield Step(timezone.now(), functools.partial(_follow_a_template, update))
        elif change.field not in ("messages", "user_preferences"):
            continue
        elif update.metadata.phone_number_id == client.number():
            yield from _steps_for_our_number(update)
        else:
            setup.note_another_number(update.metadata.phone_number_id)


def _steps_for_our_number(update: Update) -> Iterator[Step]:
    contacts = _readable(Contact, update.contacts)
    for posted in update.messages:
        for envelope in _readable(Envelope, [posted]):
            content = next(iter(_readable(Content, [posted])), Content())
            yield Step(envelope.at, functools.partial(receiving.receive, envelope, content, contacts), envelope.id)
    for status in _readable(Status, update.statuses):
        yield Step(status.at, functools.partial(_report, status))
    for preference in _readable(Preference, update.user_preferences):
        yield Step(preference.at, functools.partial(_record_a_preference, preference))


def _readable(shape: type[Shape], rows: list[Any]) -> list[Shape]:
    """Returns the rows that have this shape. Refusing the batch for another would only bring it back for a week."""
    read = []
    for row in rows:
        try:
            read.append(shape.model_validate(row))
        except ValidationError:
            log.warning("update_not_understood", part=shape.__name__)
    return read


def _report(status: Status) -> None:
    ours = status.biz_opaque_callback_data
    pk = row_id(ours.removeprefix(CALLBACK_PREFIX)) if ours.startswith(CALLBACK_PREFIX) else None
    if status.status == "failed":
        code = status.errors[0].code if status.errors else None
        setup.note_if_about_the_account(code)
        delivery.report_failure(pk=pk, sid=status.id, failure=errors.failure_for(code))
    elif status.status in STATUSES:
        delivery.report(pk=pk, sid=status.id, status=STATUSES[status.status])


@transaction.atomic
def _record_a_preference(preference: Preference) -> None:
    """A stop is kept even for somebody whom we do not know yet, so that no import can subscribe them."""
    who = receiving.identity_of(preference.wa_id, preference.user_id)
    if who is None or preference.category != "marketing_messages":
        return
    if preference.value == "stop":
        chat = identity.conversation_for(address=who.address, phone=who.phone, user=who.user_id, profile_name="")
        consents.refuse(chat.client_id, Consent.Way.WHATSAPP)
    elif preference.value == "resume":
        for known in identity.clients_known_as(phone=who.phone, user=who.user_id):
            consents.resume(known.pk, at=preference.at)


def _follow_a_template(update: Update) -> None:
    """An announcement that a category will change has no `new_category`, and changes nothing yet."""
    if update.new_category:
        approved_templates.report(update.message_template_id, category=update.new_category.upper()[:20])
    elif update.event in templates.NO_STATUS:
        approved_templates.sync_if_connected.run_within(timedelta(minutes=1))
    elif update.event:
        status, reason = templates.status_of(update.event), templates.reason_of(update.reason)
        approved_templates.report(update.message_template_id, status=status, rejection_reason=reason)
