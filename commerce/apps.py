from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CommerceConfig(AppConfig):
    name = "commerce"
    verbose_name = _("Sales")

    def ready(self) -> None:
        """Imports the modules that declare chores, jobs and event receivers."""
        from commerce import charges, receivers  # noqa: F401
        from commerce.catalogue import best_sellers, index, price_list  # noqa: F401
        from commerce.importing import running  # noqa: F401
        from commerce.notices import reminders, replies  # noqa: F401
        from commerce.orders import changes  # noqa: F401
        from commerce.payments import settlement  # noqa: F401
