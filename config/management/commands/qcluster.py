import functools
import gc
import sys
from typing import Any

from django.urls import get_resolver
from django.utils.module_loading import import_string

from config.runtime import broker
from conversations import channels
from skills_app import loader
from skills_app.backends import messages_api, model_calls  # noqa: F401 (the first is only to be loaded)


class Command(broker.ClusterCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        load_before_forking()
        # Threads that wait for the interpreter wake at this interval to ask for it, and a worker has a hundred.
        sys.setswitchinterval(0.05)
        gc.set_threshold(10_000)  # at the default, a burst's turns are gone over again and again while they wait
        super().handle(*args, **options)


@functools.cache
def load_before_forking() -> None:
    """Loads what a turn needs, so that the workers share that memory and their first turn is not slow.

    `serve` calls this sooner, while Postgres starts, and then the command finds it done.
    """
    import_string(broker.TICK)
    loader.installed()
    get_resolver().reverse_dict  # noqa: B018 (reading it builds it)
    model_calls.warm_up()
    channels.live().warm_up()
    gc.freeze()  # or each worker's garbage collector would write to these pages, and so copy them
