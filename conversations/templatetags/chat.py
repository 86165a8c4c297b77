import re
from datetime import datetime

from django import template
from django.template.defaultfilters import floatformat
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from conversations.channels.twilio import twilio_errors

register = template.Library()
register.filter("send_failure", twilio_errors.explain)
TAGS = {"*": "b", "_": "i", "~": "s"}


@register.filter
def whatsapp(text: str) -> SafeString:
    """Escapes the text, then shows its *bold*, _italic_ and ~strike~ as WhatsApp would."""

    def mark(match: re.Match[str]) -> str:
        return f"<{TAGS[match[1]]}>{match[2]}</{TAGS[match[1]]}>"

    return mark_safe(re.sub(r"(?<![\w*~/])([*_~])(?=\S)([^\n*_~]+?)(?<=\S)\1(?!\w)", mark, escape(text)))


@register.filter
def gap(moment: datetime) -> str:
    """The time between now and then, as `5 min`, `3 h 20 min` or `2 d`."""
    return duration(abs((timezone.now() - moment).total_seconds()) // 60 * 60 or 60)


@register.filter
def duration(seconds: float) -> str:
    hours, minutes = divmod(int(seconds // 60), 60)
    if hours >= 48:
        return f"{hours // 24} d"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else f"{floatformat(seconds, 1)} s"
