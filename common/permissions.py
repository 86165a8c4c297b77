from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest


def require_user(request: HttpRequest, *permissions: str) -> User:
    """The signed-in user. Unless they have all of these permissions, the request is answered with 403."""
    if not isinstance(request.user, User) or not request.user.has_perms(permissions):
        raise PermissionDenied
    return request.user


def staff_who_may(codename: str) -> QuerySet[User]:
    allowed = Q(is_superuser=True) | Q(user_permissions__codename=codename) | Q(groups__permissions__codename=codename)
    return User.objects.filter(allowed, is_active=True, is_staff=True).distinct().order_by("username")
