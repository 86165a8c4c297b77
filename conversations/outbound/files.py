"""Serves attachments: to permitted staff, and for an hour to the provider. Never as active content."""

import mimetypes

from django.conf import settings
from django.core import signing
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from common.permissions import require_user
from conversations.models import Attachment, Conversation

LINK_SECONDS = 3600
SALT = "outbound-file"


def public_url(attachment: Attachment) -> str:
    if attachment.status == Attachment.Status.LINKED:
        return attachment.url
    return settings.PUBLIC_BASE_URL + reverse("outbound_file", args=[signing.dumps(attachment.pk, salt=SALT)])


def for_staff(request: HttpRequest, pk: int) -> FileResponse:
    """Whoever tries the simulator may open the files of their own simulated chat."""
    if not Conversation.objects.simulated_by(require_user(request)).filter(messages__attachments=pk).exists():
        require_user(request, "conversations.view_conversation")
    attachment = get_object_or_404(Attachment, pk=pk, status=Attachment.Status.STORED)
    return _respond(attachment, inline=attachment.is_image or attachment.is_audio)


def for_provider(request: HttpRequest, token: str) -> FileResponse:
    try:
        pk = signing.loads(token, salt=SALT, max_age=LINK_SECONDS)
    except signing.BadSignature as error:
        raise Http404 from error
    return _respond(get_object_or_404(Attachment, pk=pk, message__direction="out"), inline=True)


def _respond(attachment: Attachment, *, inline: bool) -> FileResponse:
    try:
        file = attachment.file.open("rb")
    except FileNotFoundError as error:
        raise Http404 from error
    return FileResponse(
        file,
        as_attachment=not inline,
        filename=attachment.name or f"{attachment.pk}{mimetypes.guess_extension(attachment.content_type) or ''}",
        content_type=attachment.content_type if inline else "application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'", "Cache-Control": "private, max-age=3600"},
    )
