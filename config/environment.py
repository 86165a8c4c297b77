"""Reads settings from the environment and ENV_FILE, with errors that name the variable."""

import contextlib
import io
import json
import math
import os
import re
import secrets
import tempfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")
WHAT_A_CAST_NEEDS: dict[object, str] = {Decimal: "a number", json.loads: "JSON"}


def read_env_file() -> None:
    path = Path(os.environ.get("ENV_FILE", ".env"))
    if path.is_file():
        environ.Env.read_env(io.StringIO(path.read_text(encoding="utf-8-sig")), parse_comments=False)
    elif "ENV_FILE" in os.environ and not path.exists():
        raise ImproperlyConfigured(f"ENV_FILE names {path}, which does not exist.")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def cast(name: str, kind: Callable[[str], T], default: T) -> T:
    """Reads a variable with one of django-environ's casts. An empty one counts as unset."""
    try:
        value: T = environ.Env.parse_value(text(name), kind) if text(name) else default
    except (ValueError, ArithmeticError) as error:
        raise ImproperlyConfigured(f"{name} must be {WHAT_A_CAST_NEEDS[kind]}.") from error
    return value


def number(name: str, default: float, *, least: float = 0) -> float:
    value = float(cast(name, Decimal, Decimal(default)))  # the cast to float drops letters, and takes "500ms" for 500
    if not least <= value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a number of at least {least:g}, not {text(name)!r}.")
    return value


def whatsapp_address(written: str) -> str:
    """`+1 (415) 523-8886` is read as `whatsapp:+14155238886`."""
    value = re.sub(r"[\s()-]", "", written)
    return f"whatsapp:{value}" if value.startswith("+") else value


def folders(name: str) -> list[Path]:
    """Separated by commas, or as in PATH."""
    parts = [part.strip() for part in re.split(f"[,{os.pathsep}]", text(name))]
    return [Path(part).expanduser() for part in parts if part]


def urls(written: str) -> list[str]:
    """An Apprise URL may hold commas of its own, so only a comma that precedes a scheme separates two."""
    return [url for url in re.split(r"\s*,\s*(?=\w+://)", written.strip(",")) if url]


def origin(name: str, default: str = "") -> str:
    value = text(name, default).rstrip("/")
    parts = urlsplit(value)
    if value and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query):
        raise ImproperlyConfigured(f"{name} must be an origin such as https://shop.example.com, not {value!r}.")
    return value


def data_dir(checkout: Path | None) -> Path:
    """Beside a checkout's manage.py, or in the user's data folder for an installed package."""
    users_folder = Path(text("XDG_DATA_HOME", "~/.local/share")) / "mostrador"
    default = checkout / "data" if checkout else users_folder
    path = Path(text("DATA_DIR", str(default))).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"DATA_DIR {path} cannot be created: {error.strerror}.") from error
    return path


def generated_secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        # Linked into place whole, so that processes starting together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, contextlib.suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def database(url: str) -> dict[str, Any]:
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or postgresql://.")
    return dict(environ.Env.db_url_config(url))
