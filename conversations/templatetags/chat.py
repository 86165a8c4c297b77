import re
from datetime import datetime

from django import template
from django.template.defaultfilters import floatformat
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from conversations import channels
from conversations.models import Message

register = template.Library()
TAGS = {"*": "b", "_": "i", "~": "s"}
# A mark that starts a word, text on one line, and the same mark ending a word.
MARKED = re.compile(r"(?<![\w*~/])([*_~])(?=\S)([^\n*_~]+?)(?<=\S)\1(?!\w)")


@register.filter
def send_failure(message: Message) -> str:
    return channels.explain(message.error_code, message.conversation)


@register.filter
def hold_up(message: Message) -> str:
    """Why a message in the outbox has not left, and what happens next. Empty until a try has failed."""
    provider = {"provider": channels.live().provider}
    if message.status == Message.Status.UNKNOWN and not channels.live().can_find:
        return (
            _(
                "%(provider)s did not say whether it left. It is not sent again by itself. "
                "If no word comes, it is marked as failed and a person is called."
            )
            % provider
        )
    if message.status == Message.Status.UNKNOWN:
        return (
            _(
                "%(provider)s did not say whether it left. We are asking, and send it again only if it did not. "
                "If we cannot find out, it is marked as failed and a person is called."
            )
            % provider
        )
    tries_that_failed = {
        Message.Status.QUEUED.value: message.attempts,
        Message.Status.SENDING.value: message.attempts - 1,
    }
    if not tries_that_failed.get(message.status):
        return ""
    cause = send_failure(message) if message.error_code else _("%(provider)s is not answering.") % provider
    return _("Not sent yet. %(cause)s It is tried again by itself.") % {"cause": cause}


@register.filter
def needs_a_template(failed: Message) -> bool:
    """The provider may find the window closed while we still take it to be open."""
    code = failed.error_code
    return code is not None and code == channels.of(failed.conversation).window_closed().code


@register.filter
def whatsapp(text: str) -> SafeString:
    """Escapes the text, then shows its *bold*, _italic_ and ~strike~ as WhatsApp would."""

    def as_html(match: re.Match[str]) -> str:
        tag = TAGS[match[1]]
        return f"<{tag}>{match[2]}</{tag}>"

    return mark_safe(MARKED.sub(as_html, escape(text)))


@register.filter
def gap(moment: datetime) -> str:
    """The time between now and then, as `5 min`, `3 h 20 min` or `2 d`."""
    minutes = abs((timezone.now() - moment).total_seconds()) // 60
    return duration(max(minutes, 1) * 60)


@register.filter
def duration(seconds: float) -> str:
    hours, minutes = divmod(int(seconds // 60), 60)
    if hours >= 48:
        return f"{hours // 24} d"
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min" if minutes else f"{floatformat(seconds, 1)} s"
