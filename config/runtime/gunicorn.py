"""gunicorn's settings under `serve`."""

import threading
import time
from typing import Any

# In a burst, a second process takes webhooks no sooner, and takes the processor from the turns that answer them.
workers = 1
worker_class = "gthread"
threads = 12
graceful_timeout = 10
timeout = 120
loglevel = "warning"
control_socket_disable = True


def post_fork(_server: Any, worker: Any) -> None:
    """Tells gunicorn that the worker is alive while it loads, or a slow start would be killed at `timeout` forever."""

    def notify() -> None:
        while not worker.booted:
            worker.notify()
            time.sleep(1)

    threading.Thread(target=notify, daemon=True).start()
