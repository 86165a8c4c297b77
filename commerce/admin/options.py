"""Option groups, each on one page with its options, and selling hours."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline
from unfold.decorators import action

from commerce import exporting
from commerce.admin.terms import SectionForm, days_field, some_of
from commerce.catalogue.how_sold import belonging
from commerce.models import OptionGroup, ProductOption, SellingHours
from commerce.models.options import MOST_OPTIONS
from commerce.models.terms import Weekday
from common import csv_files
from common.editing.base import SampleAdmin
from conversations import hours
from conversations.admin.numbers import LocalNumbers
from conversations.admin.stale_figures import WarnsOfStaleFigures


class ForProductsForm(SectionForm):
    def clean(self) -> Any:
        belonging.require_goods(self.cleaned_data.get("products", []), self.cleaned_data.get("section", ""))
        return super().clean()


class ForProductsAdmin(LocalNumbers, SampleAdmin):
    form: type[SectionForm] = ForProductsForm
    autocomplete_fields = ["products"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("products")

    @admin.display(description=_("applies to"))
    def goods(self, row: Any) -> str:
        return some_of([row.section, *(product.name for product in row.products.all())])


class OptionFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        if not any(self.errors):
            filled = [form for form in self.forms if form.cleaned_data and not form.cleaned_data.get("DELETE")]
            self.instance.check_options([form.instance for form in filled])


class OptionInline(LocalNumbers, TabularInline):
    model = ProductOption
    formset = OptionFormSet
    fields = ["name", "price", "product", "code"]
    autocomplete_fields = ["product"]
    hide_title = True
    max_num = MOST_OPTIONS

    def get_extra(self, request: HttpRequest, obj: OptionGroup | None = None, **kwargs: Any) -> int:
        return 0 if obj else 2


@admin.register(OptionGroup)
class OptionGroupAdmin(WarnsOfStaleFigures, ForProductsAdmin):
    quoted_fields = ("price",)
    inlines = [OptionInline]
    list_display = ["name", "goods", "picks", "its_options"]
    search_fields = ["name", "section", "options__name", "products__name"]
    actions_list = ["import_file", "export"]
    fieldsets = [
        (None, {"fields": ["name", "section", "products"]}),
        (
            _("Picking"),
            {
                "fields": [("least", "most"), "repeats", "pricing", "free"],
                "description": _(
                    "Below, an option needs only a name. One that stands for a product takes that product's stock, "
                    "and its price too unless you give another, such as 0."
                ),
            },
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("options")

    @admin.display(description=_("picks"))
    def picks(self, group: OptionGroup) -> str:
        return group.how_many

    @admin.display(description=_("options"))
    def its_options(self, group: OptionGroup) -> str:
        return some_of([option.name for option in group.options.all()])

    @action(description=_("Import"), permissions=["add", "change"], url_path="import")
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return redirect("import", "options")

    @action(description=_("Export"), permissions=["view"])
    def export(self, request: HttpRequest) -> HttpResponse:
        return csv_files.download("options", exporting.option_groups())


class SellingHoursForm(ForProductsForm):
    days = days_field()


@admin.register(SellingHours)
class SellingHoursAdmin(ForProductsAdmin):
    form = SellingHoursForm
    list_display = ["name", "goods", "its_days", "its_hours", "notice_hours"]
    fields = ["name", "section", "products", "days", "hours", "notice_hours"]

    @admin.display(description=_("days"))
    def its_days(self, row: SellingHours) -> str:
        return ", ".join(str(Weekday(day).label) for day in row.days)

    @admin.display(description=_("hours"))
    def its_hours(self, row: SellingHours) -> str:
        return hours.as_read(row.hours) if row.hours else ""
