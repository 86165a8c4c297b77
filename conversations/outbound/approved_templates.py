"""The business's approved WhatsApp templates, which may be sent outside the 24 hours."""

import re
from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from common.text import clean, one_line
from conversations import channels
from conversations.models import Template
from conversations.outbound.formatting import size
from conversations.workers.chores import chore

VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def sync() -> int:
    """Copies them from the provider and returns how many are approved. Raises ChannelUnavailable."""
    fetched = channels.live().fetch_templates()
    with transaction.atomic():
        Template.objects.exclude(sid__in=[template.sid for template in fetched]).delete()
        copied = ["name", "language", "body", "variables", "status"]
        Template.objects.bulk_create(fetched, update_conflicts=True, unique_fields=["sid"], update_fields=copied)
    return len(approved())


@chore("sync_templates", every=timedelta(hours=1))
def sync_if_connected() -> None:
    if channels.live().is_connected():
        sync()


def approved() -> list[Template]:
    return list(Template.objects.filter(status="approved"))


def preview(template: Template, values: dict[str, str]) -> str:
    """A variable with no value stays as it is written."""
    return VARIABLE.sub(lambda match: values.get(match[1]) or match[0], template.body)


def checked(template: Template, values: dict[str, str]) -> dict[str, str]:
    """Each variable on one line, as WhatsApp wants. One left out would show its sample text. Raises ValueError."""
    flat = {name: one_line(clean(values.get(name, ""))) for name in template.variables}
    if empty := [name for name, value in flat.items() if not value]:
        raise ValueError(_("Fill in every variable. Missing: %(names)s.") % {"names": ", ".join(empty)})
    if size(preview(template, flat)) > channels.live().limits.text:
        raise ValueError(_("The message is too long."))
    return flat
