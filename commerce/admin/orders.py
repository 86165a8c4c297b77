"""Quotes, and the order list as a dispatch desk. commerce/desk/ has the pages that it leads to."""

import functools
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldBooleanSwitchWidget

from commerce import exporting
from commerce.admin.order_filters import DayFilter, DeliveryFilter, ProgressFilter
from commerce.desk import money as desk_money
from commerce.desk import printing
from commerce.models import Account, Order, Quote
from commerce.notices import news
from commerce.orders import errors, lifecycle
from commerce.orders.in_words import summaries
from commerce.payments import by_staff
from common import csv_files
from common.editing.diffs import changed_lines
from common.permissions import require_user
from common.text import fold
from conversations import money
from conversations.admin.base import OwnedByConversation, SandboxFilter
from conversations.admin.numbers import AmountColumns
from conversations.models import Business

Status = Order.Status
Output = Callable[[HttpRequest, QuerySet[Order]], HttpResponse]


class SaleAdmin(OwnedByConversation):
    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """With "#", digits are a number and nothing else. Without it, they may also be part of a phone."""
        term = search_term.strip()
        number = term.removeprefix("#").strip()
        if term.startswith("#") and number.isdecimal():
            return queryset.filter(ref=int(number[:12])), False
        as_typed, _duplicates = super().get_search_results(request, queryset, term)
        without_accents, _duplicates = super().get_search_results(request, queryset, fold(term))
        return as_typed | without_accents, False


@admin.register(Quote)
class QuoteAdmin(AmountColumns, SaleAdmin):
    list_display = ["ref", "client", "status", "total", "created_at"]
    amounts = ["total"]
    list_filter = ["status", *OwnedByConversation.list_filter]
    fields = ["client", "status", "items", "user", "created_at", "expires_at"]
    readonly_fields = [*fields, "ended_by_a_restore"]
    change_form_outer_before_template = "commerce/quote_over_limit.html"

    def get_fields(self, request: HttpRequest, obj: Quote | None = None) -> list[str]:
        return [*self.fields, "ended_by_a_restore"] if obj and obj.ended_by_a_restore else self.fields

    @admin.display(description=_("items"))
    def items(self, quote: Quote) -> str:
        return render_to_string("commerce/summary.html", {"lines": summaries.for_staff(quote, Business.current())})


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
            allowed = [Status(self.instance.status), *lifecycle.suitable_statuses(self.instance)]
            self.fields["status"].choices = [(status.value, status.label) for status in allowed]  # type: ignore[attr-defined]
            self.fields["status"].help_text = _("“What the customer was told”, below, shows whether the news has left.")


def _move_action(status: Status, description: Any) -> Any:
    @admin.action(description=description, permissions=["change"])
    def move(model_admin: "OrderAdmin", request: HttpRequest, chosen: QuerySet[Order]) -> HttpResponse | None:
        return model_admin.move_all(request, chosen, status)

    move.__name__ = f"mark_{status.value}"
    return move


