"""The business's approved WhatsApp templates, which may be sent outside the 24 hours."""

import json
import re

from django.db import transaction
from django.utils.translation import gettext as _

from common.text import clean
from conversations.channels.twilio import twilio_client
from conversations.channels.twilio.twilio_content import NAME_PREFIX
from conversations.models import Template
from conversations.outbound.formatting import BODY_LIMIT, size

VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def sync() -> int:
    """Copies them from the Content API and returns how many are approved."""
    listed = twilio_client.client().content.v1.content_and_approvals.list()
    own = [content for content in listed if not (content.friendly_name or "").startswith(NAME_PREFIX)]
    with transaction.atomic():
        Template.objects.exclude(sid__in=[content.sid for content in own]).delete()
        for content in own:
            shapes = list((content.types or {}).values())
            fields = {
                "name": content.friendly_name or content.sid,
                "language": content.language or "",
                "body": next((s.get("body") or s.get("title") for s in shapes if s.get("body") or s.get("title")), ""),
                "variables": list(dict.fromkeys(VARIABLE.findall(json.dumps(shapes)))),
                "status": ((content.approval_requests or {}).get("status") or "unsubmitted").lower(),
            }
            Template.objects.update_or_create(sid=content.sid, defaults=fields)
    return len(approved())


def sync_if_connected() -> None:
    if twilio_client.connected():
        sync()


def approved() -> list[Template]:
    return list(Template.objects.filter(status="approved"))


def preview(template: Template, values: dict[str, str]) -> str:
    return VARIABLE.sub(lambda match: values.get(match[1]) or match[0], template.body)


def checked(template: Template, values: dict[str, str]) -> dict[str, str]:
    """The variables as Twilio takes them. One left out would show its sample to the customer. Raises ValueError."""
    flat = {name: " ".join(clean(values.get(name, "")).split()) for name in template.variables}
    if empty := [name for name, value in flat.items() if not value]:
        raise ValueError(_("Fill in every variable. Missing: %(names)s.") % {"names": ", ".join(empty)})
    if size(preview(template, flat)) > BODY_LIMIT:
        raise ValueError(_("The message is too long."))
    return flat
