from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SkillsConfig(AppConfig):
    name = "skills_app"
    verbose_name = _("Agent")

    def ready(self) -> None:
        from skills_app import checks  # noqa: F401
