"""Reads the business's templates from Twilio's Content API."""

import json
from typing import Any

from django.utils.translation import gettext as _

from conversations.channels.base import ChannelUnavailable
from conversations.channels.twilio import buttons
from conversations.channels.twilio.client import ERRORS, client, connected
from conversations.models import Template
from conversations.outbound.approved_templates import VARIABLE


def fetch() -> list[Template]:
    """Without those that the product made to carry buttons."""
    if not connected():
        raise ChannelUnavailable(_("Twilio is not connected."))
    try:
        listed = client().content.v1.content_and_approvals.list()
    except ERRORS as error:
        raise ChannelUnavailable(_("Twilio did not answer. Try again in a moment.")) from error
    return [
        _template(content) for content in listed if not (content.friendly_name or "").startswith(buttons.NAME_PREFIX)
    ]


def _template(content: Any) -> Template:
    # One template can come in several types, such as a card and its plain text.
    types = list((content.types or {}).values())
    texts = [one.get("body") or one.get("title") for one in types]
    approval = content.approval_requests or {}
    return Template(
        sid=content.sid,
        name=content.friendly_name or content.sid,
        language=content.language or "",
        body=next((text for text in texts if text), ""),
        variables=list(dict.fromkeys(VARIABLE.findall(json.dumps(types)))),
        status=(approval.get("status") or "unsubmitted").lower(),
    )
