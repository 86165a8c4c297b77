from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest


def require_user(request: HttpRequest, *permissions: str) -> User:
    """The signed-in user. Unless they have all of these permissions, the request is answered with 403."""
    if not isinstance(request.user, User) or not request.user.has_perms(permissions):
        raise PermissionDenied
    return request.user
