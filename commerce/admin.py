from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, TabularInline
from unfold.decorators import action
from unfold.widgets import UnfoldBooleanSwitchWidget

from commerce import exporting, orders, payments
from commerce.models import DeliveryOption, Order, Payment, Price, Product, Quote, Shop
from commerce.orders import summaries
from commerce.payments import providers
from common.admin import ReadOnly
from conversations.admin.base import OwnedByConversation, SampleAdmin, SingletonAdmin
from conversations.models import Business


def download(name: str, text: str) -> HttpResponse:
    # The byte order mark is what makes Excel read it as UTF-8.
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return HttpResponse("\ufeff" + text, content_type="text/csv; charset=utf-8", headers=headers)


class ShopForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_provider(self) -> str:
        if problem := providers.problem(self.cleaned_data["provider"]):
            raise forms.ValidationError(problem)
        return str(self.cleaned_data["provider"])


@admin.register(Shop)
class ShopAdmin(SingletonAdmin):
    form = ShopForm


@admin.register(DeliveryOption)
class DeliveryOptionAdmin(SampleAdmin):
    list_display = ["name", "code", "price", "free_from", "needs_address"]


class PriceInline(TabularInline):
    model = Price
    extra = 0


@admin.register(Product)
class ProductAdmin(SampleAdmin):
    list_display = ["sku", "name", "brand", "price", "stock", "active"]
    list_display_links = ["sku", "name"]
    list_filter = ["active"]
    search_fields = ["sku", "name", "brand"]
    ordering = ["name"]
    inlines = [PriceInline]
    actions_list = ["import_file", "export"]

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
        return download("products", exporting.products(Product.objects.all()))


def summary(quote: Quote) -> str:
    return render_to_string("commerce/summary.html", {"lines": summaries.for_staff(quote, Business.current())})


@admin.register(Quote)
class QuoteAdmin(OwnedByConversation):
    list_display = ["ref", "client", "status", "total", "created_at"]
    list_filter = ["status", *OwnedByConversation.list_filter]
    fields = ["client", "status", "items", "created_at", "expires_at"]
    readonly_fields = fields

    @admin.display(description=_("items"))
    def items(self, quote: Quote) -> str:
        return summary(quote)


class OrderForm(forms.ModelForm):  # type: ignore[type-arg]
    transfer_received = forms.BooleanField(
        label=_("Mark as paid"),
        help_text=_("Only once you have seen the money. The customer is thanked."),
        required=False,
        widget=UnfoldBooleanSwitchWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "status" in self.fields:
            allowed = [Order.Status(self.instance.status), *orders.next_statuses(self.instance)]
            self.fields["status"].choices = [(status.value, status.label) for status in allowed]  # type: ignore[attr-defined]
            self.fields["status"].help_text = _("The customer is told of each change.")


@admin.register(Order)
class OrderAdmin(OwnedByConversation):
    form = OrderForm
    list_display = ["ref", "client", "status", "amount", "paid_at", "created_at"]
    list_filter = ["status", *OwnedByConversation.list_filter]
    list_select_related = ["conversation__client", "quote"]
    readonly_fields = ["client", "items", "created_at", "paid_at"]
    actions_list = ["export"]

    def get_fields(self, request: HttpRequest, obj: Order | None = None) -> list[str]:
        can_mark_paid = obj and not obj.paid_at and self.has_change_permission(request)
        return ["client", "items", "created_at", "status", "transfer_received" if can_mark_paid else "paid_at"]

    @admin.display(description=_("items"))
    def items(self, order: Order) -> str:
        return summary(order.quote)

    @admin.display(description=_("total"), ordering="quote__total")
    def amount(self, order: Order) -> Any:
        return order.total

    def save_model(self, request: HttpRequest, obj: Order, form: Any, change: bool) -> None:
        try:
            if "status" in form.changed_data:
                orders.move(obj, form.cleaned_data["status"])
        except orders.NotAllowed as refusal:
            messages.error(request, str(refusal))
        if form.cleaned_data.get("transfer_received"):
            payments.confirm_transfer(obj)

    @action(description=_("Export"), permissions=["view"])
    def export(self, request: HttpRequest) -> HttpResponse:
        return download("orders", exporting.orders(Order.objects.filter(conversation__sandbox=False)))


@admin.register(Payment)
class PaymentAdmin(ReadOnly, ModelAdmin):
    fields = ["order", "provider", "amount", "currency", "status", "created_at"]
    list_display = fields
    list_filter = ["status", "provider"]
