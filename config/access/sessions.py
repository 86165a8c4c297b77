"""Signs a user out everywhere."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone
from rest_framework.authtoken.models import Token


def end_all(user: User, *, but: str | None = None) -> None:
    """`but` is the key of a session that goes on."""
    live = Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=but)
    theirs = [session.pk for session in live if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


@receiver(pre_save, sender=User)
def end_them_when_access_changes(instance: User, update_fields: frozenset[str] | None, **_signal: Any) -> None:
    """Django only ignores a deactivated user's sessions and key, so they would work again if the user came back."""
    if update_fields and update_fields.isdisjoint({"is_active", "is_staff"}):
        return
    stored = User.objects.filter(pk=instance.pk).first()
    if stored and (stored.is_active, stored.is_staff) != (instance.is_active, instance.is_staff):
        end_all(instance)
    if stored and stored.is_active != instance.is_active:
        Token.objects.filter(user=instance).delete()
