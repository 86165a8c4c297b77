"""Files, both ways. Meta knows each by an id."""

import re
from urllib.parse import urlsplit

from django.conf import settings

from conversations.channels.base import DownloadFailed
from conversations.models import Attachment
from whatsapp import http
from whatsapp.meta import client

PREFIX = "meta:"  # an attachment's `url` is this and the id, because a real address lasts only five minutes
METAS_HOSTS = (".fbsbx.com", ".facebook.com", ".fbcdn.net", ".whatsapp.net")


def download(url: str, *, most_bytes: int) -> bytes:
    """Asks for a fresh address and fetches the file. Our token goes only to Meta's own hosts."""
    media_id = re.fullmatch(rf"{PREFIX}([\w-]+)", url)
    if media_id is None:
        raise DownloadFailed
    try:
        address = str(_describe(media_id[1])["url"])
        is_metas = (urlsplit(address).hostname or "").endswith(METAS_HOSTS)
    except (client.CallFailed, KeyError, ValueError) as error:
        raise DownloadFailed from error
    api = settings.META_API_BASE_URL
    headers = client.authorization() if is_metas or address.startswith(f"{api}/") else {}
    return http.download(address, headers=headers, most_bytes=most_bytes, from_a_stand_in=api.startswith("http://"))


def upload(attachment: Attachment) -> str:
    """Returns the id of a file of ours. Raises CallFailed, or OSError if the file cannot be read."""
    with attachment.file.open("rb") as file:
        part = (attachment.name or "file", file.read(), attachment.content_type)
    form = {"messaging_product": "whatsapp", "type": attachment.content_type}
    return str(client.call("POST", f"{client.number()}/media", data=form, files={"file": part}).get("id"))


def _describe(media_id: str) -> dict[str, object]:
    """Tries twice, because a customer is waiting and the next try is an hour away."""
    try:
        return client.call("GET", media_id)
    except client.CallFailed:
        return client.call("GET", media_id)
