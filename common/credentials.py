"""The settings that an owner may also give on the Connect page. A value in the environment wins.

Each process keeps the saved ones in memory, so reading one needs no database. `Credential.load` fills them in.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from types import MappingProxyType

from django.conf import settings
from django_stubs_ext import StrOrPromise

# These name an account or are shown on the page, so they are stored as they are. Every other one is a secret.
NOT_SECRET = (
    "META_ACCOUNT_ID",
    "META_PHONE_NUMBER_ID",
    "META_VERIFY_TOKEN",
    "TWILIO_ACCOUNT_SID",
    "TWILIO_WHATSAPP_FROM",
    "VOICE_MODEL",
)
SHORTEST_SECRET = 6  # a shorter one would blank out ordinary words
_saved: Mapping[str, str] = {}
_on_trial: ContextVar[Mapping[str, str]] = ContextVar("on_trial", default=MappingProxyType({}))


@dataclass(frozen=True)
class Needed:
    """A value that a service needs, and how the Connect page asks for it."""

    name: str
    label: StrOrPromise
    where: StrOrPromise  # an owner finds it
    pattern: str = "[!-~]+"  # a key goes in a header, so it has no spaces or accents
    tidy: Callable[[str], str] = str.strip  # turns what was typed into what is stored


def get(name: str) -> str:
    return getattr(settings, name) or _on_trial.get().get(name) or _saved.get(name, "")


def is_in_the_environment(name: str) -> bool:
    return bool(getattr(settings, name))


def use(saved: Mapping[str, str]) -> None:
    global _saved
    _saved = saved


@contextlib.contextmanager
def on_trial(values: Mapping[str, str]) -> Iterator[None]:
    """Puts these values in force for this thread alone, so that they can be tested before they replace others."""
    token = _on_trial.set(values)
    try:
        yield
    finally:
        _on_trial.reset(token)


def without_secrets(text: str) -> str:
    """Blanks out every secret, whether it is in the environment, saved or on trial."""
    values = [*_saved.items(), *_on_trial.get().items()]
    given = [secret for name, value in values if name not in NOT_SECRET for secret in value.splitlines()]
    for secret in [*settings.SECRETS, *given]:
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "[secret]")
    return text
