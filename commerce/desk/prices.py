"""The page on which staff raise prices."""

import itertools
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from commerce.catalogue import raising
from commerce.importing.price_lists import product_changes
from commerce.importing.price_lists.price_headers import Tier
from commerce.importing.report import MOST_CHANGES_SHOWN
from commerce.models import Product, Promotion
from common import audit
from common.permissions import require_user
from conversations import money
from conversations.admin import stale_figures
from conversations.models import Business
from knowledge import figures

MULTIPLES = ["0.01", "0.1", "0.5", "1", "5", "10", "50", "100", "500", "1000"]
MOST_PRODUCTS = 20_000  # in one request, which holds their rows locked


class RaiseForm(forms.Form):
    ids = forms.RegexField(r"^\d{1,18}(,\d{1,18})*$", required=False, widget=forms.HiddenInput)  # a selection
    section = forms.ChoiceField(
        label=gettext_lazy("Section"), required=False, widget=forms.Select({"class": "m-input"})
    )
    percent = forms.DecimalField(
        localize=True,
        label=gettext_lazy("Percentage"),
        help_text=gettext_lazy("A negative one lowers them."),
        min_value=-90,
        max_value=1000,
        decimal_places=2,
        widget=forms.TextInput({"class": "m-input"}),
    )
    multiple = forms.TypedChoiceField(
        label=gettext_lazy("Round to"), coerce=Decimal, widget=forms.Select({"class": "m-input"})
    )

    def __init__(self, *args: Any, business: Business, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sections = Product.objects.exclude(section="").order_by("section").values_list("section", flat=True).distinct()
        possible = [one for one in MULTIPLES if money.rounded(Decimal(one), business.currency) == Decimal(one)]
        self.fields["section"].choices = [("", _("All products")), *((name, name) for name in sections)]  # type: ignore[attr-defined]
        self.fields["multiple"].choices = [(one, business.money(Decimal(one))) for one in possible]  # type: ignore[attr-defined]

    @property
    def products(self) -> QuerySet[Product]:
        if ids := self.cleaned_data.get("ids"):
            return Product.objects.filter(pk__in=ids.split(","))
        section = self.cleaned_data.get("section")
        return Product.objects.filter(section=section) if section else Product.objects.all()

    def clean(self) -> None:
        if self.products.count() > MOST_PRODUCTS:
            raise forms.ValidationError(
                _("That is over %(most)s products. Do it by section.") % {"most": MOST_PRODUCTS}
            )


def raise_prices(request: HttpRequest, selection: QuerySet[Product] | None = None) -> HttpResponse:
    """`selection` comes from the list's action, whose POST is not this form's."""
    user = require_user(request, "commerce.change_product", "commerce.change_price")
    business = Business.current()
    ids = ",".join(map(str, selection.values_list("pk", flat=True))) if selection is not None else ""
    is_submitted = request.method == "POST" and selection is None
    form = RaiseForm(request.POST if is_submitted else None, initial={"ids": ids}, business=business)
    selected = form["ids"].value() or ""
    context: dict[str, Any] = {
        "title": _("Raise prices"),
        "form": form,
        "selected": len(selected.split(",")) if selected else 0,
    }
    if form.is_valid():
        percent, multiple = form.cleaned_data["percent"], form.cleaned_data["multiple"]
        if previewed := request.POST.get("apply"):
            old_prices = set(form.products.values_list("price", flat=True))
            try:
                count = raising.apply(form.products, percent, multiple, previewed=previewed, user=user)
            except raising.PricesChanged:
                context["is_stale"] = True
            else:
                done = _("Changed the prices of %(count)s products by %(percent)s%%.") % {
                    "count": count,
                    "percent": percent,
                }
                audit.record(user, business, done)
                messages.success(request, done)
                stale_figures.warn(request, figures.holding(old_prices))
                return redirect("admin:commerce_product_changelist")
        plan = raising.plan(form.products, percent, multiple)
        at_fixed_prices = Promotion.objects.filter(kind=Promotion.Kind.BUNDLE, items__product__in=form.products)
        context |= {
            "plan": plan,
            "changes": list(itertools.islice(_changes(plan, business), MOST_CHANGES_SHOWN)),
            "has_bundles": at_fixed_prices.running_on(business.now().date()).exists(),
        }
    return render(request, "commerce/raise_prices.html", admin.site.each_context(request) | context)


def _changes(plan: raising.Plan, business: Business) -> Iterator[list[str]]:
    for product in plan.products:
        prices = {product_changes.label("price"): product.price}
        for price in product.prices.all():
            prices[product_changes.label(Tier(str(price.category or ""), price.from_quantity))] = price.amount
        for what, old in prices.items():
            yield [f"{product.sku} · {product.name}", what, business.money(old), business.money(plan.new(old))]
