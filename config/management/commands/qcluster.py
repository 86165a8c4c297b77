import gc
import importlib
from typing import Any

from django.conf import settings
from django.urls import get_resolver
from django_q.management.commands import qcluster

from skills_app import loader


class Command(qcluster.Command):  # type: ignore[misc]
    def handle(self, *args: Any, **options: Any) -> None:
        # Imported and frozen before the fork, so that workers share the memory and the first turn is not slow.
        modules = ["conversations.tasks", "skills_app.backends.messages_api", "anthropic.resources.messages"]
        modules += ["twilio.rest.api.v2010", "twilio.rest.messaging.v2", "twilio.rest.content.v1"]
        for module in modules + [function.rpartition(".")[0] for function in settings.CHORES]:
            importlib.import_module(module)
        loader.installed()
        get_resolver().reverse_dict  # noqa: B018
        gc.freeze()
        super().handle(*args, **options)
