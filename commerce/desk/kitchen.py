"""The kitchen's live page of today's orders, and an order's ticket for a receipt printer."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from commerce.desk import printing
from commerce.models import Order, OrderChange
from commerce.models.sales import OrderQuerySet
from commerce.orders import errors, lifecycle
from commerce.orders.checks import scheduling
from common.permissions import require_user
from conversations.hours import DAY
from conversations.models import Business, Conversation

Status = Order.Status
MOST_CARDS = 100
DUE_SOON = timedelta(hours=2)  # such an order is shown even if it is tomorrow's
CANCELLED_SHOWN_FOR = timedelta(minutes=10)
OUT_OF_THE_KITCHEN = (Status.READY, Status.SHIPPED)


class Card(NamedTuple):
    order: Order
    sale: dict[str, Any]
    next_status: Status | None
    minutes_late: int


def page(request: HttpRequest) -> HttpResponse:
    """Its polls get only the cards."""
    require_user(request, "commerce.view_order")
    business = Business.current()
    under_way = _real_or_simulated().under_way()
    todays = _todays(under_way, business)
    just_cancelled = OrderChange.objects.filter(
        order__status=Status.CANCELLED, created_at__gte=business.now() - CANCELLED_SHOWN_FOR
    )
    shown = todays | _todays(_real_or_simulated(), business).filter(pk__in=just_cancelled.values("order"))
    orders = sorted(shown.select_related("conversation__client"), key=lambda order: _place_of(order, business))
    prefetch_related_objects(orders[:MOST_CARDS], "lines")
    context = {
        "title": _("Kitchen"),
        "cards": [_card(order, business) for order in orders[:MOST_CARDS]],
        "not_shown": len(orders[MOST_CARDS:]),
        "older": under_way.with_day().filter(day__lt=business.now().date() - DAY).count(),
    }
    if request.headers.get("HX-Request"):
        return render(request, "commerce/kitchen_cards.html", context)
    return render(request, "commerce/kitchen.html", admin.site.each_context(request) | context)


@require_POST
@transaction.atomic
def move(request: HttpRequest, ref: int) -> HttpResponse:
    """A tap names the status that it leads to, so a second one, or another tablet's, changes nothing."""
    user = require_user(request, "commerce.change_order")
    order = get_object_or_404(Order, pk=ref)
    Conversation.lock_for(order)
    order.refresh_from_db()
    status = request.POST.get("status", "")
    try:
        if status != order.status and request.POST.get("version") != str(order.version):
            raise errors.NotAllowed(_("Order %(order)s has just changed. Read it again.") % {"order": order})
        lifecycle.move(order, status, user=user)
    except errors.NotAllowed as refusal:
        return HttpResponse(str(refusal), status=409, content_type="text/plain; charset=utf-8")
    return HttpResponse(status=204)


def ticket(request: HttpRequest, ref: int) -> HttpResponse:
    require_user(request, "commerce.view_order")
    order = get_object_or_404(Order, pk=ref)
    business = Business.current()
    context = {"order": order, "business": business, "sale": printing.sale_context(order, order.lines.all(), business)}
    return render(request, "commerce/ticket.html", context)


def _real_or_simulated() -> OrderQuerySet:
    return Order.objects.exclude(conversation__channel=Conversation.Channel.SCENARIO)


def _todays(orders: OrderQuerySet, business: Business) -> QuerySet[Order]:
    """With yesterday's, because a night's orders outlast its midnight."""
    now, schedule = business.now(), business.schedule
    until = max(schedule.end_of(schedule.day_of(now)), now + DUE_SOON)
    is_due = Q(due_at__lte=until) | Q(due_at=None, day__lte=now.date())
    todays: QuerySet[Order] = orders.with_day().filter(is_due, day__gte=now.date() - DAY)
    return todays


def _place_of(order: Order, business: Business) -> tuple[bool, datetime, int]:
    """Those that are still to be made come first. With no due time, it goes by its slot, or by when it was placed."""
    slot = scheduling.slot_start(order, business)
    return order.status in OUT_OF_THE_KITCHEN, order.due_at or slot or order.created_at, order.ref


def _card(order: Order, business: Business) -> Card:
    next_status = next(iter(lifecycle.suitable_statuses(order)), None)
    is_awaited = order.due_at and order.status not in (Status.READY, Status.CANCELLED)
    late = (business.now() - order.due_at) // timedelta(minutes=1) if order.due_at and is_awaited else 0
    return Card(order, printing.sale_context(order, order.lines.all(), business), next_status, max(0, late))
