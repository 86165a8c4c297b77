"""Recording and undoing payments, reminding of them, and voiding a charge."""

from decimal import Decimal

from django.contrib import admin, messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from commerce import charges
from commerce.desk.forms.payment import PaymentForm
from commerce.models import Account, Charge, Debt, Order, Payment
from commerce.notices import reminders
from commerce.payments import accounts, by_staff
from common import audit
from common.numbers import row_id
from common.permissions import require_user
from conversations.models import Business, Client

RECORD = "commerce.add_payment"


def account_of(request: HttpRequest, client: int) -> HttpResponse:
    """A client who has never ordered has no account until somebody asks for it."""
    require_user(request, "commerce.view_account")
    account = Account.of(get_object_or_404(Client, pk=client).pk, Business.current().currency)
    return redirect("admin:commerce_account_change", account.pk)


def pay_order(request: HttpRequest, ref: int) -> HttpResponse:
    require_user(request, RECORD)
    order = get_object_or_404(Order, pk=ref)
    return _record(request, accounts.of(order), order, suggested=order.due)


def pay_charge(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, RECORD)
    charge = get_object_or_404(Charge, pk=pk)
    return _record(request, accounts.of(charge), charge, suggested=charge.due)


def pay_account(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, RECORD)
    account = get_object_or_404(Account, pk=pk)
    owed = -account.balance if "refund" in request.GET else account.balance
    return _record(request, account, None, suggested=owed)


def undo(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "commerce.change_payment")
    payment = get_object_or_404(Payment.objects.exclude(account=None), pk=pk)
    back = _page_of(payment.subject)
    if request.method != "POST":
        context = {"title": _("Undo a payment"), "payment": payment, "back": back}
        return render(request, "commerce/undo_payment.html", admin.site.each_context(request) | context)
    try:
        by_staff.undo(payment, user=user)
        messages.success(request, _("The payment was undone."))
    except by_staff.CannotRecord as refusal:
        messages.error(request, str(refusal))
    return redirect(back)


@require_POST
def settle_doubt(request: HttpRequest, pk: int) -> HttpResponse:
    """Staff say whether a refund that they recorded is the same money as one that a provider reported."""
    user = require_user(request, "commerce.change_payment")
    refund = get_object_or_404(Payment, pk=pk, amount__lt=0)
    try:
        by_staff.settle_doubt(refund, is_the_same="same" in request.POST, user=user)
        messages.success(request, _("It counts once.") if "same" in request.POST else _("Both refunds count."))
    except by_staff.CannotRecord as refusal:
        messages.error(request, str(refusal))
    return redirect(_page_of(refund.payer))


def _record(request: HttpRequest, account: Account, debt: Debt | None, *, suggested: Decimal) -> HttpResponse:
    business = Business.current()
    is_refund = debt is None and "refund" in request.GET
    back = _page_of(debt or account)
    form = PaymentForm(request.POST or None, locale=business.locale, suggested=suggested if suggested > 0 else None)
    if is_refund:
        form.ask_which_payment(account, business, suggested=row_id(request.GET["refund"]))
    elif not isinstance(debt, Charge):
        form.ask_how_it_was_paid()
    if form.is_valid():
        values = dict(form.cleaned_data)
        amount = values.pop("amount") * (-1 if is_refund else 1)
        try:
            payment = by_staff.record(account, amount, debt=debt, user=require_user(request), **values)
        except by_staff.CannotRecord as refusal:
            form.add_error("amount", str(refusal))
        else:
            messages.success(request, _("Recorded: %(amount)s.") % {"amount": payment.shown(business)})
            return redirect(back)
    title = _("Record a refund") if is_refund else _("Record a payment")
    context = {"title": title, "form": form, "account": account, "debt": debt, "is_refund": is_refund, "back": back}
    return render(request, "commerce/record_payment.html", admin.site.each_context(request) | context)


def _page_of(subject: Debt | Account) -> str:
    return reverse(f"admin:commerce_{subject._meta.model_name}_change", args=[subject.pk])


def void_charge(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "commerce.change_charge")
    charge = get_object_or_404(Charge, pk=pk)
    if request.method != "POST":
        context = {"title": _("Void a charge"), "charge": charge, "back": _page_of(charge)}
        return render(request, "commerce/void_charge.html", admin.site.each_context(request) | context)
    charges.void(charge)
    audit.record(user, charge, _("Voided"))
    messages.success(request, _("The charge was voided."))
    return redirect(_page_of(charge))


def charge_pdf(request: HttpRequest, pk: int) -> FileResponse:
    require_user(request, "commerce.view_charge")
    return charges.download(get_object_or_404(Charge, pk=pk))


@require_POST
def remind_to_pay(request: HttpRequest, ref: int) -> HttpResponse:
    require_user(request, "commerce.change_order")
    remind(request, get_object_or_404(Order, ref=ref))
    return redirect("admin:commerce_order_change", ref)


@require_POST
def remind_of_charge(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, "commerce.change_charge")
    remind(request, get_object_or_404(Charge, pk=pk))
    return redirect("admin:commerce_charge_change", pk)


@require_POST
def remind_of_balance(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, "commerce.change_account")
    remind(request, get_object_or_404(Account, pk=pk))
    return redirect("admin:commerce_account_change", pk)


def remind(request: HttpRequest, debt: Debt | Account) -> None:
    """Tells staff whether it was done."""
    try:
        if isinstance(debt, Account):
            reminders.remind_of_balance(debt)
        else:
            reminders.remind_to_pay(debt)
    except reminders.CannotRemind as problem:
        messages.warning(request, _("%(debt)s: no reminder was sent. %(why)s") % {"debt": debt, "why": problem})
    else:
        audit.record(require_user(request), debt, _("Asked for a reminder to pay"))
        messages.success(request, _("%(debt)s: a reminder is on its way.") % {"debt": debt})
