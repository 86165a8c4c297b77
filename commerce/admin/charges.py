from typing import Any

from django import forms
from django.contrib import admin
from django.core.files.uploadedfile import UploadedFile
from django.db.models import FileField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action
from unfold.widgets import UnfoldBooleanWidget

from commerce import charges
from commerce.desk import money as desk_money
from commerce.models import Charge, Payment
from commerce.notices import news
from commerce.payments import accounts
from common import transactions
from common.editing.base import SaveRefused
from common.editing.mixins import PlainFileInput
from conversations.admin.base import EnteredForAClient, client_field
from conversations.admin.numbers import AmountColumns, LocalNumbers
from conversations.models import Business

EDITED = ("total", "concept", "due_on")


class ChargeForm(forms.ModelForm):  # type: ignore[type-arg]
    client = client_field()
    remove_pdf = forms.BooleanField(label=_("Remove the PDF"), required=False, widget=UnfoldBooleanWidget)

    def clean_total(self) -> Any:
        charges.check_amount(self.cleaned_data["total"], self.instance.currency or Business.current().currency)
        return self.cleaned_data["total"]

    def clean_pdf(self) -> Any:
        if isinstance(upload := self.cleaned_data["pdf"], UploadedFile):
            charges.check_pdf(upload)
        return upload


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("unpaid", _("Unpaid")), ("overdue", _("Overdue")), ("paid", _("Paid")), ("void", _("Voided"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if self.value() == "overdue":
            return queryset.payable().filter(due_on__lt=timezone.localdate())
        return queryset.with_status(self.value()) if self.value() in Charge.STATUSES else None


@admin.register(Charge)
class ChargeAdmin(AmountColumns, LocalNumbers, EnteredForAClient):
    form = ChargeForm
    list_display = ["reference", "client", "concept", "total", "left", "due_on", "standing"]
    amounts = ["total"]
    list_filter = [StatusFilter, *EnteredForAClient.list_filter]
    search_fields = ["reference", "concept", "conversation__client__search_text", "conversation__client__name"]
    readonly_fields = ["reference"]
    formfield_overrides = {FileField: {"widget": PlainFileInput}}
    actions = ["remind"]
    actions_list = ["import_file"]
    change_form_outer_before_template = "commerce/charge.html"

    def get_fields(self, request: HttpRequest, obj: Charge | None = None) -> list[Any]:
        fields = ["client", "reference", "concept", ("total", "due_on")]
        if obj and not self.has_change_permission(request, obj):
            return fields
        return [*fields, "pdf", "remove_pdf"] if obj and obj.pdf else [*fields, "pdf"]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["original"]:
            charge = Charge.objects.get(pk=context["original"].pk)  # without what a refused form has set on it
            context |= {
                "charge": charge,
                "account": accounts.of(charge),
                "payments": charge.payments.filter(status__in=Payment.SHOWN_TO_STAFF).order_by("pk"),
                "told": news.told(charge),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Charge, form: Any, change: bool) -> None:
        given = form.cleaned_data
        has_a_new_pdf = "pdf" in form.changed_data
        if has_a_new_pdf:  # saving uploads it, and the storage may be remote
            transactions.allow_long_work()
        try:
            if change:
                charges.edit(obj, {name: given[name] for name in EDITED if name in form.changed_data})
            else:
                details = {name: given[name] for name in ("concept", "reference", "due_on")}
                obj.pk = charges.create_charge(given["client"], given["total"], **details)[0].pk
                obj.refresh_from_db()
        except charges.ChargeRefused as refusal:
            raise SaveRefused(str(refusal)) from refusal
        if has_a_new_pdf or given["remove_pdf"]:
            charges.set_pdf(obj, given["pdf"] if has_a_new_pdf else None)

    @admin.action(description=_("Remind them to pay"), permissions=["change"])
    def remind(self, request: HttpRequest, chosen: QuerySet[Charge]) -> None:
        for charge in chosen:
            desk_money.remind(request, charge)

    @action(description=_("Import"), permissions=["add", "change"], url_path="import")
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return redirect("import", "charges")

    @admin.display(description=_("Left to pay"))
    def left(self, charge: Charge) -> str | None:
        return charge.money(charge.due, Business.current()) if charge.due else None

    @admin.display(description=_("status"))
    def standing(self, charge: Charge) -> str:
        return render_to_string("commerce/charge_status.html", {"charge": charge})
