"""Reads a file in a process of its own, so that one which takes gigabytes or minutes cannot take the product with it.

The function's module must import with no settings and no models, and what it takes and gives must be picklable.
"""

import contextlib
import logging
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import django
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from common.reading.files import MEGABYTE, UnreadableFile

T = TypeVar("T")
MOST_AT_ONCE = 2  # for each process of ours
WALL_CLOCK_FACTOR = 3  # the limit is on processor time, and a busy machine gives less of that each second
DEEPEST_RECURSION = 10_000  # HTML with tags that are never closed nests as deep as it is long
log = logging.getLogger(__name__)  # structlog would slow the start of every reader
_places = threading.Semaphore(MOST_AT_ONCE)


@dataclass(frozen=True)
class ResourceLimits:
    megabytes: int
    seconds: int


def read(function: Callable[[bytes], T], data: bytes, limits: ResourceLimits, *, if_damaged: str) -> T:
    """Returns `function(data)`, or raises UnreadableFile. `if_damaged` is its message for any error of a parser's."""
    locale_paths = [str(path) for path in settings.LOCALE_PATHS]
    request = pickle.dumps((limits, locale_paths, translation.get_language())) + pickle.dumps((function, data))
    too_slow = _("It takes over %(most)s seconds to read. Split it, or save it in a simpler form.")
    try:
        with _places:
            done = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=request,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_environment(),
                timeout=limits.seconds * WALL_CLOCK_FACTOR,
            )
    except subprocess.TimeoutExpired as error:
        raise UnreadableFile(too_slow % {"most": limits.seconds}) from error
    if done.returncode == -signal.SIGXCPU:
        raise UnreadableFile(too_slow % {"most": limits.seconds})
    if done.returncode == -signal.SIGABRT:
        too_large = _("It takes over %(most)s MB of memory to read. Split it, or save it in a simpler form.")
        raise UnreadableFile(too_large % {"most": limits.megabytes})
    if done.returncode:
        log.warning("file_reader_failed: %s, exit code %s", done.stdout[:100].decode(errors="replace"), done.returncode)
        raise UnreadableFile(if_damaged)
    result: T | UnreadableFile = pickle.loads(done.stdout)
    if isinstance(result, UnreadableFile):
        raise result
    return result


def _environment() -> dict[str, str]:
    """With none of our secrets."""
    for_python_itself = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    return for_python_itself | {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "1"}


def _answer_one_request() -> None:
    limits, locale_paths, language = pickle.load(sys.stdin.buffer)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (limits.seconds, limits.seconds + 1))
    with contextlib.suppress(ValueError):  # macOS does not take this one
        resource.setrlimit(resource.RLIMIT_AS, (limits.megabytes * MEGABYTE,) * 2)
    sys.setrecursionlimit(DEEPEST_RECURSION)
    settings.configure(LOCALE_PATHS=locale_paths, LOGGING_CONFIG=None)
    django.setup(set_prefix=False)
    translation.activate(language or "en")

    function, data = pickle.load(sys.stdin.buffer)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            answer = pickle.dumps(function(data))
    except UnreadableFile as refusal:
        answer = pickle.dumps(refusal)
    except MemoryError:
        os.abort()  # as a library in Rust or C does when it gets no memory
    except Exception as error:  # a parser raises whatever the damage happens to cause
        sys.stdout.write(type(error).__name__)
        sys.exit(1)
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    _answer_one_request()
