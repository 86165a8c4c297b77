from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EscalationsConfig(AppConfig):
    name = "escalations"
    verbose_name = _("Support")

    def ready(self) -> None:
        from conversations import privacy
        from escalations import reminders  # noqa: F401
        from escalations.reports import gaps

        privacy.expired.connect(gaps.forget_before)
