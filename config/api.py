"""What every API route shares: permissions, filters, paging and errors."""

from typing import Any

from django.db import DataError, IntegrityError
from django.db.models import QuerySet
from rest_framework import exceptions, filters, pagination, permissions
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.receiving import identity

VERBS = {"create": "add", "destroy": "delete"}


class ModelPermissions(permissions.BasePermission):
    """The same permissions as in admin. Reading needs `view`, and a POST to an object's action needs `change`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not hasattr(view, "queryset"):
            return bool(request.user.is_authenticated)
        verb = "view" if request.method in permissions.SAFE_METHODS else VERBS.get(view.action, "change")
        options = view.queryset.model._meta
        return bool(request.user.has_perm(f"{options.app_label}.{verb}_{options.model_name}"))


class Filters(filters.BaseFilterBackend):
    """Newest first. A view lists its query parameters in `filters`, and takes `address` if it has a `client_path`."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> QuerySet[Any]:
        given = request.query_params
        if "address" in given and hasattr(view, "client_path"):
            queryset = queryset.filter(identity.client_at(given["address"], view.client_path))
        lookups = {lookup: given[name] for name, lookup in getattr(view, "filters", {}).items() if name in given}
        return queryset.filter(**lookups).order_by("-pk")

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        names = [*getattr(view, "filters", {}), *(["address"] if hasattr(view, "client_path") else [])]
        return [{"name": name, "in": "query", "required": False, "schema": {"type": "string"}} for name in names]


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
