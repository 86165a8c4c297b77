"""How `serve` knows that its workers are alive: each touches a file of its own every second.

The tick touches one more for the whole cluster, which can stop taking tasks while each of its processes is alive.
"""

import contextlib
import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from config.runtime import processes

VARIABLE = "MOSTRADOR_PULSE_FILE"  # the cluster's file. A worker's has its process id as the suffix.
LOOK_SECONDS = 0.5
STALLED_SECONDS = 15  # longer than a tick can wait for a database connection
SPINNING_SECONDS = 600  # a process that computes for this long with no beat is in an endless loop


def beat_in_a_thread(**_signal: object) -> None:
    """Runs in each new worker."""

    def beat(path: Path) -> None:
        while True:
            with contextlib.suppress(OSError):
                path.touch()
            time.sleep(1)

    if VARIABLE in os.environ:
        own = Path(os.environ[VARIABLE]).with_suffix(f".{os.getpid()}")
        threading.Thread(target=beat, args=[own], daemon=True).start()


def of_workers(cluster: Path) -> dict[int, Path]:
    """Returns the workers' files, by process id."""
    return {int(path.suffix[1:]): path for path in cluster.parent.glob(f"{cluster.name}.*")}


@dataclass
class Pulse:
    """Watches one file. It counts its own looks, so a change of the clock or a pause of the machine is no stall."""

    path: Path
    pid: int
    seconds_to_start: float = STALLED_SECONDS
    last_beat: int | None = None
    silent: float = 0
    silent_and_idle: float = 0

    def has_stalled(self) -> bool:
        """Call it every LOOK_SECONDS. Time in which the process is working does not count against it."""
        with contextlib.suppress(OSError):
            if (beat := self.path.stat().st_mtime_ns) != self.last_beat:
                self.last_beat, self.silent, self.silent_and_idle = beat, 0, 0
        self.silent += LOOK_SECONDS
        if self.silent > 2 and not processes.is_working(self.pid):
            self.silent_and_idle += LOOK_SECONDS
        if self.last_beat is None:
            return self.silent_and_idle > self.seconds_to_start
        return self.silent_and_idle > STALLED_SECONDS or self.silent > SPINNING_SECONDS
