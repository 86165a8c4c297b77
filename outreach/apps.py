from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class OutreachConfig(AppConfig):
    name = "outreach"
    verbose_name = _("Campaigns and webhooks")

    def ready(self) -> None:
        """Imports the modules that declare chores and receivers."""
        from outreach.campaigns import lane, report  # noqa: F401
        from outreach.webhooks import delivering, events  # noqa: F401
