"""Who is locked out after too many wrong passwords."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Sum
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone


def usernames() -> set[str]:
    """Each is locked out at some address, and may still sign in from another."""
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    failures = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    return {row["username"] or "" for row in failures.filter(failures__gte=settings.AXES_FAILURE_LIMIT)}


def lift(user: User) -> None:
    AccessAttempt.objects.filter(username=user.get_username()).delete()


@receiver(post_save, sender=User)
def lift_with_a_new_password(instance: User, **_signal: Any) -> None:
    if instance._password is not None:  # type: ignore[attr-defined]  # Django keeps it from set_password to save
        lift(instance)
