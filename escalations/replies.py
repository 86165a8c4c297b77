"""What staff send to a customer, and the notes that they keep to themselves."""

from collections.abc import Callable

import filetype
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common import audit
from common.text import clean
from conversations.models import Attachment, Business, Conversation, Message, Template
from conversations.models.details import Details, FilledTemplate
from conversations.outbound import approved_templates, outbox, window
from escalations import handoff

LONGEST = 8000
IMAGE_MEGABYTES, FILE_MEGABYTES = 5, 16
SENDABLE_TYPES = ("image/jpeg", "image/png", "application/pdf", "audio/ogg", "audio/mpeg", "video/mp4")
Kind = Message.Kind


class Refused(Exception):
    def __init__(self, reason: str, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason


def send_text(conversation_id: int, *, user: User, text: str, key: str = "", hold: bool = False) -> Message:
    """With `hold`, a closed window keeps the text until the customer next writes."""
    text = _checked(text)

    def build(conversation: Conversation) -> list[Message]:
        held = hold and not window.is_open(conversation)
        return outbox.rows(conversation, text, business=Business.current(), unprompted=held)

    message = _send(conversation_id, user, key, build, needs_window=not hold)
    if not text.startswith(message.text):
        raise Refused("key_reused", _("That idempotency key was already used for another text."))
    return message


def send_template(
    conversation_id: int, *, user: User, template: Template, values: dict[str, str], key: str = ""
) -> Message:
    if template.status != "approved":
        raise Refused("not_approved", _("WhatsApp has not approved this template."))
    try:
        variables = approved_templates.checked(template, values)
    except ValueError as problem:
        raise Refused("bad_variables", str(problem)) from problem
    message = Message(
        kind=Kind.TEMPLATE,
        text=approved_templates.preview(template, variables),
        details=Details(template=FilledTemplate(template.sid, variables)).stored(),
        unprompted=True,
    )
    return _send(conversation_id, user, key, lambda _conversation: [message], needs_window=False)


def send_file(conversation_id: int, *, user: User, upload: UploadedFile[bytes], key: str = "") -> Message:
    content_type = filetype.guess_mime(upload)  # by how it begins: its name and the browser's word prove nothing
    if content_type not in SENDABLE_TYPES:
        raise Refused("bad_file", _("WhatsApp takes JPEG, PNG, PDF, OGG, MP3 and MP4 files."))
    most = IMAGE_MEGABYTES if content_type.startswith("image/") else FILE_MEGABYTES
    if (upload.size or 0) > most * 2**20:
        raise Refused("bad_file", _("It is too large: the limit is %(most)s MB.") % {"most": most})
    attachment = Attachment(
        content_type=content_type, name=clean(upload.name or "")[-200:], status=Attachment.Status.STORED
    )
    attachment.file.save("", upload, save=False)  # before the transaction: the storage may be remote
    try:
        with transaction.atomic():
            message = _send(
                conversation_id, user, key, lambda _conversation: [Message(kind=Kind.MEDIA)], needs_window=True
            )
            if not message.attachments.exists():
                attachment.message = message
                attachment.save()
            return message
    finally:
        if attachment.pk is None:
            attachment.file.delete(save=False)


@transaction.atomic
def retry(failed: Message, *, user: User) -> Message:
    """As a new message from whoever retries, so that callbacks about the failed one cannot touch it."""
    copy = Message(**{field: getattr(failed, field) for field in ("kind", "text", "options", "topic")})
    copy.details, copy.unprompted = {**failed.details}, failed.kind == Kind.TEMPLATE
    message = _send(
        failed.conversation_id, user, f"retry:{failed.pk}", lambda _c: [copy], needs_window=not copy.unprompted
    )
    failed.attachments.update(message=message)
    failed.mark_retried()
    return message


@transaction.atomic
def withdraw(held: Message, *, user: User) -> None:
    conversation = Conversation.lock(held.conversation_id)
    conversation.messages.filter(pk=held.pk, status=Message.Status.HELD).update(status=Message.Status.CANCELLED)
    audit.record(user, conversation, _("Withdrew a held message"))


@transaction.atomic
def add_note(conversation_id: int, *, user: User, text: str, key: str = "") -> None:
    conversation = Conversation.lock(conversation_id)
    if not (key and conversation.messages.filter(idempotency_key=key).exists()):
        conversation.messages.create(
            direction=Message.Direction.NOTE,
            author=Message.Author.STAFF,
            user=user,
            text=_checked(text),
            idempotency_key=key,
        )
        audit.record(user, conversation, _("Wrote a private note"))


def _checked(text: str) -> str:
    text = clean(text).strip()
    if not 0 < len(text) <= LONGEST:
        raise Refused("bad_text", _("Write between 1 and %(most)s characters.") % {"most": LONGEST})
    return text


@transaction.atomic
def _send(
    conversation_id: int, user: User, key: str, build: Callable[[Conversation], list[Message]], *, needs_window: bool
) -> Message:
    conversation = Conversation.lock(conversation_id)
    if key and (earlier := conversation.messages.filter(idempotency_key=key).first()):
        return earlier
    messages = build(conversation)
    if conversation.client.blocked:
        raise Refused("blocked", _("This client is blocked. Unblock them first."))
    if window.wants_silence(conversation) or (conversation.opted_out and messages[0].unprompted):
        raise Refused("opted_out", _("This client opted out. You can answer only when they write."))
    if needs_window and not window.is_open(conversation):
        explanation = _(
            "More than 24 hours have passed since the customer's last message, so WhatsApp refuses free text. "
            "Send a template, or hold this until they write."
        )
        raise Refused("window_closed", explanation)
    conversation = handoff.take(conversation_id, user)
    for message in messages:
        message.conversation, message.direction, message.status = (
            conversation,
            Message.Direction.OUT,
            Message.Status.QUEUED,
        )
        message.author, message.user = Message.Author.STAFF, user
    messages[0].idempotency_key = key
    conversation.messages.filter(pending=True).update(pending=False)
    conversation.escalations.filter(resolved_at=None, first_reply_at=None).update(first_reply_at=timezone.now())
    conversation.set(waiting_since=None, reminded_at=None, unread=0)
    audit.record(user, conversation, _("Replied"))
    return outbox.put(conversation, messages)[0]
