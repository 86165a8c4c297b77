"""Importing in admin: upload, preview, confirm."""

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
from conversations.workers import jobs

KINDS = {
    "products": (_("Import products"), ["commerce.add_product", "commerce.change_product"]),
    "clients": (_("Import clients"), ["conversations.add_client", "conversations.change_client"]),
}


def import_page(request: HttpRequest, kind: str, pk: int | None = None) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    title, permissions = KINDS[kind]
    user = require_user(request, *permissions)
    mine = Job.objects.filter(lane=Job.Lane.IMPORT, user=user, parameters__kind=kind).defer("upload")
    job = get_object_or_404(mine, pk=pk) if pk else None
    if upload := request.FILES.get("file"):
        job = _start(kind, user, upload.read(), apply=False, decimal=request.POST.get("decimal", ""))
    elif request.method == "POST" and job and job.status == Job.Status.DONE:
        job = _start(kind, user, bytes(job.upload), apply=True, decimal=job.parameters["decimal"])
        audit.record(user, job, title)
    if request.method == "POST" and job:
        return redirect("import", kind, job.pk)
    context = {"title": title, "kind": kind, "job": job, "megabytes": MAX_MEGABYTES, "rows": tables.MAX_ROWS}
    return render(request, "commerce/import.html", admin.site.each_context(request) | context)


def _start(kind: str, user: User, data: bytes, *, apply: bool, decimal: str) -> Job:
    decimal = decimal if decimal in running.MARKS else ""
    return jobs.start(
        Job.Lane.IMPORT, running.run_as_job, user=user, upload=data, kind=kind, apply=apply, decimal=decimal
    )
