"""Importing in admin: upload, preview, confirm."""

import dataclasses

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from commerce.importing import running
from common import audit, tables
from common.files import MAX_MEGABYTES
from common.permissions import require_user
from conversations.models import Job

KINDS = {
    "products": (_("Import products"), ["commerce.add_product", "commerce.change_product"]),
    "clients": (_("Import clients"), ["conversations.add_client", "conversations.change_client"]),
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
        job = _start_import(job, user)
        audit.record(user, job, title)
    if request.method == "POST" and job:
        return redirect("import", kind, job.pk)
    context = {"title": title, "kind": kind, "job": job, "megabytes": MAX_MEGABYTES, "rows": tables.MAX_ROWS}
    return render(request, "commerce/import.html", admin.site.each_context(request) | context)


def _start_preview(kind: str, user: User, data: bytes, *, decimal: str) -> Job:
    wanted = running.ImportRequest(kind, apply=False, decimal=decimal if decimal in running.MARKS else "")
    return running.import_job.start(wanted, user=user, upload=data)


def _start_import(preview: Job, user: User) -> Job:
    """Of the same file, read in the same way."""
    wanted = dataclasses.replace(running.import_job.parameters_of(preview), apply=True)
    return running.import_job.start(wanted, user=user, upload=bytes(preview.upload))
