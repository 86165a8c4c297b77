"""What every API route shares: permissions, paging and errors."""

from typing import Any

from django.db import DataError, IntegrityError
from rest_framework import authentication, exceptions, pagination, permissions
from rest_framework.request import Request
from rest_framework.response import Response

VERBS = {"create": "add", "destroy": "delete"}


class StaffTokens(authentication.TokenAuthentication):
    """Taking away somebody's staff status shuts them out of admin, and must shut them out of the API too."""

    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        user, token = super().authenticate_credentials(key)
        if not user.is_staff:
            raise exceptions.AuthenticationFailed("This token's user is not staff.")
        return user, token


class ModelPermissions(permissions.BasePermission):
    """The same permissions as in admin. Reading needs `view`, and a POST to an object's action needs `change`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not hasattr(view, "queryset"):
            return bool(request.user.is_authenticated)
        only_reads = request.method in permissions.SAFE_METHODS
        verb = "view" if only_reads else VERBS.get(view.action, "change")
        options = getattr(view, "permission_model", view.queryset.model)._meta
        return bool(request.user.has_perm(f"{options.app_label}.{verb}_{options.model_name}"))


class Pages(pagination.PageNumberPagination):
    page_size_query_param = "page_size"
    max_page_size = 500


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # that module imports this one through the settings

    if isinstance(error, IntegrityError):  # two requests passed validation together
        return Response({"detail": "It conflicts with another record.", "reason": "conflict"}, status=409)
    if isinstance(error, DataError | RecursionError):
        error = exceptions.ParseError("A value is out of range, or nested too deeply.")
    return exception_handler(error, context)
