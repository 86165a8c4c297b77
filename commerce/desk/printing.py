"""The picking list and delivery notes, as plain pages to print."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _

from commerce import quantities
from commerce.models import Order, OrderLine, Quote, Shop, SoldLine
from commerce.orders.in_words import handover, summaries
from common.text import fold
from conversations.models import Business

MOST_ORDERS = 500


@dataclass
class Pick:
    """One product, with the same options and note, in all of the orders."""

    line: OrderLine  # any of its lines, for its name
    quantity: str
    shares: list[tuple[int, str]]  # each order's ref and quantity


def picking_list(request: HttpRequest, chosen: QuerySet[Order]) -> HttpResponse:
    """Of the orders that are still to leave."""
    to_pick = chosen.filter(status__in=[Order.Status.NEW, Order.Status.PREPARING])
    context = _page(_("Picking list"), to_pick)
    context["left_out"] = chosen.count() - to_pick.count()
    context["picks"] = _picks(context["orders"], context["business"].locale)
    return render(request, "commerce/picking_list.html", context)


def delivery_notes(request: HttpRequest, chosen: QuerySet[Order]) -> HttpResponse:
    """Customers read them, so they are in the business's language."""
    business = Business.current()
    with translation.override(business.language):
        context = _page(_("Delivery notes"), chosen.exclude(status=Order.Status.CANCELLED))
        context["notes"] = [(order, sale_context(order, order.lines.all(), business)) for order in context["orders"]]
        context["quote_note"] = Shop.current().quote_note
        return render(request, "commerce/delivery_notes.html", context)


def sale_context(sale: Quote | Order, lines: Iterable[SoldLine], business: Business) -> dict[str, Any]:
    """For commerce/sale.html."""
    sign = "-" if sale.payment_percent < 0 else "+"
    return {
        "terms": sale,
        "lines": [(line, line.how_much(business.locale), _asked(line, business.locale)) for line in lines],
        "percent": sign + summaries.percent(sale.payment_percent, business),
        "when": handover.when(sale, translation.to_locale(translation.get_language() or business.language)),
    }


def _asked(line: SoldLine, locale: str) -> str:
    """Empty unless it was weighed."""
    return quantities.with_measure(line.asked_quantity, line.measure, locale) if line.asked_quantity else ""


def _page(title: str, chosen: QuerySet[Order]) -> dict[str, Any]:
    loaded = chosen.select_related("conversation__client").prefetch_related("lines").order_by("ref")
    orders = list(loaded[: MOST_ORDERS + 1])
    too_many = len(orders) > MOST_ORDERS
    return {
        "title": title,
        "business": Business.current(),
        "orders": [] if too_many else orders,
        "most": MOST_ORDERS if too_many else None,
    }


def _picks(orders: list[Order], locale: str) -> list[Pick]:
    """By section and then by name, which is how a storeroom is walked."""
    by_product: dict[tuple[str, str], list[OrderLine]] = defaultdict(list)
    for order in orders:
        for line in order.lines.all():
            by_product[line.key, line.unit].append(line)
    picks = []
    for lines in by_product.values():
        first = lines[0]
        total = quantities.with_measure(sum(line.quantity for line in lines), first.measure, locale)
        shares = [(line.order_id, line.how_much(locale)) for line in lines]
        picks.append(Pick(first, total, shares))
    return sorted(picks, key=lambda pick: (fold(pick.line.section), fold(pick.line.label)))
