"""Sends a template to WhatsApp for approval, through the provider."""

import contextlib
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations import channels
from conversations.channels.base import ChannelUnavailable, TemplateRefused
from conversations.models import Business, Template

LONGEST_SUBMISSION = timedelta(minutes=1)
LONGEST_BUTTON = 20
NOT_YET_SUBMITTED = (Template.Status.DRAFT, Template.Status.UNSUBMITTED)


def can_be_submitted(template: Template) -> bool:
    """One that was made at the provider has no category of ours, and is submitted there."""
    return template.status in NOT_YET_SUBMITTED and bool(template.asked_category)


def is_being_submitted(template: Template) -> bool:
    began = template.submitted_at
    return template.status in NOT_YET_SUBMITTED and began is not None and timezone.now() - began < LONGEST_SUBMISSION


def add_stop_button(draft: Template) -> None:
    """Gives a marketing template that was written here its button to stop offers. It saves nothing."""
    in_its_language = Business.current().speaking(draft.language.partition("_")[0])
    draft.stop_button = in_its_language.say("offers_stop_button")[:LONGEST_BUTTON] if draft.is_marketing else ""
    draft.buttons = [draft.stop_button] if draft.stop_button else []


def submit(template: Template) -> None:
    """It takes two calls. After a failure between them, submitting again makes only the second.

    Raises ChannelUnavailable. It does nothing to a template that is already submitted.
    """
    row = Template.objects.filter(pk=template.pk)
    is_free = Q(submitted_at=None) | Q(submitted_at__lt=timezone.now() - LONGEST_SUBMISSION)
    is_ours = row.filter(is_free, status__in=NOT_YET_SUBMITTED).update(submitted_at=timezone.now())
    template.refresh_from_db()
    if not is_ours and template.status in NOT_YET_SUBMITTED:
        raise ChannelUnavailable(_("It is being submitted. Look again in a moment."))
    if not is_ours:
        return
    try:
        if template.sid is None:
            add_stop_button(template)
            _record_sid(template, channels.live().create_template(template))
        template.status = channels.live().submit_template(template)
    except TemplateRefused:
        _back_to_draft(template)
        raise
    except ChannelUnavailable:
        row.update(submitted_at=None)
        raise
    row.update(status=template.status)


@transaction.atomic
def _record_sid(template: Template, sid: str) -> None:
    Template.objects.filter(sid=sid).delete()  # the copy that a sync may have made in the last moment
    template.sid, template.status = sid, Template.Status.UNSUBMITTED
    template.save(update_fields=["sid", "status", "buttons", "stop_button"])


def _back_to_draft(template: Template) -> None:
    """So that it can be corrected. If its content cannot be deleted, that comes back as a template of its own."""
    if template.sid:
        with contextlib.suppress(ChannelUnavailable):
            channels.live().delete_template(template)
    template.sid, template.status, template.submitted_at = None, Template.Status.DRAFT, None
    template.save(update_fields=["sid", "status", "submitted_at"])
