"""The rule for every address that an owner gives the server to call."""

import ipaddress
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

PRIVATE_SUFFIXES = (".local", ".localhost", ".lan", ".internal", ".home.arpa")


def validate_url(url: str) -> None:
    """What is sent there holds customers' details, so it crosses the internet only encrypted."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")  # which fails for a name that none can look up
        is_complete = parts.scheme in ("http", "https") and host and parts.port != 0
    except ValueError:
        is_complete = False
    if not is_complete or len(url.split()) > 1 or not url.isprintable():
        raise ValidationError(_("Write the whole address, beginning with https://."))
    if parts.scheme == "http" and not _is_on_the_owners_network(parts.hostname or ""):
        raise ValidationError(_("Use https. Plain http is only for an address on your own network."))


def is_private(url: str) -> bool:
    """Whether it names anything but a host on the internet."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return _is_on_the_owners_network(host) or host.rpartition(".")[2][:1].isdigit()  # as in "127.1"


def _is_on_the_owners_network(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "." not in host or host.endswith(PRIVATE_SUFFIXES)
    return not (address.is_global or address.is_link_local)
