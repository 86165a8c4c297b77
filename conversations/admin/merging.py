"""The page on which staff pick the other record of a client, see what stays, and merge the two."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from common.permissions import require_user
from common.text import join_filled
from conversations.clients import merging, search
from conversations.models import Alias, Client

MOST_FOUND = 20
COMPARED = (
    "name",
    "profile_name",
    "company",
    "phone",
    "email",
    "tax_id",
    "delivery_address",
    "category",
    "external_id",
)


class OtherRecordForm(forms.Form):
    other = forms.ModelChoiceField(Client.objects.all())


def page(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "conversations.change_client")
    client = get_object_or_404(Client, pk=pk)
    form = OtherRecordForm(request.POST or request.GET)
    other = form.cleaned_data["other"] if form.is_valid() else None
    if request.method == "POST":
        try:
            merging.by_staff(other or client, into=client, user=user)
        except merging.AlreadyOne as news:
            messages.info(request, str(news))
            return redirect("admin:conversations_client_change", client.pk)
        except merging.CannotMerge as problem:
            messages.error(request, str(problem))
        else:
            messages.success(request, _("The two records are now one."))
            return redirect("admin:conversations_client_change", client.pk)

    query = request.GET.get("q", client.name or client.profile_name)
    candidates = Client.objects.exclude(pk=pk).exclude(conversation__sandbox=True).order_by("-pk")
    context: dict[str, Any] = {"title": _("Merge with another record"), "client": client, "query": query}
    if other and other != client:
        context |= {"other": other, "details": _compared(client, other)}
    else:
        context["found"] = candidates.filter(search.clients(search.Search.of(query)))[:MOST_FOUND]
    return render(request, "conversations/merge.html", admin.site.each_context(request) | context)


def _compared(client: Client, other: Client) -> list[tuple[str, object, object]]:
    """Each detail's label, the value that stays, and the one that is lost."""
    rows: list[tuple[str, object, object]] = []
    for field in Client._meta.fields:
        if field.name not in COMPARED:
            continue
        ours, theirs = getattr(client, field.name), getattr(other, field.name)
        if field.name == "phone":
            aliases = Alias.objects.filter(client__in=[client, other], key__startswith="+").values_list(
                "key", flat=True
            )
            rows.append((str(capfirst(field.verbose_name)), join_filled(", ", [ours, theirs, *aliases]), ""))
        elif ours or theirs:
            rows.append((str(capfirst(field.verbose_name)), ours or theirs, theirs if ours and theirs != ours else ""))
    return rows
