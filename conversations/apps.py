from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ConversationsConfig(AppConfig):
    name = "conversations"
    verbose_name = _("Conversations")

    def ready(self) -> None:
        """Imports the modules that declare system checks, chores, jobs and receivers."""
        from conversations import checks, notifications, receivers  # noqa: F401
        from conversations.clients import privacy  # noqa: F401
        from conversations.monitoring import alerts, spending  # noqa: F401
        from conversations.receiving import downloads  # noqa: F401
        from conversations.sending import watching  # noqa: F401
        from conversations.simulation import scenarios  # noqa: F401
        from conversations.templating import approved_templates, stand_ins  # noqa: F401
        from conversations.tickets import notices  # noqa: F401
        from conversations.voice import fetching  # noqa: F401
        from conversations.workers import jobs  # noqa: F401
