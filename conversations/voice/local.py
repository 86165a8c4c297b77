"""Transcribes on this server, with the `voice` extra and a Whisper model."""

import importlib.util
import os
import threading
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from common import credentials
from common.reading import isolation
from common.reading.files import UnreadableFile
from conversations.models import Marker
from conversations.voice.whisper import Listener

DEFAULT_MODEL = "Systran/faster-whisper-small"
MODEL_FILES = ("model.bin", "config.json", "tokenizer.json")
HINTS = "voice_hints"  # the Marker that has them
LONGEST_HINTS = 400
# The memory is address space, of which its libraries reserve far more than they use.
LIMITS = isolation.ResourceLimits(megabytes=16_000, seconds=900)
# For each worker process. A note that waits keeps one of the threads that answer customers.
MOST_WAITING = 20
LONGEST_WAIT_SECONDS = 600
_places = threading.Semaphore(MOST_WAITING + 1)
_one_at_a_time = threading.Lock()


def is_installed() -> bool:
    return importlib.util.find_spec("faster_whisper") is not None


def model_name() -> str:
    return credentials.get("VOICE_MODEL") or DEFAULT_MODEL


def folder_of(name: str) -> Path:
    """`name` is a folder's full path, or a model's name on the hub."""
    return Path(name) if Path(name).is_absolute() else Path(settings.DATA_DIR, "models", name.replace("/", "--"))


def missing_files(folder: Path) -> list[str]:
    return [name for name in MODEL_FILES if not os.access(folder / name, os.R_OK)]


def is_ready() -> bool:
    return not missing_files(folder_of(model_name())) and is_installed()


def set_hints(names: Iterable[str]) -> None:
    """Tells Whisper which names customers are likely to say. The first ones count, as far as they fit."""
    hints = ", ".join(names)
    Marker.put(HINTS, text=hints if len(hints) <= LONGEST_HINTS else hints[:LONGEST_HINTS].rpartition(", ")[0])


def hints() -> str:
    marker = Marker.objects.filter(name=HINTS).first()
    return str(marker.data["text"]) if marker else ""


def transcribe(audio: bytes, *, model: Path, language: str, hints: str = "") -> str:
    """Waits its turn, and returns what is said. Raises UnreadableFile if the model fails or the queue is full.

    Each note has a process of its own, so the model's memory is free between two.
    """
    listener = Listener(model, settings.DATA_DIR / "voice.lock", language, hints)
    if not _places.acquire(blocking=False):
        raise UnreadableFile(_("Too many voice notes are waiting."))
    try:
        if not _one_at_a_time.acquire(timeout=LONGEST_WAIT_SECONDS):
            raise UnreadableFile(_("Too many voice notes are waiting."))
        try:
            return isolation.read(listener, audio, LIMITS, if_damaged=_("The speech model could not be run."))
        finally:
            _one_at_a_time.release()
    finally:
        _places.release()
