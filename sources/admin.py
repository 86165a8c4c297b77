from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from commerce.desk import column_choices
from common import audit
from common.editing.base import EditingAdmin
from common.numbers import row_id
from common.permissions import require_user
from conversations.models import Job
from knowledge.import_page import Preview
from knowledge.models import Document
from sources import deciding, documents, schedule
from sources.models import Reading, Source

MAY_CHANGE = "sources.change_source"


@admin.register(Source)
class SourceAdmin(EditingAdmin):
    fields = ["name", "kind", "url", "most_pages", "decimal", "every_hours", "active"]
    conditional_fields = {"most_pages": "kind == 'site'", "decimal": "kind == 'prices'"}
    list_display = ["its_page", "kind", "state", "read_at"]
    list_display_links = None
    view_on_site = False
    can_be_saved_anew = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        sources: QuerySet[Source] = super().get_queryset(request)
        return sources.defer("imported")

    @admin.display(description=_("name"), ordering="name")
    def its_page(self, source: Source) -> str:
        return format_html('<a class="m-link" href="{}">{}</a>', source.get_absolute_url(), source)

    @admin.display(description=_("status"))
    def state(self, source: Source) -> str:
        last = source.readings.only("status").first()
        text: StrOrPromise
        if not source.active:
            tone, text = "", _("Paused")
        elif source.problem:
            tone, text = "m-bad", _("Cannot be read")
        elif last is None:
            tone, text = "", _("Not read yet")
        elif last.status == Reading.Status.IMPORTED:
            tone, text = "m-ok", _("Up to date")
        else:
            tone, text = "m-warn", last.get_status_display()
        return format_html('<span class="m-tag {}">{}</span>', tone, text)

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        obj.save()
        if {"kind", "url", "decimal"} & set(form.changed_data):
            schedule.start_afresh(obj)
        else:
            schedule.read_now(obj)

    def response_post_save_add(self, request: HttpRequest, obj: Source) -> HttpResponse:
        return redirect(obj)

    response_post_save_change = response_post_save_add

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.readings)
        return [path("<int:pk>/readings/", view, name="sources_source_readings"), *super().get_urls()]

    def readings(self, request: HttpRequest, pk: int) -> HttpResponse:
        """A source's own page: what is held, what was imported, and the buttons."""
        require_user(request, "sources.view_source")
        source = get_object_or_404(self.get_queryset(request), pk=pk)
        if request.method == "POST":
            _act(request, source)
            return redirect(source)
        job = deciding.jobs_of(source).first()
        is_busy = schedule.is_awaited(source) or (job is not None and not job.finished)
        context: dict[str, Any] = {
            "title": source.name,
            "source": source,
            "state": self.state(source),
            "is_busy": is_busy,
            "failure": job.result["errors"][0] if job and job.status == Job.Status.FAILED else "",
            "readings": source.readings.exclude(status=Reading.Status.HELD),
            "documents": _documents_of(source),
        }
        if not is_busy:  # until then the page asks for itself every second, and shows none of this
            context |= _of_the_held_reading(source)
        return render(request, "sources/source.html", self.admin_site.each_context(request) | context)


def _documents_of(source: Source) -> QuerySet[Document]:
    urls = [] if source.kind == Source.Kind.PRICES else source.imported
    return Document.objects.filter(name__in=map(documents.name_of, urls)).defer("body")


def _of_the_held_reading(source: Source) -> dict[str, Any]:
    held = source.readings.defer("content").filter(status=Reading.Status.HELD).first()
    if held is None:
        return {}
    if source.kind == Source.Kind.PRICES:
        return {"held": held, "columns": column_choices.of("products", held.report)}
    pages = documents.changed_pages(source, bytes(held.content))
    previews = [(page, Preview(documents.name_of(page.url), page.text, page.left_out)) for page in pages]
    return {"held": held, "previews": previews}


def _act(request: HttpRequest, source: Source) -> None:
    user = require_user(request, MAY_CHANGE)
    if "read" in request.POST:
        schedule.read_now(source)
        return
    if "afresh" in request.POST:
        schedule.start_afresh(source)
        return
    reading = source.readings.defer("content").filter(pk=row_id(request.POST.get("reading", "")) or 0).first()
    wanted = Reading.Status.SET_ASIDE if "set_aside" in request.POST else Reading.Status.IMPORTED
    if reading is None or reading.status not in (Reading.Status.HELD, wanted):
        messages.error(request, _("Nothing was done, because this changed after you opened it. Look at it again."))
    elif reading.status == wanted:  # a second click
        return
    elif wanted == Reading.Status.SET_ASIDE:
        deciding.set_aside(reading, user)
        audit.record(user, source, wanted.label)
    else:
        corrections = column_choices.corrections(request, "products", reading.report)
        # Nothing is imported in a way that was not shown.
        is_accepted = not corrections and "again" not in request.POST
        deciding.answer(reading, user, is_accepted=is_accepted, columns=corrections)
        if is_accepted:
            audit.record(user, source, wanted.label)
