"""Structured logs that hold no secret, message text or whole phone number."""

import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

# Ten digits or more. The group is the last four, which are kept.
PHONE = re.compile(r"(?<![\w.-])(?:\+|%2B)?\d{6,}(\d{4})\b")
QUIET = (
    "twilio",
    "httpx2",
    "httpcore2",
    "anthropic",
    "stripe",
    "apprise",
    "urllib3",
    "mcp",
    "psycopg.pool",
    "fontTools",
)


class Scrubber:
    def __init__(self, without_secrets: Callable[[str], str]) -> None:
        self.without_secrets = without_secrets

    def __call__(self, _logger: Any, _method: str, event: EventDict) -> EventDict:
        return {key: self.clean(value) for key, value in event.items()}

    def clean(self, value: Any) -> Any:
        if value is None or isinstance(value, int | float | BaseException | tuple):
            return value
        return PHONE.sub(r"…\1", self.without_secrets(str(value)))


def _frames_only(_logger: Any, _method: str, event: EventDict) -> EventDict:
    """An exception's own message may quote a customer, so only its type and place are kept."""
    info = event.pop("exc_info", None)
    error = info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        event["exception"] = f"{type(error).__module__}.{type(error).__qualname__}"
        event["traceback"] = " < ".join(_place(frame) for frame in reversed(traceback.extract_tb(error.__traceback__)))
    return event


def _place(frame: traceback.FrameSummary) -> str:
    path = Path(frame.filename)
    return f"{path.parent.name}/{path.name}:{frame.lineno}"


def _capture_exception(_logger: Any, _method: str, event: EventDict) -> EventDict:
    if event.get("exc_info") is True:
        event["exc_info"] = sys.exc_info()
    return event


def configure(*, as_json: bool, level: str, without_secrets: Callable[[str], str] = str) -> dict[str, Any]:
    """Sets structlog up and returns Django's LOGGING."""
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _capture_exception,
    ]
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    scrub = Scrubber(without_secrets)
    render: list[Processor]
    if as_json:
        render = [_frames_only, scrub, structlog.processors.JSONRenderer(ensure_ascii=False)]
    else:
        render = [scrub, structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
    formatter = {
        "()": structlog.stdlib.ProcessorFormatter,
        "foreign_pre_chain": shared,
        "processors": [structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
    }
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"structured": formatter},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "structured"}},
        "root": {"handlers": ["stderr"], "level": level},
        "loggers": {
            "django": {"handlers": [], "level": "WARNING"},
            "django-q": {"handlers": ["stderr"], "level": "WARNING", "propagate": False},
            "axes": {"level": "WARNING"},
            **{name: {"level": "ERROR"} for name in QUIET},
        },
    }
