from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from conversations.models import Business
from skills_app import guides


@receiver(post_save, sender=Business)
def give_guides_its_language(instance: Business, **_signal: Any) -> None:
    guides.follow_language(instance.language)
