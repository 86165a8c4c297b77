"""Each test process gets a private Postgres of its own, and nothing from the developer's environment."""

import gc
import os
import tempfile

from tests.fakes import claude, twilio

gc.set_threshold(50_000)  # at the default, collecting garbage takes a sixth of the tests' time

SERVICES = (
    "META_",
    "TWILIO_",
    "ANTHROPIC_",
    "STRIPE_",
    "MERCADOPAGO_",
    "TRANSCRIPTION_",
    "VOICE_",
    "DATABASE_",
    "AGENT_",
)
for _name in list(os.environ):
    if _name.startswith(SERVICES):
        del os.environ[_name]
for _name in (
    "SKILLS_DIRS",
    "HANDOFF_NOTIFY_URLS",
    "DEFER_TOOLS",
    "MEDIA_STORAGE",
    "BACKUP_DIR",
    "BACKUP_STORAGE",
    "DEBUG",
    "SECRET_KEY",
    "LOG_FORMAT",
):
    os.environ.pop(_name, None)
os.environ |= {
    "ENV_FILE": os.devnull,
    "DATA_DIR": tempfile.mkdtemp(prefix="mostrador-test-"),
    "PUBLIC_BASE_URL": "http://testserver",
    "BURST_SECONDS": "0",
    "TWILIO_ACCOUNT_SID": twilio.ACCOUNT,
    "TWILIO_AUTH_TOKEN": twilio.TOKEN,
    "TWILIO_WHATSAPP_FROM": twilio.SENDER,
    "ANTHROPIC_API_KEY": claude.KEY,
    "CLAUDE_CLI": "/no/real/claude/in/tests",
    # Until the fixtures put the stand-ins here, a call has nowhere to go.
    **dict.fromkeys(
        ["ANTHROPIC_BASE_URL", *(f"{name}_API_BASE_URL" for name in ("META", "TWILIO", "STRIPE", "MERCADOPAGO"))],
        "http://127.0.0.1:0",
    ),
    "DJANGO_ALLOW_ASYNC_UNSAFE": "1",  # Playwright keeps an event loop in the tests' thread
}

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client would begin by listing every static file
