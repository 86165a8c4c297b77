from typing import Any

from django.apps import AppConfig, apps
from django.db import connection
from django.db.models.signals import post_migrate, pre_migrate

from common import transactions


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config.access import lockouts, sessions  # noqa: F401 (they declare receivers)
        from config.operations import after_restore, disk, nightly, pruning  # noqa: F401 (they declare chores)

        # The last app with models, so that every app's permissions exist by then.
        last = [app for app in apps.get_app_configs() if app.models_module][-1]
        pre_migrate.connect(_before_migrating, sender=last)
        post_migrate.connect(_after_migrating, sender=last)


def _before_migrating(**_signal: Any) -> None:
    """Django computes for long inside a migration's transaction, above all on a slow machine."""
    connection.cursor().execute(transactions.NO_LIMITS)


def _after_migrating(**_signal: Any) -> None:
    from config.operations import groups

    groups.ensure()
    connection.cursor().execute(transactions.USUAL_LIMITS)
