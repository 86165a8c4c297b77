from typing import Any

import django_filters
from django.db.models import QuerySet


class Filters(django_filters.FilterSet):  # type: ignore[misc]
    """The base of every API route's filters."""

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        # django-filter would skip `?sku=`, and a program with an empty variable would then act on somebody else's row.
        if any(self.data.get(name, "given").strip() == "" for name in self.filters):
            return queryset.none()
        filtered: QuerySet[Any] = super().filter_queryset(queryset)
        return filtered
