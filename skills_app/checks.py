from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, register
from django.utils import translation

from common import credentials
from skills_app import backends, loader

BACKENDS = ("messages_api", "menu", "cli")
EFFORTS = ("low", "medium", "high", "xhigh", "max", "none")


@register()
def skills_are_well_formed(**_: Any) -> list[CheckMessage]:
    with translation.override("en"):
        problems = loader.installed().problems
    return [Error(f"{path}: {problem}", hint="See docs/skills.md.", id="skills.E001") for path, problem in problems]


@register()
def backend_is_usable(**_: Any) -> list[CheckMessage]:
    backend = backends.configured()
    errors: list[CheckMessage] = []
    if backend not in BACKENDS:
        errors.append(Error(f"AGENT_BACKEND is {backend!r}.", hint=f"Use one of {BACKENDS}.", id="skills.E002"))
    if backend == "messages_api" and not credentials.get("ANTHROPIC_API_KEY"):
        advice = "Set ANTHROPIC_API_KEY, or unset AGENT_BACKEND and give the key on the Connect page."
        errors.append(Error("AGENT_BACKEND=messages_api has no key.", hint=advice, id="skills.E003"))
    if settings.ANTHROPIC_EFFORT not in EFFORTS:
        errors.append(Error("ANTHROPIC_EFFORT is not valid.", hint=f"Use one of {EFFORTS}.", id="skills.E004"))
    return errors