@admin.register(Order)
class OrderAdmin(SaleAdmin):
    form = OrderForm
    list_display = ["number", "customer", "destination", "when", "status", "amount", "left_to_pay"]
    list_filter = [DayFilter, DeliveryFilter, "status", ProgressFilter, SandboxFilter]
    search_fields = [*OwnedByConversation.search_fields, "address", "tracking"]
    list_before_template = "commerce/desk_tools.html"
    change_form_outer_before_template = "commerce/order.html"
    change_form_outer_after_template = "commerce/order_history.html"
    actions = [
        _move_action(Status.PREPARING, _("Mark as being prepared")),
        _move_action(Status.READY, _("Mark as ready for pickup")),
        _move_action(Status.SHIPPED, _("Mark as on its way")),
        _move_action(Status.DELIVERED, _("Mark as delivered")),
        _move_action(Status.CANCELLED, _("Cancel the orders")),
        "remind",
        "picking_list",
        "delivery_notes",
        "export",
    ]

    def get_queryset(self, request: HttpRequest) -> Any:
        orders: Any = super().get_queryset(request)
        return orders.with_day().defer("stored_offers")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        locale = Business.current().locale
        for order in changelist.result_list:  # a column is not given the request, and must not query for each row
            order.locale = locale
        return changelist

    # The list

    @admin.display(description=_("number"), ordering="ref")
    def number(self, order: Order) -> str:
        return str(order)

    @admin.display(description=_("client"))
    def customer(self, order: Order) -> str:
        return _two_lines(self.client(order), order.conversation.client.phone)

    @admin.display(description=_("delivery"), ordering="delivery_name")
    def destination(self, order: Order) -> str:
        doubt = render_to_string("commerce/address_doubt.html", {"order": order}) if order.address_unconfirmed else ""
        return _two_lines(order.delivery_name, format_html("{} {}", order.address, doubt))

    @admin.display(description=_("date"), ordering="day")
    def when(self, order: Any) -> str:
        due = date_format(timezone.localtime(order.due_at), "H:i") if order.due_at else order.delivery_slot
        return _two_lines(date_format(order.day, "D j M"), due)

    @admin.display(description=_("total"), ordering="total")
    def amount(self, order: Any) -> str:
        return _two_lines(_unbroken(money.show(order.total, order.currency, order.locale)), order.payment_name)

    @admin.display(description=_("left to pay"))
    def left_to_pay(self, order: Any) -> str:
        if order.is_paid:
            return format_html('<span class="m-tag m-ok">{}</span>', _("paid"))
        return _unbroken(money.show(order.due, order.currency, order.locale)) if order.due else "—"

    def move_all(self, request: HttpRequest, chosen: QuerySet[Order], status: Status) -> HttpResponse | None:
        """Each order on its own, so that one that cannot move does not hold back the rest."""
        user = require_user(request)
        if status == Status.CANCELLED and "confirmed" not in request.POST:
            context = self.admin_site.each_context(request) | {"title": _("Cancel the orders"), "orders": chosen}
            return render(request, "commerce/cancel_orders.html", context)
        moved = []
        left = []
        for order in chosen.exclude(status=status).order_by("ref"):
            try:
                if status not in lifecycle.suitable_statuses(order):
                    raise errors.NotAllowed
                lifecycle.move(order, status, user=user)
                moved.append(str(order))
            except errors.NotAllowed:
                left.append(str(order))
        if moved:
            messages.success(request, f"{status.label}: {', '.join(moved)}.")
        if left:
            problem = _("Left as they were, because they are past that status or it does not suit them: %(orders)s.")
            messages.warning(request, problem % {"orders": ", ".join(left)})
        return None

    @admin.action(description=_("Remind them to pay"), permissions=["change"])
    def remind(self, request: HttpRequest, chosen: QuerySet[Order]) -> None:
        for order in chosen.order_by("ref"):
            desk_money.remind(request, order)

    @admin.action(description=_("Print the picking list"), permissions=["view"])
    def picking_list(self, request: HttpRequest, chosen: QuerySet[Order]) -> HttpResponse:
        return printing.picking_list(request, chosen)

    @admin.action(description=_("Print delivery notes"), permissions=["view"])
    def delivery_notes(self, request: HttpRequest, chosen: QuerySet[Order]) -> HttpResponse:
        return printing.delivery_notes(request, chosen)

    @admin.action(description=_("Export"), permissions=["view"])
    def export(self, request: HttpRequest, chosen: QuerySet[Order]) -> HttpResponse:
        return csv_files.download(str(_("orders")), exporting.orders_for_staff(chosen))

    def get_urls(self) -> list[URLPattern]:
        outputs: dict[str, Output] = {"picking": self.picking_list, "notes": self.delivery_notes, "export": self.export}
        urls = []
        for name, output in outputs.items():
            view = self.admin_site.admin_view(functools.partial(self._of_the_filtered, output=output))
            urls.append(path(f"{name}/", view, name=f"commerce_order_{name}"))
        return [*urls, *super().get_urls()]

    def _of_the_filtered(self, request: HttpRequest, *, output: Output) -> HttpResponse:
        """For every order that the list shows with this query string. Test orders must be asked for."""
        require_user(request, "commerce.view_order")
        try:
            chosen = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            return redirect("admin:commerce_order_changelist")
        if request.GET.get(SandboxFilter.parameter_name) != "test" and not request.GET.get("q", "").startswith("#"):
            chosen = chosen.filter(conversation__sandbox=False)
        return output(request, chosen)

    # One order

    def get_fields(self, request: HttpRequest, obj: Order | None = None) -> list[Any]:
        if not self.has_change_permission(request):
            return ["status"]
        can_mark_paid = obj and obj.is_payable
        parcel = [] if obj and obj.is_pickup else [("carrier", "tracking")]
        return ["status", *parcel, *(["transfer_received"] if can_mark_paid else [])]

    def shown_beside_the_form(self, obj: Order) -> str:
        """Whoever starts on an order, or takes its money, must have seen what it now holds."""
        return "\n".join(summaries.for_staff(obj, Business.current()))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        order = Order.objects.get(pk=context["original"].pk)  # a form that was refused has changed its own copy
        business = Business.current()
        context |= {
            "order": order,
            "sale": printing.sale_context(order, list(order.lines.all()), business),
            "account": Account.objects.filter(client=order.conversation.client_id, currency=order.currency).first(),
            "payments": order.payments.order_by("pk"),
            "told": news.told(order),
            "accepted": summaries.for_staff(order.quote, business),
            "changes": [(change, changed_lines(change.before, change.after)) for change in order.changes.all()],
            # The page has its own Save, beside the status. Admin's would come after the history.
            "show_save": False,
            "show_save_and_continue": False,
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Order, form: Any, change: bool) -> None:
        user = require_user(request)
        if {"carrier", "tracking"} & set(form.changed_data):
            lifecycle.track(obj, carrier=obj.carrier, tracking=obj.tracking, user=user)
        try:
            if "status" in form.changed_data:
                lifecycle.move(obj, form.cleaned_data["status"], user=user)
        except errors.NotAllowed as refusal:
            messages.error(request, str(refusal))
        if form.cleaned_data.get("transfer_received"):
            by_staff.confirm_transfer(obj, user=user)


def _two_lines(first: str, second: str | None) -> str:
    return format_html('<span>{}<small class="m-below">{}</small></span>', first, second or "")


def _unbroken(text: str) -> str:
    return format_html('<span class="m-unbroken">{}</span>', text)
