"""Keeps at least one person who can sign in and give others their access back."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Permission
from django.utils.translation import gettext as _

from common.editing.base import SaveRefused


def check_one_is_left() -> None:
    """Call it after a change to a user or a group, in the same transaction, which SaveRefused then undoes."""
    # Its row is the lock. Without one, two owners could each remove the other at the same moment.
    locked = Permission.objects.select_for_update(no_key=True, of=["self"])
    manages_users = locked.get(content_type__app_label="auth", codename="change_user")
    active = ModelBackend().with_perm(manages_users)
    if not active.filter(is_staff=True).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        raise SaveRefused(_("Nothing was changed: nobody would be left to manage the users. Add an owner first."))
