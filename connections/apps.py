from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ConnectionsConfig(AppConfig):
    name = "connections"
    verbose_name = _("Connections")

    def ready(self) -> None:
        """Imports the modules that declare skills and receivers."""
        from connections.agent import actions, offering  # noqa: F401
