from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save
from django.utils.translation import gettext_lazy as _


class KnowledgeConfig(AppConfig):
    name = "knowledge"
    verbose_name = _("Knowledge")

    def ready(self) -> None:
        from knowledge import index

        for signal in (post_save, post_delete):
            signal.connect(lambda **_: index.touch(), sender="knowledge.SynonymGroup", weak=False)
