from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error, register

from conversations import channels
from skills_app import backends


@register()
def channel_settings_are_whole(**_: Any) -> list[CheckMessage]:
    return channels.live().settings_problems()


@register()
def cli_backend_serves_no_customers(**_: Any) -> list[CheckMessage]:
    if backends.configured() != "cli" or settings.DEBUG:
        return []
    is_public = urlsplit(settings.PUBLIC_BASE_URL).hostname not in ("127.0.0.1", "localhost", "::1")
    if not is_public and not channels.live().is_connected():
        return []
    return [
        Error(
            "AGENT_BACKEND=cli is for development: a subscription may not serve customers.",
            hint="Use messages_api. On a development machine with Twilio or a public address, set DEBUG=true.",
            id="skills.E005",
        )
    ]
