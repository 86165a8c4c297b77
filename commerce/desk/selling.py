"""One page makes a quote, enters an order or corrects one. It shows the prices as they are typed."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from commerce import catalogue, quantities
from commerce.catalogue import product_prices
from commerce.desk import printing
from commerce.desk.forms.sale import SaleForm
from commerce.models import Order, Quote
from commerce.orders import by_staff, changes, credit, errors, estimates
from commerce.orders.estimates import MOST_LINES
from commerce.orders.in_words import summaries
from common.numbers import row_id
from common.permissions import require_user
from conversations.admin.clients import QuickClientForm
from conversations.clients import search
from conversations.models import Business, Client, Conversation
from conversations.outbound.from_staff import ReplyRefused

MOST_FOUND = 8
LONGEST_SEARCH = 200
SELLING = ("commerce.add_quote", "commerce.add_order", "commerce.change_order")
Finish = Callable[[SaleForm], HttpResponse]


def new_quote(request: HttpRequest, client: int) -> HttpResponse:
    user = require_user(request, "commerce.add_quote", "conversations.change_conversation")
    conversation = get_object_or_404(Conversation.objects.without_scenarios(), client=client)

    def send(form: SaleForm) -> HttpResponse:
        by_staff.send_quote(conversation.pk, form.request(), user=user, key=str(form.terms.cleaned_data["key"]))
        return redirect("inbox", conversation.pk)

    texts = {
        "title": _("Make a quote"),
        "button": _("Send the quote"),
        "back": reverse("inbox", args=[conversation.pk]),
    }
    return _editor(request, conversation.client, None, send, texts)


def new_order(request: HttpRequest, client: int) -> HttpResponse:
    user = require_user(request, "commerce.add_order")
    buyer = get_object_or_404(Client, pk=client)

    def place(form: SaleForm) -> HttpResponse:
        order = by_staff.enter_order(buyer, form.request(), user=user, key=str(form.terms.cleaned_data["key"]))
        messages.success(request, _("Order %(order)s is placed.") % {"order": order})
        return redirect("admin:commerce_order_change", order.pk)

    back = reverse("admin:commerce_order_changelist")
    return _editor(
        request, buyer, None, place, {"title": _("Enter an order"), "button": _("Place the order"), "back": back}
    )


def correct(request: HttpRequest, ref: int) -> HttpResponse:
    user = require_user(request, "commerce.change_order")
    order = get_object_or_404(Order, pk=ref)
    back = reverse("admin:commerce_order_change", args=[order.pk])

    def save(form: SaleForm) -> HttpResponse:
        changes.correct(form.request(), user=user, seen_version=form.terms.cleaned_data["version"])
        total = order.money(order.total, Business.current())
        messages.success(request, _("Order %(order)s now comes to %(total)s.") % {"order": order, "total": total})
        return redirect(back)

    title = _("Correct order %(order)s") % {"order": order}
    texts = {"title": title, "button": _("Save and tell the customer"), "back": back}
    return _editor(request, order.conversation.client, order, save, texts)


@require_POST
def allow_credit(request: HttpRequest, ref: int) -> HttpResponse:
    user = require_user(request, "commerce.add_order")
    quote = get_object_or_404(Quote, pk=ref)
    try:
        order = credit.allow(quote, user=user)
    except errors.OutOfStock as product:
        messages.error(request, _("There is not enough %(product)s in stock.") % {"product": product})
    except errors.NotAllowed as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, _("Order %(order)s is placed.") % {"order": order})
        return redirect("admin:commerce_order_change", order.pk)
    return redirect("admin:commerce_quote_change", quote.pk)


def choose_client(request: HttpRequest) -> HttpResponse:
    """The first step of an order that does not start from a chat."""
    user = require_user(request, "commerce.add_order", "conversations.view_client")
    form = QuickClientForm(request.POST or None) if user.has_perm("conversations.add_client") else None
    if form and form.is_valid():
        return redirect("new_order", form.existing_or_new().pk)
    query = request.GET.get("q", "")[:LONGEST_SEARCH]
    clients = Client.objects.exclude(conversation__sandbox=True).order_by("-pk")
    if query.strip():
        clients = clients.filter(search.by_details(search.Search.of(query)))
    context = {"title": _("Enter an order"), "clients": clients[:MOST_FOUND], "query": query, "form": form}
    return render(request, "commerce/choose_client.html", admin.site.each_context(request) | context)


def products(request: HttpRequest) -> HttpResponse:
    """The editor's search, with the client's own prices."""
    if not any(request.user.has_perm(permission) for permission in SELLING):
        raise PermissionDenied
    query = request.GET.get("q", "")[:LONGEST_SEARCH]
    category_id = row_id(request.GET.get("category", ""))
    business = Business.current()
    rows = []
    for product in catalogue.search(query, limit=MOST_FOUND).products if query.strip() else []:
        (_least, price), *_volume = product_prices.tiers(product, category_id=category_id, currency=business.currency)
        stock = "" if product.stock is None else quantities.show(product.stock, business.locale)
        rows.append((product, business.money(price), stock))
    return render(request, "commerce/products_found.html", {"rows": rows, "query": query.strip()})


def _editor(
    request: HttpRequest, client: Client, order: Order | None, finish: Finish, texts: dict[str, str]
) -> HttpResponse:
    """Only its main button finishes. Any other POST adds or removes a line, or just asks for the prices."""
    business = Business.current()
    data = request.POST if request.method == "POST" else SaleForm.starting_data(client, order, business)
    form = SaleForm(data, client=client, order=order, business=business)
    context: dict[str, Any] = {**texts, "form": form, "client": client, "order": order, "most_lines": MOST_LINES}
    problems = form.problems()
    try:
        if form.lines and not problems:
            context["sale"] = _priced(form, client, business)
            if "finish" in request.POST:
                return finish(form)
        elif "finish" in request.POST and not form.lines:
            problems.append(_("Add at least one product."))
    except errors.ChangedMeanwhile as conflict:
        problems += [str(conflict), _("Saving again replaces what it holds now:")]
        context["newer"] = summaries.for_staff(conflict.order, business)
        form.data["version"] = str(conflict.order.version)
    except errors.OutOfStock as product:
        problems.append(_("There is not enough %(product)s in stock.") % {"product": product})
    except (errors.CannotQuote, errors.NotAllowed, ReplyRefused) as refusal:
        problems.append(str(refusal))
    context["problems"] = problems
    return render(request, "commerce/sale_editor.html", admin.site.each_context(request) | context)


def _priced(form: SaleForm, client: Client, business: Business) -> dict[str, Any]:
    estimate = estimates.estimate(client, form.request(), business)
    prices = {line.key: line.unit_price for line in estimate.lines}
    for line in form.lines:
        if line.wanted.unit_price is None and (price := prices.get(line.wanted.key)) is not None:
            line.show_usual_price(price)
    warnings = {
        "shortfall": estimate.priced.shortfall,
        "over_limit": credit.excess(client, estimate.quote, in_place_of=form.order),
    }
    return printing.sale_context(estimate.quote, estimate.lines, business) | warnings
