"""Notices from the business's own system or from a skill: a text inside the 24 hours, and a template outside them.

One waits in its own row until it may leave. Its message is perishable, so if that is dropped from the outbox, as
when an outage lasts into the quiet hours, the notification goes back to waiting.
"""

import contextlib
import hashlib
from collections.abc import Mapping
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.events import receives
from common.text import clean
from conversations.channels import window
from conversations.clients import identity
from conversations.events import RetentionApplied
from conversations.models import Business, Client, Conversation, Message, Notification, Template
from conversations.models.details import Details, Perishable
from conversations.outbound import formatting, outbox, truth, writing_first
from conversations.templating import approved_templates
from conversations.transitions import consents
from conversations.workers.chores import chore
from skills_app.tools import Topic

Reason = Notification.Reason
LONGEST_TEXT = 1500
FURTHEST_AHEAD = timedelta(days=366)
GOOD_FOR = timedelta(hours=24)  # unless it says until when
MOST_FOR_A_CLIENT_IN_A_DAY = 100
MOST_IN_A_RUN = 50  # so that a thousand for one minute do not queue ahead of every reply
LOOKED_AT_AGAIN_AFTER = timedelta(seconds=30)


class NotificationRefused(Exception):
    """`reason` is the API's word for it. It is `invalid` for an argument that is wrong, which `field` then names."""

    def __init__(self, reason: str, explanation: str, *, field: str = "") -> None:
        super().__init__(explanation)
        self.reason = reason
        self.field = field


@transaction.atomic
def notify(
    client: Client,
    *,
    text: str = "",
    template: str = "",
    values: Mapping[str, object] | None = None,
    at: datetime | None = None,
    until: datetime | None = None,
    key: str = "",
    user: User | None = None,
) -> Notification:
    """Sends it now, or at `at`, and never after `until`. The bot keeps the chat. Raises NotificationRefused.

    The same `key` for the same client sends nothing more, and returns the first one.
    """
    conversation = identity.conversation_of(client)
    filled = {str(name): str(value) for name, value in (values or {}).items()}
    times = [moment and moment.timestamp() for moment in (at, until)]
    digest = hashlib.sha256(repr([text, template, sorted(filled.items()), times]).encode()).hexdigest()
    if key and (earlier := conversation.notifications.filter(idempotency_key=key).first()):
        if earlier.request_digest != digest:
            raise NotificationRefused("key_reused", _("That idempotency key was already used for another text."))
        return earlier

    at, until = _checked_times(at, until)
    notification = Notification(
        conversation=conversation,
        text=clean(text).strip(),
        template=template,
        values=filled,
        at=at,
        until=until,
        due_at=at,
        idempotency_key=key,
        request_digest=digest,
        user=user,
    )
    _check_what_it_says(notification)
    _check_that_they_may_get_it(notification, conversation)
    notification.save()
    business = Business.current()
    if at <= timezone.now() and _may_write_now(business):
        _advance(notification, conversation, business)
    return notification


@transaction.atomic
def withdraw(notification: Notification) -> bool:
    """Returns False if it is too late, because it has left or is leaving. Doing it twice changes nothing."""
    conversation = Conversation.lock_for(notification)
    conversation.messages.filter(topic=notification.topic, status=Message.Status.QUEUED).cancel()
    notification.refresh_from_db()
    if notification.message:
        return False
    _end(notification, notification.reason or Reason.WITHDRAWN)
    return True


@chore("send_notifications", every=timedelta(seconds=5))
def send_due() -> None:
    due = Notification.objects.filter(due_at__lte=timezone.now())
    first = list(due.order_by("due_at", "pk")[:MOST_IN_A_RUN])
    if not first or not _may_write_now(business := Business.current()):
        return
    for notification in first:
        with transaction.atomic():
            conversation = Conversation.lock_for(notification)
            if still_due := due.filter(pk=notification.pk).first():
                _advance(still_due, conversation, business)


def end_those_due_since_the_backup() -> int:
    """After a restore, because any of them may have been sent. Returns how many."""
    return Notification.objects.filter(due_at__isnull=False, at__lte=timezone.now()).update(
        reason=Reason.RESTORED, due_at=None
    )


@receives(RetentionApplied)
def forget_old_ones(event: RetentionApplied) -> None:
    Notification.objects.filter(at__lt=event.before, due_at=None).delete()


@truth.check_of(f"{Message.NOTIFICATION}:")
def _is_still_allowed(conversation: Conversation, message: Message) -> bool:
    """They may have refused offers while it was in the outbox."""
    notification = conversation.notifications.get(pk=int(Topic(message.topic).ref))
    return not _reason_not_to(notification, conversation)


