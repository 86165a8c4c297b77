"""The filters of the order list."""

from datetime import date, timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from commerce.models import Order


class DayFilter(admin.SimpleListFilter):
    """By the day that an order is for. It also takes any date, from the page's date field."""

    title = _("date")
    parameter_name = "day"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("today", _("Today")), ("tomorrow", _("Tomorrow")), ("late", _("Earlier, and not delivered"))]

    def queryset(self, request: HttpRequest, orders: Any) -> QuerySet[Order] | None:
        today = timezone.localdate()
        chosen = self.value()
        if not chosen:
            return None
        if chosen == "late":
            return orders.under_way().filter(day__lt=today)  # type: ignore[no-any-return]
        try:
            day = {"today": today, "tomorrow": today + timedelta(days=1)}.get(chosen) or date.fromisoformat(chosen)
        except ValueError as error:
            raise IncorrectLookupParameters(error) from error
        return orders.filter(day=day)  # type: ignore[no-any-return]


class DeliveryFilter(admin.SimpleListFilter):
    title = _("delivery")
    parameter_name = "delivery"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        """Those that orders have, so an option that was deleted is still there, each by its latest name."""
        latest = Order.objects.order_by("delivery_code", "-ref").distinct("delivery_code")
        return list(latest.values_list("delivery_code", "delivery_name"))

    def queryset(self, request: HttpRequest, orders: QuerySet[Order]) -> QuerySet[Order] | None:
        return orders.filter(delivery_code=self.value()) if self.value() else None


class ProgressFilter(admin.SimpleListFilter):
    title = _("still to do")
    parameter_name = "to_do"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("deliver", _("Not delivered")), ("collect", _("Unpaid"))]

    def queryset(self, request: HttpRequest, orders: Any) -> Any:
        if self.value() == "deliver":
            return orders.under_way()
        return orders.payable() if self.value() == "collect" else None
