"""With real child processes, and with seconds in place of minutes."""

import functools
import os
import signal
import sys
from types import SimpleNamespace

import pytest

from config.runtime import pulses, supervisor
from tests.live import eventually, is_alive

BEATS = "import pathlib, time\nwhile True: pathlib.Path({path!r}).touch(); time.sleep(0.01)"


@pytest.fixture
def child(tmp_path, monkeypatch):
    """Call it with what a worker does before its first beat."""
    monkeypatch.setattr(supervisor, "IDLE_SECONDS_TO_START", 20)
    monkeypatch.setattr(supervisor, "log", SimpleNamespace(error=lambda event, **fields: logged.append(fields)))
    logged, started = [], []

    def start(first=""):
        program = f"{first}\n{BEATS.format(path=str(tmp_path / 'pulse'))}"
        run = functools.partial(os.execv, sys.executable, [sys.executable, "-c", program])
        started.append(one := supervisor.Child("worker", run, tmp_path / "pulse"))
        one.logged = logged
        one.start()
        return one

    yield start
    for one in started:
        one.kill()


def look_until(child, condition):
    """Each look stands for half a second."""
    eventually(lambda: child.keep_running() or condition(), pause=0.005)


def test_a_start_that_is_slow_but_working_is_never_killed(child, tmp_path):
    slow = child(f"import os\nwhile not os.path.exists({str(tmp_path / 'loaded')!r}): pass")
    look_until(slow, lambda: slow.logged or slow.pulse.silent > 5 * supervisor.IDLE_SECONDS_TO_START)
    (tmp_path / "loaded").touch()
    look_until(slow, lambda: slow.pulse.last_beat)
    assert slow.logged == []


def test_starts_that_hang_get_longer_pauses_and_more_time(child):
    hung = child("import time; time.sleep(600)")
    for count in (1, 2, 3):
        look_until(hung, lambda count=count: len(hung.logged) == count)
        assert hung.pulse.silent_and_idle > supervisor.IDLE_SECONDS_TO_START * 2 ** (count - 1)
        hung.restart_at = 0
    assert [fields["in_seconds"] for fields in hung.logged] == [2, 4, 8]


def test_one_that_froze_after_starting_is_replaced_at_once(child):
    frozen = child()
    look_until(frozen, lambda: frozen.pulse.last_beat)
    first = frozen.process.pid
    os.kill(first, signal.SIGSTOP)
    look_until(frozen, lambda: frozen.process.pid != first)
    assert (is_alive(first), frozen.logged[0]["in_seconds"]) == (False, 0)


def test_one_that_spins_after_starting_is_replaced_in_the_end(child, tmp_path, monkeypatch):
    monkeypatch.setattr(pulses, "SPINNING_SECONDS", 40)
    spinning = child(f"open({str(tmp_path / 'pulse')!r}, 'w')\nwhile True: pass")
    look_until(spinning, lambda: spinning.logged)
    assert spinning.logged[0]["problem"] == "stalled"