def _check_what_it_says(notification: Notification) -> None:
    if not (notification.text or notification.template):
        raise _invalid("text", _("Give a text, a template or both."))
    if formatting.size(notification.text) > LONGEST_TEXT:
        raise _invalid("text", _("It is too long: the limit is %(most)s characters.") % {"most": LONGEST_TEXT})
    if not notification.template:
        return
    template = _template_of(notification)
    if template is None:
        raise _invalid("template", _("No approved template has this name."))
    if unknown := sorted(set(notification.values) - set(template.variables)):
        raise _invalid("values", _("The template has no such variable: %(names)s.") % {"names": ", ".join(unknown)})
    try:
        approved_templates.checked(template, notification.values)
    except ValueError as problem:
        raise _invalid("values", str(problem)) from problem


def _checked_times(at: datetime | None, until: datetime | None) -> tuple[datetime, datetime]:
    """Returns both, with the default of any that is left out."""
    now = timezone.now()
    at = at or now
    if at > now + FURTHEST_AHEAD:
        raise _invalid("at", _("It can be at most a year from now."))
    if at < now - GOOD_FOR:
        raise _invalid("at", _("That was more than a day ago."))
    if until and until <= max(now, at):
        raise _invalid("until", _("It must be later than now, and than the time to send it."))
    return at, until or at + GOOD_FOR


def _check_that_they_may_get_it(notification: Notification, conversation: Conversation) -> None:
    """Refuses at once what can already be known. All of it is checked again when its time comes."""
    reason = _reason_not_to(notification, conversation)
    is_for_now = notification.at <= timezone.now()
    if not reason and is_for_now and not (notification.template or window.is_open(conversation)):
        reason = Reason.WINDOW_CLOSED
    if reason:
        raise NotificationRefused(reason.value, str(reason.label))
    today = conversation.notifications.filter(created_at__gte=timezone.now() - timedelta(days=1))
    if today.count() >= MOST_FOR_A_CLIENT_IN_A_DAY:
        problem = _("One client can be given at most %(most)s notifications in 24 hours.")
        raise NotificationRefused("too_many", problem % {"most": MOST_FOR_A_CLIENT_IN_A_DAY})


def _invalid(field: str, explanation: str) -> NotificationRefused:
    return NotificationRefused("invalid", explanation, field=field)


def _may_write_now(business: Business) -> bool:
    return not (business.is_quiet() or writing_first.is_on_hold())


def _reason_not_to(notification: Notification, conversation: Conversation) -> Notification.Reason | None:
    """If its template is marketing, so is its text, which needs the same consent."""
    if conversation.client.blocked:
        return Reason.BLOCKED
    if conversation.opted_out:
        return Reason.OPTED_OUT
    if not conversation.address:
        return Reason.NO_PHONE
    template = _template_of(notification)
    if template and template.is_marketing and not consents.in_force().filter(client=conversation.client_id).exists():
        return Reason.NO_CONSENT
    return None


def _advance(notification: Notification, conversation: Conversation, business: Business) -> None:
    """Puts it in the outbox, follows it there until it has left, or ends it. The caller holds the lock."""
    if message := notification.message:
        is_under_way = message.status in Message.IN_OUTBOX
        _look_again(notification, timezone.now() + LOOKED_AT_AGAIN_AFTER if is_under_way else None)
    elif timezone.now() >= notification.until:
        _end(notification, Reason.EXPIRED)
    elif reason := _reason_not_to(notification, conversation):
        _end(notification, reason)
    elif message := _as_a_message(notification, conversation, business):
        latest = min(notification.until, datetime.fromisoformat(writing_first.perishable(business).until))
        message.conversation, message.author, message.topic = conversation, Message.Author.SYSTEM, notification.topic
        message.details |= Details(perishable=Perishable(latest.isoformat())).stored()
        outbox.put(conversation, [message])
        _look_again(notification, timezone.now() + LOOKED_AT_AGAIN_AFTER)
    else:
        _end(notification, Reason.NO_TEMPLATE if notification.template else Reason.WINDOW_CLOSED)


def _as_a_message(notification: Notification, conversation: Conversation, business: Business) -> Message | None:
    """Returns its text or its template, unsaved. None if neither can be sent."""
    if not (notification.text and window.stays_open(conversation)) and (template := _template_of(notification)):
        with contextlib.suppress(ValueError):  # its variables have changed since
            return approved_templates.message(template, notification.values)
    if notification.text and window.is_open(conversation):
        author = Message.Author.SYSTEM
        [message] = outbox.rows(conversation, notification.text, business=business, author=author, unprompted=True)
        return message
    return None


def _template_of(notification: Notification) -> Template | None:
    if not notification.template:
        return None
    languages = (notification.conversation.language, Business.current().language)
    return approved_templates.named(notification.template, *languages)


def _look_again(notification: Notification, moment: datetime | None) -> None:
    notification.due_at = moment
    notification.save(update_fields=["due_at"])


def _end(notification: Notification, reason: str) -> None:
    notification.reason, notification.due_at = reason, None
    notification.save(update_fields=["reason", "due_at"])
