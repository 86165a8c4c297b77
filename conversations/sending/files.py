"""Serves attachments: to permitted staff, and for an hour to the provider. Never as active content."""

import mimetypes
import re

from django.conf import settings
from django.core import signing
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from common.permissions import require_user
from conversations.models import Attachment, Conversation

LINK_SECONDS = 3600
SALT = "outbound-file"
ONE_RANGE = re.compile(r"bytes=(?:(?P<first>\d{1,15})-(?P<last>\d{0,15})|-(?P<tail>\d{1,15}))")


def public_url(attachment: Attachment) -> str:
    """Returns an address from which the provider can fetch the file."""
    if attachment.status == Attachment.Status.LINKED:
        return attachment.url
    return settings.PUBLIC_BASE_URL + reverse("outbound_file", args=[signing.dumps(attachment.pk, salt=SALT)])


def for_staff(request: HttpRequest, pk: int) -> HttpResponseBase:
    """Serves a file to staff who may see conversations, or to the user whose simulated chat it is in."""
    if not Conversation.objects.simulated_by(require_user(request)).filter(messages__attachments=pk).exists():
        require_user(request, "conversations.view_conversation")
    attachment = get_object_or_404(Attachment, pk=pk, status=Attachment.Status.STORED)
    return _respond(request, attachment, inline=attachment.is_image or attachment.is_audio)


def for_provider(request: HttpRequest, token: str) -> HttpResponseBase:
    try:
        pk = signing.loads(token, salt=SALT, max_age=LINK_SECONDS)
    except signing.BadSignature as error:
        raise Http404 from error
    return _respond(request, get_object_or_404(Attachment, pk=pk, message__direction="out"), inline=True)


def _respond(request: HttpRequest, attachment: Attachment, *, inline: bool) -> HttpResponseBase:
    try:
        file = attachment.file.open("rb")
    except FileNotFoundError as error:
        raise Http404 from error
    whole = FileResponse(
        file,
        as_attachment=not inline,
        filename=attachment.name or f"{attachment.pk}{mimetypes.guess_extension(attachment.content_type) or ''}",
        content_type=attachment.content_type if inline else "application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'", "Cache-Control": "private, max-age=3600"},
    )
    whole["Accept-Ranges"] = "bytes"
    wanted = ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    if wanted is None:
        return whole
    with file:
        return _part(file, wanted, whole)


def _part(file: FieldFile, wanted: re.Match[str], whole: FileResponse) -> HttpResponse:
    """Answers a Range request. An iPhone plays no audio from a server that cannot."""
    size = file.size
    first = max(0, size - int(wanted["tail"])) if wanted["tail"] else int(wanted["first"])
    last = min(int(wanted["last"] or size), size - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    file.seek(first)
    part = HttpResponse(file.read(last - first + 1), status=206, headers=dict(whole.headers))
    part["Content-Length"] = len(part.content)
    part["Content-Range"] = f"bytes {first}-{last}/{size}"
    return part
