from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SourcesConfig(AppConfig):
    name = "sources"
    verbose_name = _("Web sources")

    def ready(self) -> None:
        """Imports the modules that declare the chore and the job."""
        from sources import deciding, schedule  # noqa: F401
