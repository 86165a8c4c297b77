"""Staff actions on custom pages go to admin's own log, beside those of its ordinary pages."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest


def record(user: User, target: Model, action: object) -> None:
    LogEntry.objects.log_actions(user.pk, [target], CHANGE, str(action), single_object=True)


def require(request: HttpRequest, *permissions: str) -> User:
    """The signed-in user, who has all of these permissions."""
    if not isinstance(request.user, User) or not request.user.has_perms(permissions):
        raise PermissionDenied
    return request.user
