"""The web server under `serve`."""

import threading
import time
from typing import Any

from django.utils.module_loading import import_string
from gunicorn.app.base import BaseApplication


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, application: str, address: str) -> None:
        self.application = application  # its dotted path
        self.address = address
        super().__init__()

    def load_config(self) -> None:
        settings = {
            "bind": self.address,
            # In a burst, a second process takes webhooks no sooner, and takes the processor from the turns.
            "workers": 1,
            "worker_class": "gthread",
            "threads": 12,
            "graceful_timeout": 10,
            "timeout": 120,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_fork": _keep_alive_while_loading,
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in gunicorn's worker, because importing the application starts threads."""
        return import_string(self.application)


def _keep_alive_while_loading(_server: Any, worker: Any) -> None:
    """Tells gunicorn that the worker is alive, or a slow start would be killed at `timeout` forever."""

    def notify() -> None:
        while not worker.booted:
            worker.notify()
            time.sleep(1)

    threading.Thread(target=notify, daemon=True).start()
