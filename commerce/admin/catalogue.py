from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline
from unfold.decorators import action

from commerce import exporting, quantities
from commerce.models import Price, Product
from conversations.admin.base import SampleAdmin
from conversations.admin.numbers import LocalNumbers


class PriceFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        """Django checks no conditional constraint between the rows of one page."""
        super().clean()
        seen = set()
        for form in self.forms:
            values = getattr(form, "cleaned_data", {})
            if "from_quantity" not in values or values.get("DELETE"):
                continue
            tier = (values.get("category"), values["from_quantity"])
            if tier in seen:
                form.add_error("from_quantity", _("Another row has the same category and quantity."))
            seen.add(tier)

    def save(self, commit: bool = True) -> Any:
        """The rows that change go first, or moving 10 to 20 and 20 to 30 would make two of 20 for a moment."""
        changed = [form.instance.pk for form in self.initial_forms if form.has_changed()]
        Price.objects.filter(pk__in=changed).delete()
        return super().save(commit)


class PriceInline(LocalNumbers, TabularInline):
    model = Price
    formset = PriceFormSet
    extra = 0


class ProductForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._is_weight("step", True)

    def clean_step(self) -> Any:
        """It comes before the minimum and the stock, and says how they are to be read."""
        step = self.cleaned_data["step"] or quantities.usual_step(self.cleaned_data.get("unit", ""))
        for name in ("minimum", "stock"):
            self._is_weight(name, not quantities.is_whole(step))
        return step

    def clean_minimum(self) -> Any:
        minimum = self.cleaned_data["minimum"]
        if self.instance.pk and minimum == self.instance.minimum and "step" in self.cleaned_data:
            return self.instance.minimum_with_step(self.cleaned_data["step"])
        return minimum

    def _is_weight(self, name: str, value: bool) -> None:
        if name in self.fields:  # it is not, for somebody who may only look
            self.fields[name].is_weight = value  # type: ignore[attr-defined]


@admin.register(Product)
class ProductAdmin(LocalNumbers, SampleAdmin):
    form = ProductForm
    list_display = ["sku", "name", "brand", "unit", "price", "in_stock", "active"]
    list_display_links = ["sku", "name"]
    list_filter = ["active", "section"]
    search_fields = ["sku", "name", "brand"]
    ordering = ["name"]
    inlines = [PriceInline]
    actions_list = ["import_file", "export"]

    @admin.display(description=_("stock"), ordering="stock")
    def in_stock(self, product: Product) -> Any:
        return product.stock  # as the field's own column, it would always have three decimals

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "stock":  # the page then carries the figure that it showed, and changes count from that
            kwargs["show_hidden_initial"] = True
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Product, form: Any, change: bool) -> None:
        if change and "stock" not in form.changed_data:  # orders may have taken some since the page was opened
            obj.stock = Product.objects.select_for_update(no_key=True).get(pk=obj.pk).stock
        super().save_model(request, obj, form, change)

    @action(description=_("Import"), permissions=["add", "change"], url_path="import")
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return redirect("import", "products")

    @action(description=_("Export"), permissions=["view"])
    def export(self, request: HttpRequest) -> HttpResponse:
        return exporting.download("products", exporting.products(Product.objects.all()))
