"""Sales settings, delivery options, payment methods and offers."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold import widgets
from unfold.admin import TabularInline

from commerce import goods
from commerce.models import DeliveryOption, PaymentMethod, Product, Promotion, PromotionItem, Shop
from commerce.models.terms import Weekday
from commerce.payments import providers
from common.editing.base import SampleAdmin
from common.text import join_filled, one_line
from conversations.admin.base import SingletonAdmin
from conversations.admin.numbers import AmountColumns, LocalNumbers
from conversations.admin.stale_figures import WarnsOfStaleFigures
from conversations.models import Business, ClientCategory

MOST_NAMED = 3


def some_of(names: list[str]) -> str:
    """For a column of a list."""
    names = [name for name in names if name]
    return join_filled(", ", [*names[:MOST_NAMED], "…" if names[MOST_NAMED:] else ""])


class ShopForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_provider(self) -> str:
        if problem := providers.problem(self.cleaned_data["provider"]):
            raise forms.ValidationError(problem)
        return str(self.cleaned_data["provider"])

    def clean_location(self) -> str:
        if not self.cleaned_data["location"] and (option := DeliveryOption.objects.exclude(within_km=None).first()):
            raise forms.ValidationError(_("“%(option)s” measures its distance from it.") % {"option": option})
        return str(self.cleaned_data["location"])


@admin.register(Shop)
class ShopAdmin(WarnsOfStaleFigures, SingletonAdmin):
    quoted_fields = ("quote_hours",)
    form = ShopForm

    def get_exclude(self, request: HttpRequest, obj: Shop | None = None) -> list[str]:
        return (
            []
            if goods.are_sold()
            else ["quote_hours", "quote_note", "least_deposit", "location", "quote_reminder_hours"]
        )


class ListField(forms.CharField):
    """Short texts, separated by line ends or commas."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=widgets.UnfoldAdminTextareaWidget({"rows": 3}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        parts = [one_line(part) for part in re.split(r"[,\n]", super().clean(value))]
        return [part for part in parts if part]


def days_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Days"),
        choices=Weekday.choices,
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("None: every day that the business is open."),
    )


class DeliveryOptionForm(forms.ModelForm):  # type: ignore[type-arg]
    places = ListField(
        label=_("Places"),
        help_text=_("Neighbourhoods or towns, one a line. An address in another option's place is refused."),
    )
    days = days_field()
    slots = ListField(label=_("Time slots"), help_text=_("One a line, such as: Morning 09:00-13:00"))

    class Meta:
        widgets = {"cutoff": widgets.UnfoldAdminTextInputWidget({"type": "time"})}


@admin.register(DeliveryOption)
class DeliveryOptionAdmin(AmountColumns, WarnsOfStaleFigures, LocalNumbers, SampleAdmin):
    quoted_fields = ("price", "free_from", "minimum")
    form = DeliveryOptionForm
    list_display = ["name", "code", "price", "free_from", "minimum", "needs_address"]
    amounts = ["price", "free_from", "minimum"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    ("name", "code"),
                    ("price", "free_from"),
                    "minimum",
                    "needs_address",
                    "pickup_address",
                    "places",
                    "within_km",
                ]
            },
        ),
        (_("When"), {"fields": ["minutes", "days", "slots", ("cutoff", "notice_days")]}),
    ]


class ForCategoriesForm(forms.ModelForm):  # type: ignore[type-arg]
    category_ids = forms.TypedMultipleChoiceField(
        label=_("Only for"),
        choices=lambda: ClientCategory.objects.values_list("pk", "name"),
        coerce=int,
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("Client categories. None: every customer."),
    )


@admin.register(PaymentMethod)
class PaymentMethodAdmin(WarnsOfStaleFigures, LocalNumbers, SampleAdmin):
    quoted_fields = ("percent",)
    form = ForCategoriesForm
    list_display = ["name", "code", "percent", "timing"]
    fields = [("name", "code"), ("percent", "timing"), "pickup_only", "category_ids"]


class SectionForm(forms.ModelForm):  # type: ignore[type-arg]
    """Its `section` is chosen from the catalogue's."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "section" in self.fields:
            sections = {*Product.objects.values_list("section", flat=True).distinct(), self.instance.section} - {""}
            choices = [("", "—"), *((section, section) for section in sorted(sections))]
            self.fields["section"].widget = widgets.UnfoldAdminSelectWidget(choices=choices)


class PromotionForm(SectionForm, ForCategoriesForm):
    def clean(self) -> Any:
        """The page hides the fields of the other kinds, so what was typed in them before is dropped."""
        values = self.cleaned_data
        if kind := values.get("kind"):
            for name in set(Promotion.BY_KIND) - {*Promotion.NEEDS[kind], *Promotion.ALLOWS[kind]}:
                values[name] = Promotion._meta.get_field(name).get_default()  # type: ignore[union-attr]
                self.errors.pop(name, None)
        return super().clean()


class PromotionItemForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_product(self) -> Any:
        product = self.cleaned_data["product"]
        self.fields["quantity"].is_weight = product.is_fractional  # type: ignore[attr-defined]
        return product


class PromotionItemFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        if not any(self.errors):
            filled = [form for form in self.forms if form.cleaned_data and not form.cleaned_data.get("DELETE")]
            self.instance.check_items([form.instance for form in filled])


class PromotionItemInline(LocalNumbers, TabularInline):
    model = PromotionItem
    form = PromotionItemForm
    formset = PromotionItemFormSet
    autocomplete_fields = ["product"]
    extra = 0


@admin.register(Promotion)
class PromotionAdmin(WarnsOfStaleFigures, LocalNumbers, SampleAdmin):
    quoted_fields = ("percent", "price")
    form = PromotionForm
    inlines = [PromotionItemInline]
    list_display = ["name", "kind", "goods", "starts", "ends", "running"]
    fields = [
        "name", "kind", "percent", "from_quantity", "buy", "pay", "price", "section", "whole_order", ("starts", "ends"),
        "category_ids", "active",
    ]  # fmt: skip
    conditional_fields = {
        "percent": "kind == 'percent'",
        "from_quantity": "kind == 'percent'",
        "whole_order": "kind == 'percent'",
        "buy": "kind == 'multibuy'",
        "pay": "kind == 'multibuy'",
        "price": "kind != 'percent'",
        "section": "kind != 'bundle'",
    }

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).with_items()

    @admin.display(description=_("applies to"))
    def goods(self, promotion: Promotion) -> str:
        if promotion.whole_order:
            return str(_("The whole order"))
        return some_of([promotion.section, *map(str, promotion.items.all())])

    @admin.display(description=_("running today"), boolean=True)
    def running(self, promotion: Promotion) -> bool:
        return promotion.runs_on(Business.current().now().date())
