"""The pages that list the raises and imports, and undo one."""

from decimal import Decimal
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from commerce.catalogue import price_history
from commerce.importing.price_lists import product_changes
from commerce.importing.price_lists.price_headers import Tier
from commerce.importing.report import MOST_CHANGES_SHOWN
from commerce.models import PriceBatch, PriceChange
from commerce.orders.in_words import summaries
from common.permissions import require_user
from conversations.admin import stale_figures
from conversations.models import Business
from knowledge import figures

PER_PAGE = 50


class Described(NamedTuple):
    change: PriceChange
    what: str
    old: str
    new: str


def batches(request: HttpRequest) -> HttpResponse:
    require_user(request, "commerce.view_product")
    wholesale = PriceBatch.objects.filter(source__in=PriceBatch.WHOLESALE)
    context = {"title": _("Price changes"), "page": Paginator(wholesale, PER_PAGE).get_page(request.GET.get("page"))}
    return render(request, "commerce/price_batches.html", admin.site.each_context(request) | context)


def batch(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, "commerce.view_product")
    chosen = get_object_or_404(PriceBatch, pk=pk, source__in=PriceBatch.WHOLESALE)
    if request.method == "POST":
        price_history.undo(chosen, user=require_user(request, "commerce.change_product", "commerce.change_price"))
        put_back = chosen.changes.filter(left_alone=False)
        messages.success(request, _("Prices that were put back: %(count)s.") % {"count": put_back.count()})
        amounts = put_back.exclude(kind=PriceChange.Kind.SALE_PERCENT).values_list("new", flat=True)
        stale_figures.warn(request, figures.holding({amount for amount in amounts if amount}))
        return redirect("price_batch", chosen.pk)

    if chosen.undone_at:
        changed_again = chosen.changes.filter(left_alone=True)
    else:
        changed_again = chosen.changes.filter(pk__in=price_history.changed_since(chosen))
    page = Paginator(changed_again, MOST_CHANGES_SHOWN).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "title": str(chosen),
        "batch": chosen,
        "changes": _rows(described(chosen.changes.all())),
        "page": page,
        "changed_again": _rows(described(changed_again.filter(pk__in=[change.pk for change in page]))),
    }
    return render(request, "commerce/price_batch.html", admin.site.each_context(request) | context)


def described(changes: QuerySet[PriceChange]) -> list[Described]:
    """The first of them, in words."""
    business = Business.current()

    def shown(change: PriceChange, amount: Decimal | None) -> str:
        if amount is None:
            return "—"
        is_a_percentage = change.kind == PriceChange.Kind.SALE_PERCENT
        return f"-{summaries.percent(amount, business)}" if is_a_percentage else business.money(amount)

    first = changes.select_related("batch", "product", "category")[:MOST_CHANGES_SHOWN]
    return [Described(one, _label(one), shown(one, one.old), shown(one, one.new)) for one in first]


def _label(change: PriceChange) -> str:
    if change.kind in price_history.SALES:
        return product_changes.label("sale")
    return product_changes.label(Tier(str(change.category or ""), change.from_quantity))


def _rows(changes: list[Described]) -> list[list[str]]:
    """For commerce/changes.html."""
    return [[f"{one.change.product.sku} · {one.change.product.name}", one.what, one.old, one.new] for one in changes]
