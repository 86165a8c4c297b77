"""Who owes what, and the payments."""

from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet, Sum
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from commerce import goods
from commerce.desk import money as desk_money
from commerce.models import Account, Payment
from commerce.payments import accounts
from common.editing.base import EditingAdmin
from common.editing.mixins import CannotAdd, CannotDelete, ReadOnly
from common.permissions import require_user
from common.text import fold
from conversations import money
from conversations.admin.numbers import AmountColumns, LocalNumbers
from conversations.models import Business

PAYMENTS_SHOWN = 50


class StandingFilter(admin.SimpleListFilter):
    title = _("balance")
    parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("owes", _("Owes money")), ("credit", _("Has money in their favour"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Account]) -> QuerySet[Account] | None:
        if self.value() == "owes":
            return queryset.filter(balance__gt=0)
        return queryset.filter(balance__lt=0) if self.value() == "credit" else None


@admin.register(Account)
class AccountAdmin(LocalNumbers, CannotAdd, CannotDelete, EditingAdmin):
    list_display = ["client", "phone", "shown_balance", "owing_since"]
    list_filter = [StandingFilter]
    list_select_related = ["client"]
    search_fields = ["client__search_text"]
    ordering = [F("owing_since").asc(nulls_last=True), "balance"]
    actions = ["remind"]
    list_before_template = "commerce/accounts_total.html"
    change_form_outer_before_template = "commerce/account.html"

    def get_fields(self, request: HttpRequest, obj: Account | None = None) -> list[Any]:
        """A credit limit only ever stops an order."""
        return [("opening", "opening_date"), *(["credit_limit"] if goods.are_sold() else [])]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Account]:
        """A test client's account opens from their order, but is no debt to list."""
        rows: QuerySet[Account] = super().get_queryset(request)
        is_the_list = request.resolver_match and request.resolver_match.url_name == "commerce_account_changelist"
        return rows.exclude(client__conversation__sandbox=True) if is_the_list else rows

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Account], search_term: str) -> Any:
        return super().get_search_results(request, queryset, fold(search_term))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        owing = self.get_queryset(request).filter(balance__gt=0)
        totals = owing.order_by("currency").values_list("currency").annotate(Sum("balance"))
        return super().changelist_view(request, {"totals": totals})

    @admin.action(description=_("Remind them to pay"), permissions=["change"])
    def remind(self, request: HttpRequest, chosen: QuerySet[Account]) -> None:
        for account in chosen:
            desk_money.remind(request, account)

    @admin.display(description=_("phone"))
    def phone(self, account: Account) -> str | None:
        return account.client.phone

    @admin.display(description=_("balance"), ordering="balance")
    def shown_balance(self, account: Account) -> str:
        return render_to_string("commerce/balance.html", {"account": account})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        account = context["original"]
        payments = account.payments.filter(status__in=Payment.SHOWN_TO_STAFF).select_related("order", "charge")
        context |= {
            "account": account,
            "unpaid": accounts.orders_of(account).payable().order_by("ref"),
            "unpaid_charges": accounts.charges_of(account).payable().order_by("pk"),
            "payments": payments.order_by("-pk")[:PAYMENTS_SHOWN],
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def lock(self, obj: Account) -> None:
        accounts.lock(obj)

    def save_model(self, request: HttpRequest, obj: Account, form: Any, change: bool) -> None:
        accounts.edit(obj, {name: form.cleaned_data[name] for name in form.changed_data}, user=require_user(request))

    def log_change(self, request: HttpRequest, obj: Account, message: Any) -> None:
        """accounts.edit has logged it, with the old figures."""


@admin.register(Payment)
class PaymentAdmin(AmountColumns, ReadOnly, ModelAdmin):
    """Payments are recorded and undone from an order, a charge or an account."""

    list_display = ["created_at", "account", "paid_for", "provider", "amount", "status"]
    amounts = ["amount"]
    fields = [
        "created_at",
        "account",
        "paid_for",
        "provider",
        "shown_amount",
        "status",
        "note",
        "recorded_by",
        "undone_by",
    ]
    list_filter = ["status", "provider"]
    list_select_related = ["account__client", "order", "charge"]

    @admin.display(description=_("what it pays"))
    def paid_for(self, payment: Payment) -> str | None:
        if payment.debt is None:
            return None
        address = reverse(f"admin:commerce_{payment.debt._meta.model_name}_change", args=[payment.debt.pk])
        return format_html('<a class="m-link" href="{}">{}</a>', address, payment.debt.label)

    @admin.display(description=_("amount"))
    def shown_amount(self, payment: Payment) -> str:
        return money.show(payment.amount, payment.currency, Business.current().locale)
