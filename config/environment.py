"""Reads settings from the environment and ENV_FILE, with errors that name the variable."""

import contextlib
import io
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def read_env_file() -> None:
    path = Path(os.environ.get("ENV_FILE", ".env"))
    if path.is_file():
        environ.Env.read_env(io.StringIO(path.read_text(encoding="utf-8-sig")), parse_comments=False)
    elif "ENV_FILE" in os.environ and not path.exists():
        raise ImproperlyConfigured(f"ENV_FILE names {path}, which does not exist.")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: float, *, least: float = 0) -> float:
    with contextlib.suppress(ValueError):
        if least <= (value := float(text(name, str(default)))) < float("inf"):
            return value
    raise ImproperlyConfigured(f"{name} must be a number of at least {least:g}, not {text(name)!r}.")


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
