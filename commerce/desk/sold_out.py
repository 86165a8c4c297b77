"""The page on which one tap says that a product or an option is sold out until tomorrow."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce import catalogue
from commerce.catalogue.how_sold import selling_out
from commerce.models import Product, ProductOption
from common.numbers import row_id
from common.permissions import require_user
from common.text import plain

MOST_SHOWN = 150  # products, and as many options
LONGEST_SEARCH = 200


def page(request: HttpRequest) -> HttpResponse:
    """Whoever handles orders may use it, as well as whoever edits products. A tap gets back its own row."""
    user = require_user(request)
    if not (user.has_perm("commerce.change_order") or user.has_perm("commerce.change_product")):
        raise PermissionDenied
    if request.method == "POST":
        kind = "option" if "option" in request.POST else "product"
        model: type[Product | ProductOption] = ProductOption if kind == "option" else Product
        thing: Any = get_object_or_404(model, pk=row_id(request.POST.get(kind, "")))
        selling_out.mark(thing, is_sold_out=bool(request.POST.get("sold_out")), user=user)
        return render(request, "commerce/sold_out_row.html", {"thing": thing, "kind": kind})
    query = request.GET.get("q", "")[:LONGEST_SEARCH].strip()
    products, options = _products(query), _options(query)
    context = {
        "title": _("Sold out until tomorrow"),
        "query": query,
        "products": products[:MOST_SHOWN],
        "options": options[:MOST_SHOWN],
        "has_more": len(products) > MOST_SHOWN or len(options) > MOST_SHOWN,
    }
    return render(request, "commerce/sold_out.html", admin.site.each_context(request) | context)


def _products(query: str) -> list[Product]:
    """With no search, those that are sold out come first."""
    if query:
        return catalogue.search(query, limit=MOST_SHOWN + 1).products
    on_sale = Product.objects.filter(active=True).alias(
        is_out=Q(sold_out_until__gt=timezone.now()) & Q(sold_out_until__isnull=False)
    )
    return list(on_sale.order_by(F("is_out").desc(), "section", "name")[: MOST_SHOWN + 1])


def _options(query: str) -> list[ProductOption]:
    options = ProductOption.objects.select_related("group", "product").order_by("group", "position", "pk")
    found = [option for option in options if plain(query) in plain(f"{option.group.name} {option.name}")]
    return sorted(found, key=lambda option: not option.is_sold_out_for_now)
