import mimetypes
from typing import Any

from django import forms
from django.contrib import admin
from django.core.files.uploadedfile import UploadedFile
from django.db.models import FileField, QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline
from unfold.decorators import action
from unfold.widgets import UnfoldBooleanWidget

from commerce import exporting, quantities
from commerce.catalogue import price_history
from commerce.desk import price_batches, prices
from commerce.models import Price, PriceBatch, PriceChange, Product
from common import csv_files, transactions
from common.editing.base import SampleAdmin
from common.editing.mixins import PlainFileInput
from common.numbers import row_id
from common.permissions import require_user
from common.reading.files import PHOTO_TYPES, UnreadableFile, sendable_type
from conversations.admin.numbers import AmountColumns, LocalNumbers
from conversations.admin.stale_figures import WarnsOfStaleFigures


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
    hide_title = True
    extra = 0


class ProductForm(forms.ModelForm):  # type: ignore[type-arg]
    remove_photo = forms.BooleanField(label=_("Remove the photo"), required=False, widget=UnfoldBooleanWidget)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._read_as_weight("step", True)

    def clean_photo(self) -> Any:
        upload = self.cleaned_data["photo"]
        if isinstance(upload, UploadedFile):
            try:
                content_type = sendable_type(upload)
            except UnreadableFile as problem:
                raise forms.ValidationError(str(problem)) from problem
            if content_type not in PHOTO_TYPES:
                raise forms.ValidationError(_("A photo must be a JPEG or a PNG."))
            upload.name = f"photo{mimetypes.guess_extension(content_type)}"  # its stored name says what it is
        elif self.data.get("remove_photo"):
            return False  # which is how Django is told to clear a file field
        return upload

    def clean_step(self) -> Any:
        """It comes before the minimum and the stock, and says how they are to be read."""
        step = self.cleaned_data["step"] or quantities.usual_step(self.cleaned_data.get("unit", ""))
        for name in ("minimum", "stock"):
            self._read_as_weight(name, not quantities.is_whole(step))
        return step

    def clean_minimum(self) -> Any:
        minimum = self.cleaned_data["minimum"]
        if self.instance.pk and minimum == self.instance.minimum and "step" in self.cleaned_data:
            return self.instance.minimum_with_step(self.cleaned_data["step"])
        return minimum

    def _read_as_weight(self, name: str, value: bool) -> None:
        if name in self.fields:  # it is not, for somebody who may only look
            self.fields[name].is_weight = value  # type: ignore[attr-defined]


@admin.register(Product)
class ProductAdmin(AmountColumns, WarnsOfStaleFigures, LocalNumbers, SampleAdmin):
    quoted_fields = ("price", "amount")
    form = ProductForm
    formfield_overrides = {FileField: {"widget": PlainFileInput}}
    readonly_fields = ["current_photo"]
    list_display = ["sku", "name", "brand", "section", "unit", "price", "in_stock", "active"]
    amounts = ["price"]
    list_display_links = ["sku", "name"]
    list_filter = ["active", "section"]
    search_fields = ["sku", "name", "brand", "barcode", "other_names"]
    ordering = ["name"]
    inlines = [PriceInline]
    actions = ["raise_selected"]
    actions_list = ["import_file", "export", "raise_prices", "price_changes", "sold_out"]
    object_history_template = "commerce/product_history.html"

    def get_fieldsets(self, request: HttpRequest, obj: Product | None = None) -> Any:
        selling = [("sku", "barcode"), "name", ("brand", "unit"), ("price", "step"), ("minimum", "stock"), "active"]
        finding = [("section", "subsection"), ("variant_of", "variant"), "other_names", "description"]
        may_edit = obj is None or self.has_change_permission(request, obj)
        photo = []
        if obj and obj.photo:
            photo += ["current_photo", "remove_photo"] if may_edit else ["current_photo"]
        photo += ["photo", "photo_url"] if may_edit else ["photo_url"]
        return [(None, {"fields": selling}), (_("Finding and showing it"), {"fields": finding + photo})]

    def save_model(self, request: HttpRequest, obj: Product, form: Any, change: bool) -> None:
        if "photo" in form.changed_data:  # saving uploads it, and the storage may be remote
            transactions.allow_long_work()
        form.prices_before = price_history.snapshot([obj.pk] if change else [])
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if change:
            after = price_history.snapshot([form.instance.pk])
            price_history.record(form.prices_before, after, PriceBatch.Source.EDIT, user=require_user(request))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        changes = PriceChange.objects.filter(product=row_id(object_id) or 0).order_by("-pk")
        return super().history_view(request, object_id, {"price_changes": price_batches.described(changes)})

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<int:pk>/photo/", self.admin_site.admin_view(self.photo), name="product_photo"),
            *super().get_urls(),
        ]

    def photo(self, request: HttpRequest, pk: int) -> FileResponse:
        require_user(request, "commerce.view_product")
        return FileResponse(get_object_or_404(Product.objects.exclude(photo=""), pk=pk).photo.open("rb"))

    @admin.display(description=_("photo now"))
    def current_photo(self, product: Product) -> str:
        return format_html('<img class="m-photo" src="{}" alt="">', reverse("admin:product_photo", args=[product.pk]))

    @admin.action(description=_("Raise the prices of the selected products"), permissions=["change"])
    def raise_selected(self, request: HttpRequest, queryset: QuerySet[Product]) -> HttpResponse:
        return prices.raise_prices(request, queryset)

    @action(description=_("Raise prices"), permissions=["change"])
    def raise_prices(self, request: HttpRequest) -> HttpResponse:
        return redirect("raise_prices")

    @action(description=_("Price changes"), permissions=["view"])
    def price_changes(self, request: HttpRequest) -> HttpResponse:
        return redirect("price_batches")

    @action(description=_("Sold out"), permissions=["change"])
    def sold_out(self, request: HttpRequest) -> HttpResponse:
        return redirect("sold_out")

    @admin.display(description=_("stock"), ordering="stock")
    def in_stock(self, product: Product) -> Any:
        if product.is_sold_out_for_now:
            return _("Sold out until tomorrow")
        return product.stock  # as the field's own column, it would always have three decimals

    @action(description=_("Import"), permissions=["add", "change"], url_path="import")
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return redirect("import", "products")

    @action(description=_("Export"), permissions=["view"])
    def export(self, request: HttpRequest) -> HttpResponse:
        return csv_files.download("products", exporting.products(Product.objects.all()))
