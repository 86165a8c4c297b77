from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning, register

from common import credentials
from conversations import channels
from skills_app import backends


@register()
def channel_settings_are_whole(**_: Any) -> list[CheckMessage]:
    problems: list[CheckMessage] = []
    for channel in channels.providers():
        names = [needed.name for needed in channel.needs]
        missing = [name for name in names if not credentials.is_in_the_environment(name)]
        if 0 < len(missing) < len(names):
            advice = "Set those too, or give them on the Connect page. Until then, only the simulator works."
            problems += [
                Warning(f"{channel.provider} is missing {', '.join(missing)}.", advice, id="conversations.W001")
            ]
        problems += channel.settings_problems()
    whole = [channel.provider for channel in channels.providers() if channel.is_set_in_the_environment()]
    if len(whole) > 1:
        advice = "An installation uses one provider at a time. Unset the settings of the other."
        problems.append(Error(f"Both {' and '.join(whole)} are set up.", advice, id="conversations.E002"))
    return problems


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
            hint="Use messages_api. On a development machine with WhatsApp or a public address, set DEBUG=true.",
            id="skills.E005",
        )
    ]
