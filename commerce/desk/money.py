"""Recording and undoing payments."""

from decimal import Decimal

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from commerce.desk.forms import PaymentForm
from commerce.models import Account, Order, Payment
from commerce.notices import reminders
from commerce.payments import by_staff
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
    return _record(request, Account.of(order.conversation.client_id, order.currency), order, suggested=order.due)


def pay_account(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, RECORD)
    account = get_object_or_404(Account, pk=pk)
    owed = -account.balance if "refund" in request.GET else account.balance
    return _record(request, account, None, suggested=owed)


def undo(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "commerce.change_payment")
    payment = get_object_or_404(Payment.objects.exclude(account=None), pk=pk)
    back = _page_of(payment.payer, payment.order)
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
    return redirect(_page_of(refund.payer, None))


def _record(request: HttpRequest, account: Account, order: Order | None, *, suggested: Decimal) -> HttpResponse:
    business = Business.current()
    is_refund = order is None and "refund" in request.GET
    back = _page_of(account, order)
    form = PaymentForm(request.POST or None, locale=business.locale, suggested=suggested if suggested > 0 else None)
    if is_refund:
        form.ask_which_payment(account, business, suggested=row_id(request.GET["refund"]))
    else:
        form.ask_how_it_was_paid()
    if form.is_valid():
        values = dict(form.cleaned_data)
        amount = values.pop("amount") * (-1 if is_refund else 1)
        try:
            payment = by_staff.record(account, amount, order=order, user=require_user(request), **values)
        except by_staff.CannotRecord as refusal:
            form.add_error("amount", str(refusal))
        else:
            messages.success(request, _("Recorded: %(amount)s.") % {"amount": payment.shown(business)})
            return redirect(back)
    title = _("Record a refund") if is_refund else _("Record a payment")
    context = {"title": title, "form": form, "account": account, "order": order, "is_refund": is_refund, "back": back}
    return render(request, "commerce/record_payment.html", admin.site.each_context(request) | context)


def _page_of(account: Account, order: Order | None) -> str:
    if order:
        return reverse("admin:commerce_order_change", args=[order.pk])
    return reverse("admin:commerce_account_change", args=[account.pk])


@require_POST
def remind_to_pay(request: HttpRequest, ref: int) -> HttpResponse:
    require_user(request, "commerce.change_order")
    remind(request, get_object_or_404(Order, ref=ref))
    return redirect("admin:commerce_order_change", ref)


@require_POST
def remind_of_balance(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, "commerce.change_account")
    remind(request, get_object_or_404(Account, pk=pk))
    return redirect("admin:commerce_account_change", pk)


def remind(request: HttpRequest, debt: Order | Account) -> None:
    """Tells staff whether it was done."""
    try:
        if isinstance(debt, Order):
            reminders.remind_to_pay(debt)
        else:
            reminders.remind_of_balance(debt)
    except reminders.CannotRemind as problem:
        messages.warning(request, _("%(debt)s: no reminder was sent. %(why)s") % {"debt": debt, "why": problem})
    else:
        audit.record(require_user(request), debt, _("Asked for a reminder to pay"))
        messages.success(request, _("%(debt)s: a reminder is on its way.") % {"debt": debt})
