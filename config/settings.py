"""Operator settings, all documented in docs/settings.md. What the owner changes lives in admin."""

import json
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext

from common import credentials
from config import environment, logs
from config.environment import cast, number, origin, text
from config.runtime import postgres

django_stubs_ext.monkeypatch()
environment.read_env_file()

CONFIG_DIR = Path(__file__).resolve().parent
CHECKOUT = CONFIG_DIR.parent if (CONFIG_DIR.parent / "manage.py").exists() else None  # None when installed by pip

DATA_DIR = environment.data_dir(CHECKOUT)
SECRET_KEY = text("SECRET_KEY") or environment.generated_secret_key(DATA_DIR)
DEBUG = cast("DEBUG", bool, False)
ADMIN_PASSWORD = text("ADMIN_PASSWORD")

PUBLIC_BASE_URL = origin("PUBLIC_BASE_URL", "http://127.0.0.1:8000")
HTTPS = PUBLIC_BASE_URL.startswith("https://")
ALLOWED_HOSTS = [urlsplit(PUBLIC_BASE_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_BASE_URL]
SESSION_COOKIE_SECURE = HTTPS
CSRF_COOKIE_SECURE = HTTPS
SECURE_SSL_REDIRECT = HTTPS
SECURE_SSL_HOST = urlsplit(PUBLIC_BASE_URL).netloc
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_REDIRECT_EXEMPT = [r"^webhook/", r"^health$", r"^files/"]
SECURE_HSTS_SECONDS = 31_536_000 if HTTPS else 0
# HSTS for subdomains and browser preload lists binds hosts that are not this product's to decide for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Keys and accounts can also be given on the Connect page, so code reads them through common.credentials.
META_ACCESS_TOKEN = text("META_ACCESS_TOKEN")
META_APP_SECRET = text("META_APP_SECRET")
META_VERIFY_TOKEN = text("META_VERIFY_TOKEN")
META_PHONE_NUMBER_ID = text("META_PHONE_NUMBER_ID")
META_ACCOUNT_ID = text("META_ACCOUNT_ID")
META_API_BASE_URL = origin("META_API_BASE_URL", "https://graph.facebook.com")

TWILIO_ACCOUNT_SID = text("TWILIO_ACCOUNT_SID")
TWILIO_AUTH_TOKEN = text("TWILIO_AUTH_TOKEN")
TWILIO_WHATSAPP_FROM = environment.whatsapp_address(text("TWILIO_WHATSAPP_FROM"))
TWILIO_API_BASE_URL = origin("TWILIO_API_BASE_URL")

ANTHROPIC_API_KEY = text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = text("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
ANTHROPIC_MODEL = text("ANTHROPIC_MODEL", "claude-sonnet-5-6")
ANTHROPIC_EFFORT = text("ANTHROPIC_EFFORT", "low")
CHECKER_MODEL = text("CHECKER_MODEL", "claude-haiku-5-5")
AGENT_BACKEND = text("AGENT_BACKEND")  # read it through skills_app.backends.configured
DEFER_TOOLS = cast("DEFER_TOOLS", bool, False)
CLAUDE_CLI = text("CLAUDE_CLI", "claude")
SKILLS_DIRS = environment.folders("SKILLS_DIRS")

BURST_SECONDS = number("BURST_SECONDS", 2.5)
TURN_SECONDS = number("TURN_SECONDS", 40, least=10)
TURN_LEASE_SECONDS = number("TURN_LEASE_SECONDS", 30, least=1)
HANDOFF_NOTIFY_URLS = "\n".join(environment.urls(text("HANDOFF_NOTIFY_URLS")))
VOICE_MODEL = text("VOICE_MODEL")
TRANSCRIPTION_URL = text("TRANSCRIPTION_URL")
TRANSCRIPTION_API_KEY = text("TRANSCRIPTION_API_KEY")
# OpenAI has replaced whisper-1, and servers that copy its API still go by that name.
_is_openai = urlsplit(TRANSCRIPTION_URL).hostname == "api.openai.com"
TRANSCRIPTION_MODEL = text("TRANSCRIPTION_MODEL", "gpt-transcribe" if _is_openai else "whisper-1")

STRIPE_SECRET_KEY = text("STRIPE_SECRET_KEY")
STRIPE_WEBHOOK_SECRET = text("STRIPE_WEBHOOK_SECRET")
STRIPE_API_BASE_URL = origin("STRIPE_API_BASE_URL", "https://api.stripe.com")
MERCADOPAGO_ACCESS_TOKEN = text("MERCADOPAGO_ACCESS_TOKEN")
MERCADOPAGO_WEBHOOK_SECRET = text("MERCADOPAGO_WEBHOOK_SECRET")
MERCADOPAGO_API_BASE_URL = origin("MERCADOPAGO_API_BASE_URL", "https://api.mercadopago.com")

PRIVATE_POSTGRES = not text("DATABASE_URL")
_database: dict[str, Any] = (
    {"HOST": postgres.PrivateCluster(DATA_DIR).host, "PORT": 5432, "USER": postgres.USER, "NAME": postgres.DATABASE}
    if PRIVATE_POSTGRES
    else environment.database(text("DATABASE_URL"))
)
_pool = {
    "min_size": 0,
    "max_size": int(number("DATABASE_POOL_SIZE", 4, least=2)),
    "timeout": 8,  # under a tool's ten seconds, so that a wait for the database is not taken for the tool's slowness
    "max_idle": 120,
    "reconnect_timeout": 2,  # a longer one would back off for minutes after an outage
}
DATABASES = {
    "default": {
        **_database,
        "ENGINE": "config.runtime.db",
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": {"connect_timeout": 5, "keepalives_idle": 30, "pool": _pool, **_database.get("OPTIONS", {})},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

Q_CLUSTER = {
    "name": "mostrador",
    "broker_class": "config.runtime.broker.Broker",
    "orm": "default",
    # An import takes one worker (conversations.tasks.job), and the other is always free for wake-ups.
    "workers": 2,
    "queue_limit": 1,
    "bulk": 1,
    "save_limit": -1,
    "scheduler": False,
    # A worker's threads outlive its tasks, so it is never recycled.
    "recycle": 2**62,
    "timeout": 4 * 3600,
    "retry": 9 * 3600,
    "ack_failures": True,
    "guard_cycle": 1,
    "log_level": "WARNING",
}

INSTALLED_APPS = [
    "config",
    "whatsapp",
    "connections",
    "sources",
    "outreach",
    "escalations",
    "commerce",
    "conversations",
    "knowledge",
    "skills_app",
    "unfold.apps.BasicAppConfig",
    "config.backoffice.site.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
    "django_q",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django_otp.plugins.otp_static",
]
MIDDLEWARE = [
    "config.middleware.refuse_bad_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "escalations.inbox.versions.answer_unchanged_polls",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "config.access.middleware.keep_work_over_a_sign_in",
    "config.access.middleware.RequireSecondStep",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.middleware.business_dates_and_times",
    "config.middleware.ExplainLostRaces",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [(CHECKOUT or CONFIG_DIR) / "templates"],  # the wheel carries them inside config/
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Behind a proxy everybody shares an address, so it alone must not lock anyone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_ENABLE_ADMIN = False
OTP_TOTP_ISSUER = "Mostrador"

LANGUAGE_CODE = "es"
LANGUAGES = [("es", "Español"), ("en", "English")]
LOCALE_PATHS = [CONFIG_DIR / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the packages, so there is no collectstatic step
MEDIA_ROOT = DATA_DIR / "media"
_backup_dir = Path(text("BACKUP_DIR", str(DATA_DIR / "backups"))).expanduser().resolve()
STORAGES = {
    "default": cast("MEDIA_STORAGE", json.loads, {"BACKEND": "django.core.files.storage.FileSystemStorage"}),
    "backups": cast(
        "BACKUP_STORAGE",
        json.loads,
        {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": _backup_dir}},
    ),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # a full option group, or a long sale with options, has more than Django's 1000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["config.api.StaffTokens"],
    "DEFAULT_PERMISSION_CLASSES": ["config.api.ModelPermissions"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "config.api.Pages",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "config.api.handle_exception",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Mostrador",
    "VERSION": "1",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
}

UNFOLD = {
    "SITE_TITLE": "Mostrador",
    "SITE_HEADER": "Mostrador",
    "SITE_SYMBOL": "storefront",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}mostrador/icon.svg"}],
    "SHOW_LANGUAGES": True,
    "STYLES": [f"{STATIC_URL}mostrador/admin.css"],
    "SIDEBAR": {"navigation": "config.backoffice.navigation.sidebar"},
    "ACCOUNT": {"navigation": "config.backoffice.navigation.account"},
    "DASHBOARD_CALLBACK": "config.backoffice.home.dashboard",
    "GLOBAL_CALLBACK": "config.backoffice.home.banners",
    "COLORS": {
        "primary": {
            "50": "#ecfdf5", "100": "#d1fae5", "200": "#a7f3d0", "300": "#6ee7b7", "400": "#34d399", "500": "#10b981",
            "600": "#047857", "700": "#065f46", "800": "#064e3b", "900": "#053d2f", "950": "#022c22",
        }
    },
}  # fmt: skip

# Logs leave these out.
SECRETS = [
    SECRET_KEY,
    ADMIN_PASSWORD,
    META_ACCESS_TOKEN,
    META_APP_SECRET,
    META_VERIFY_TOKEN,
    TWILIO_AUTH_TOKEN,
    ANTHROPIC_API_KEY,
    TRANSCRIPTION_API_KEY,
    STRIPE_SECRET_KEY,
    STRIPE_WEBHOOK_SECRET,
    MERCADOPAGO_ACCESS_TOKEN,
    MERCADOPAGO_WEBHOOK_SECRET,
    _database.get("PASSWORD") or "",
    *HANDOFF_NOTIFY_URLS.splitlines(),
]
LOGGING = logs.configure(
    as_json=text("LOG_FORMAT", "console" if DEBUG else "json") == "json",
    level=text("LOG_LEVEL", "INFO").upper(),
    without_secrets=credentials.without_secrets,
)
