"""Importing in admin: upload, preview, correct the columns, confirm."""

import dataclasses

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from commerce import exporting
from commerce.desk import column_choices
from commerce.importing import running
from common import audit, csv_files
from common.permissions import require_user
from common.reading import tables
from common.reading.files import MAX_MEGABYTES
from conversations.models import Job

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
    elif request.method == "POST" and job and job.status == Job.Status.DONE:
        if corrections := column_choices.corrections(request, kind, job.result):
            job = _preview_again(job, user, corrections)  # nothing is imported in a way that was not shown
        elif "again" not in request.POST:
            job = _start_import(job, user)
            audit.record(user, job, title)
    if request.method == "POST" and job:
        return redirect("import", kind, job.pk)
    most_rows = getattr(running.IMPORTERS[kind], "MOST_ROWS", tables.MAX_ROWS)
    context = {"title": title, "kind": kind, "job": job, "megabytes": MAX_MEGABYTES, "rows": most_rows}
    if job and job.status == Job.Status.DONE and not job.parameters["apply"]:
        context["columns"] = column_choices.of(kind, job.result)
    return render(request, "commerce/import.html", admin.site.each_context(request) | context)


def _preview_again(preview: Job, user: User, corrections: dict[str, str]) -> Job:
    before = running.import_job.parameters_of(preview)
    wanted = dataclasses.replace(before, apply=False, columns=before.columns | corrections)
    return running.import_job.start(wanted, user=user, upload=bytes(preview.upload))


def _start_preview(kind: str, user: User, data: bytes, *, decimal: str) -> Job:
    """It names any bad rows and shows the rest, so that the owner can agree to import that."""
    mark = decimal if decimal in running.MARKS else ""
    wanted = running.ImportRequest(kind, apply=False, decimal=mark, skip_bad_rows=kind in running.MAY_SKIP_BAD_ROWS)
    return running.import_job.start(wanted, user=user, upload=data)


def _start_import(preview: Job, user: User) -> Job:
    """Starts the real import of the previewed file, with the same columns and decimal mark."""
    has_bad_rows = bool(preview.result.get("left_out"))
    wanted = dataclasses.replace(running.import_job.parameters_of(preview), apply=True, skip_bad_rows=has_bad_rows)
    return running.import_job.start(wanted, user=user, upload=bytes(preview.upload))


def export_clients(request: HttpRequest) -> HttpResponse:
    require_user(request, "conversations.erase_client")
    return csv_files.download("clients", exporting.clients())
