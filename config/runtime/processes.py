"""Tells a process that is slow from one that is stuck, through Linux's /proc. Elsewhere, none seems to be working."""

import contextlib
import threading
from pathlib import Path

WORKING = ("R", "D")  # running or waiting for a processor, and waiting for a disk


def descendants(pid: int) -> list[int]:
    found = []
    with contextlib.suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                found += [child, *descendants(child)]
    return found


def is_working(pid: int) -> bool:
    """Whether it or a descendant has work to do just now. One that is frozen or deadlocked has none.

    The thread that asks does not count.
    """
    for process in (pid, *descendants(pid)):
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{process}/task").iterdir():
                state = (thread / "stat").read_text().rpartition(")")[2].split()[0]
                if state in WORKING and int(thread.name) != threading.get_native_id():
                    return True
    return False
