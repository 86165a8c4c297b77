"""Importing in admin: upload, preview, correct the columns, confirm."""

import dataclasses
from typing import NamedTuple

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from commerce import exporting
from commerce.importing import running
from commerce.importing.layouts import IGNORE
from commerce.importing.price_lists import product_changes
from commerce.importing.price_lists.product_columns import BASE_PRICE, tier_in, tier_of
from common import audit, csv_files
from common.permissions import require_user
from common.reading import tables
from common.reading.files import MAX_MEGABYTES
from conversations.models import Business, Job

# Fields that only say which of several columns is preferred.
SHOWN_AS = {"code": "sku", "title": "name", "department": "section", "category": "section"}
KINDS = {
    "products": (_("Import products"), ["commerce.add_product", "commerce.change_product"]),
    "clients": (_("Import clients"), ["conversations.add_client", "conversations.change_client"]),
    "charges": (_("Import charges"), ["commerce.add_charge", "commerce.change_charge", "conversations.add_client"]),
    "options": (_("Import options"), ["commerce.add_optiongroup", "commerce.change_optiongroup"]),
}


def import_page(request: HttpRequest, kind: str, pk: int | None = None) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    title, permissions = KINDS[kind]
    user = require_user(request, *permissions)
    job = get_object_or_404(running.jobs_of(kind).filter(user=user).defer("upload"), pk=pk) if pk else None
    if upload := request.FILES.get("file"):
        job = _start_preview(kind, user, upload.read(), decimal=request.POST.get("decimal", ""))
    elif request.method == "POST" and job and job.status == Job.Status.DONE and _corrections(request, job):
        job = _preview_again(job, user, _corrections(request, job))  # nothing is imported in a way that was not shown
    elif request.method == "POST" and job and job.status == Job.Status.DONE and "again" not in request.POST:
        job = _start_import(job, user)
        audit.record(user, job, title)
    if request.method == "POST" and job:
        return redirect("import", kind, job.pk)
    most_rows = getattr(running.IMPORTERS[kind], "MOST_ROWS", tables.MAX_ROWS)
    context = {"title": title, "kind": kind, "job": job, "megabytes": MAX_MEGABYTES, "rows": most_rows}
    if job and job.status == Job.Status.DONE and not job.parameters["apply"]:
        context["columns"] = _columns(job)
    return render(request, "commerce/import.html", admin.site.each_context(request) | context)


class Column(NamedTuple):
    header: str
    meaning: str
    choices: dict[str, str]  # each meaning that it may be given, with its label


def _columns(preview: Job) -> list[Column]:
    kind = preview.parameters["kind"]
    usual = {IGNORE: gettext("Leave it out"), **running.IMPORTERS[kind].meanings()}
    found = preview.result.get("columns", [])
    has_a_name = any(meaning in ("name", "title") for _header, meaning in found)
    columns = []
    for header, meaning in found:
        choices = dict(usual)
        if kind == "products":
            own_tier = tier_in(header, Business.current().currency)
            if own_tier is None or own_tier == BASE_PRICE:
                own_tier = tier_in(f"precio {header}", Business.current().currency)
            for tier in (own_tier, tier_of(meaning)):
                if tier and tier != BASE_PRICE:
                    choices.setdefault(tier.header, product_changes.label(tier))
            meaning = "name" if meaning == "description" and not has_a_name else SHOWN_AS.get(meaning, meaning)
        choices.setdefault(meaning, gettext("As it was recognised"))
        columns.append(Column(header, meaning, choices))
    return columns


def _corrections(request: HttpRequest, preview: Job) -> dict[str, str]:
    """Returns the columns whose meaning the user has changed in the preview, each under its header."""
    posted = [(column, request.POST.get(f"column-{place}", "")) for place, column in enumerate(_columns(preview))]
    return {column.header: new for column, new in posted if new in column.choices and new != column.meaning}


def _preview_again(preview: Job, user: User, corrections: dict[str, str]) -> Job:
    before = running.import_job.parameters_of(preview)
    wanted = dataclasses.replace(before, apply=False, columns=before.columns | corrections)
    return running.import_job.start(wanted, user=user, upload=bytes(preview.upload))


def _start_preview(kind: str, user: User, data: bytes, *, decimal: str) -> Job:
    wanted = running.ImportRequest(kind, apply=False, decimal=decimal if decimal in running.MARKS else "")
    return running.import_job.start(wanted, user=user, upload=data)


def _start_import(preview: Job, user: User) -> Job:
    """Starts the real import of the previewed file, with the same columns and decimal mark."""
    wanted = dataclasses.replace(running.import_job.parameters_of(preview), apply=True)
    return running.import_job.start(wanted, user=user, upload=bytes(preview.upload))


def export_clients(request: HttpRequest) -> HttpResponse:
    require_user(request, "conversations.erase_client")
    return csv_files.download("clients", exporting.clients())
