"""Faults that fall wherever they happen to."""

import random
import signal
import threading
import time

from tests.fakes import twilio as fake
from tests.live import eventually

SECONDS_A_FAULT = 5
FAULTS = [
    *[("kill", "a process")] * 3,
    ("kill", "a cluster"),
    ("kill", "everything"),
    *[("freeze", "a process")] * 2,
    ("freeze", "a cluster"),
]
SLOW_SEND_SECONDS = 20  # twice our timeout


def spoil_sends(stage, *, most):
    dice = random.Random(stage.seed)
    kinds = [stage.provider.busy, fake.ACCEPT_AND_DROP, fake.ACCEPT_AND_500, fake.DROP] * 3
    kinds.append(lambda: time.sleep(SLOW_SEND_SECONDS))

    def counted(fault):
        def happen():
            stage.faults[f"{stage.provider.name} errors, slow answers and dropped lines"] += 1
            return fault() if callable(fault) else fault

        return happen

    stage.provider.faults = [counted(dice.choice(kinds)) if dice.random() < 0.06 else None for _ in range(most)]


def wreck(stage, count):
    dice = random.Random(stage.seed)
    for number in range(count):
        time.sleep(dice.uniform(0.5, 1.5) * SECONDS_A_FAULT)
        if number == count // 2:
            # A `serve` that loses Postgres while it migrates exits, for a service manager to start it again.
            for server in (stage.first, stage.second):
                eventually(server.workers, 90)
            stage.first.kill([stage.first.postgres_pid()])
            stage.faults["Postgres kills"] += 1
            time.sleep(SECONDS_A_FAULT)
        server = dice.choice([stage.first, stage.second])
        action, target = dice.choice(FAULTS)
        cluster = eventually(lambda server=server: server.pids("worker"), 90)
        victims = cluster if target == "a cluster" else [dice.choice(cluster)]
        if action == "freeze":
            server.signal(victims, signal.SIGSTOP)
            threading.Timer(dice.uniform(2, 12), server.signal, [victims, signal.SIGCONT]).start()
        elif target == "everything":
            server.kill()
            server.start()
        else:
            server.kill(victims)
        stage.faults[f"{action}s of {target}"] += 1
