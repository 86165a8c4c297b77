"""What staff send to a customer, and the notes that they keep to themselves."""

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from common import audit
from common.reading.files import UnreadableFile, sendable_type
from common.text import clean
from conversations import media, transitions
from conversations.channels import window
from conversations.models import Attachment, Business, Conversation, Message, Template
from conversations.models.details import Details
from conversations.outbound import from_staff, outbox
from conversations.outbound.from_staff import ReplyRefused as ReplyRefused
from conversations.templating import approved_templates, stand_ins

LONGEST = 8000
LONGEST_FILE_NAME = 200
Kind = Message.Kind


@transaction.atomic
def send_text(conversation_id: int, *, user: User, text: str, key: str = "", hold: bool = False) -> Message:
    """With `hold`, a closed window keeps the text until the customer next writes."""
    text = checked(text)
    conversation = Conversation.lock(conversation_id)
    will_wait = hold and not window.is_open(conversation)
    pieces = outbox.rows(
        conversation, text, business=Business.current(), author=Message.Author.STAFF, unprompted=will_wait
    )
    if will_wait:
        pieces[0].details = Details(stand_in=stand_ins.FOR_HELD_TEXT).stored()
    return from_staff.send(conversation, pieces, user=user, key=key)


@transaction.atomic
def send_template(
    conversation_id: int, *, user: User, template: Template, values: dict[str, str], key: str = ""
) -> Message:
    if not template.is_approved:
        raise ReplyRefused("not_approved", _("WhatsApp has not approved this template."))
    try:
        message = approved_templates.message(template, values)
    except ValueError as problem:
        raise ReplyRefused("bad_variables", str(problem)) from problem
    return from_staff.send(Conversation.lock(conversation_id), [message], user=user, key=key)


def send_file(conversation_id: int, *, user: User, upload: UploadedFile[bytes], key: str = "") -> Message:
    try:
        content_type = sendable_type(upload)
    except UnreadableFile as problem:
        raise ReplyRefused("bad_file", str(problem)) from problem
    attachment = Attachment(
        content_type=content_type, name=clean(upload.name or "")[-LONGEST_FILE_NAME:], status=Attachment.Status.STORED
    )
    if not media.save(attachment, upload):  # before the transaction: the storage may be remote
        raise ReplyRefused("not_saved", _("The file could not be saved, so it was not sent. Check the media folder."))
    try:
        with transaction.atomic():
            message = from_staff.send(
                Conversation.lock(conversation_id), [Message(kind=Kind.MEDIA)], user=user, key=key
            )
            if not message.attachments.exists():  # a double submit returns the first message, which has its file
                attachment.message = message
                attachment.save()
            return message
    finally:
        if attachment.pk is None:
            attachment.file.delete(save=False)


@transaction.atomic
def retry(failed: Message, *, user: User) -> Message:
    """As a new message from whoever retries, so that callbacks about the failed one cannot touch it."""
    if failed.is_automatic:
        raise ReplyRefused("automatic", _("An automatic notice or a campaign's message is not sent again by hand."))
    copy = Message(
        kind=failed.kind,
        text=failed.text,
        options=failed.options,
        topic=failed.topic,
        details=failed.details,
        unprompted=failed.kind == Kind.TEMPLATE,
    )
    message = from_staff.send(Conversation.lock_for(failed), [copy], user=user, key=f"retry:{failed.pk}")
    failed.attachments.update(message=message)
    failed.mark_retried()
    return message


@transaction.atomic
def withdraw(held: Message, *, user: User) -> None:
    conversation = Conversation.lock_for(held)
    if not conversation.messages.held().filter(pk=held.pk).cancel():
        raise ReplyRefused("not_held", _("That message is no longer held."))
    transitions.held_reply_withdrawn(conversation)
    audit.record(user, conversation, _("Withdrew a held message"))


@transaction.atomic
def add_note(conversation_id: int, *, user: User, text: str, key: str = "") -> None:
    conversation = Conversation.lock(conversation_id)
    if not (key and conversation.messages.filter(idempotency_key=key).exists()):
        conversation.messages.create(
            direction=Message.Direction.NOTE,
            author=Message.Author.STAFF,
            user=user,
            text=checked(text),
            idempotency_key=key,
        )
        audit.record(user, conversation, _("Wrote a private note"))


def checked(text: str) -> str:
    text = clean(text).strip()
    if not 0 < len(text) <= LONGEST:
        raise ReplyRefused("bad_text", _("Write between 1 and %(most)s characters.") % {"most": LONGEST})
    return text
