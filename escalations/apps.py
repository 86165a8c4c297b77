from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EscalationsConfig(AppConfig):
    name = "escalations"
    verbose_name = _("Support")

    def ready(self) -> None:
        """Imports the modules that declare chores and event receivers."""
        from escalations import ratings, receivers, reminders, staff, ticket_alerts  # noqa: F401
        from escalations.inbox import suggestions  # noqa: F401
        from escalations.reports import digest  # noqa: F401
