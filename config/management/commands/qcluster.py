import gc
import multiprocessing
import sys
import time
from typing import Any

from django.conf import settings
from django.urls import get_resolver
from django.utils.module_loading import import_string
from django_q.management.commands import qcluster

from conversations import channels
from skills_app import loader
from skills_app.backends import messages_api


class Command(qcluster.Command):  # type: ignore[misc]
    def handle(self, *args: Any, **options: Any) -> None:
        # Loaded and frozen before the fork, so that workers share the memory and their first turn is not slow.
        for function in ["conversations.workers.tasks.tick", *settings.CHORES]:
            import_string(function)
        loader.installed()
        get_resolver().reverse_dict  # noqa: B018
        messages_api.warm_up()
        channels.live().warm_up()
        gc.freeze()
        # Threads that wait for the interpreter wake at this interval to ask for it, and a worker has a hundred.
        sys.setswitchinterval(0.05)
        super().handle(*args, **options)
        # django-q2 returns at once, and leaving the command would stop a private Postgres under the workers.
        while multiprocessing.active_children():
            time.sleep(0.5)
