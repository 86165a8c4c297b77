from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import FileField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline
from unfold.decorators import action

from common import audit
from common.editing import versions
from common.editing.base import SampleAdmin
from common.editing.mixins import PlainFileInput
from common.numbers import row_id
from common.permissions import require_user
from common.reading.files import UnreadableFile, sendable_type
from common.text import clean
from knowledge import documents, import_page, index, passages
from knowledge.models import MAX_CHARACTERS, Document, DocumentFile, DocumentVersion, SynonymGroup
from knowledge.search import search

LONGEST_FILE_NAME = 200


class DocumentFileForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_file(self) -> Any:
        upload = self.cleaned_data["file"]
        if isinstance(upload, UploadedFile):
            try:
                self.instance.content_type = sendable_type(upload)
            except UnreadableFile as problem:
                raise forms.ValidationError(str(problem)) from problem
            self.instance.name = clean(upload.name or "")[-LONGEST_FILE_NAME:]
        return upload


class DocumentFileInline(TabularInline):
    model = DocumentFile
    form = DocumentFileForm
    fields = ["file"]
    extra = 0
    formfield_overrides = {FileField: {"widget": PlainFileInput}}

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("knowledge.view_document")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("knowledge.change_document")

    has_add_permission = has_delete_permission = has_change_permission


@admin.register(Document)
class DocumentAdmin(SampleAdmin):
    list_display = ["title", "name", "published", "updated_at"]
    list_filter = ["published"]
    search_fields = ["title", "name", "body"]
    fields = ["title", "body", "published", "name"]
    inlines = [DocumentFileInline]
    can_be_saved_anew = True
    actions_list = ["import_files", "try_question"]
    change_form_after_template = "knowledge/document_extras.html"

    def get_form(self, request: HttpRequest, obj: Document | None = None, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, **kwargs)
        if "name" in form.base_fields:
            form.base_fields["name"].required = False
            form.base_fields["body"].widget = forms.Textarea({"class": "m-input m-code", "rows": 20})
        return form

    def lock(self, obj: Document) -> None:
        index.touch()

    def save_model(self, request: HttpRequest, obj: Document, form: Any, change: bool) -> None:
        documents.save(obj, user=require_user(request))

    def get_formsets_with_inlines(self, request: HttpRequest, obj: Document | None = None) -> Any:
        """A form that was opened before documents had files, or a script's, posts none of their fields."""
        has_their_fields = request.method != "POST" or "files-TOTAL_FORMS" in request.POST
        return super().get_formsets_with_inlines(request, obj) if has_their_fields else []

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        documents.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        for document in queryset:
            documents.delete(document)

    def get_urls(self) -> list[URLPattern]:
        wrap = self.admin_site.admin_view
        return [
            path("preview/", wrap(self.preview), name="knowledge_preview"),
            path("restore/<int:pk>/", wrap(self.restore), name="knowledge_restore"),
            *super().get_urls(),
        ]

    def preview(self, request: HttpRequest) -> HttpResponse:
        require_user(request, "knowledge.view_document")
        return HttpResponse(passages.markdown.render(request.POST.get("body", "")[:MAX_CHARACTERS]))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        require_user(request, "knowledge.view_document")
        document = get_object_or_404(Document, pk=row_id(object_id))
        if request.method == "POST":
            require_user(request, "knowledge.change_document")
            with transaction.atomic():
                self.lock(document)
                if version := versions.chosen(request, document.versions.all(), current=document.versions.first()):
                    self.restore(request, version.pk)
            return redirect(request.path)
        return self._page(
            request,
            "common/versions.html",
            opts=self.opts,
            original=document,
            current=document.versions.first(),
            can_edit=self.has_change_permission(request),
            **versions.page(request, document.versions.all(), text_field="body"),
        )

    def restore(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = require_user(request, "knowledge.change_document")
        version = get_object_or_404(DocumentVersion, pk=pk)
        if request.method == "POST":
            was_published = version.document.published
            document = documents.roll_back(version, user=user)
            audit.record(user, document, _("Restored an earlier version"))
            messages.success(request, _("That version is the current text again."))
            if was_published and not document.published:
                told = _("It has no answer in it yet, so the document was unpublished and the agent no longer sees it.")
                messages.warning(request, told)
        return HttpResponse(headers={"HX-Refresh": "true"})

    @action(description=_("Import files"), permissions=["add", "change"], url_path="import")
    def import_files(self, request: HttpRequest) -> HttpResponse:
        return import_page.view(request, self.admin_site.each_context(request))

    @action(description=_("Try a question"), permissions=["view"], url_path="try")
    def try_question(self, request: HttpRequest) -> HttpResponse:
        found = search(request.GET.get("q", ""))
        return self._page(request, "knowledge/try.html", title=_("Try a question"), found=found, best=found.best())

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        return TemplateResponse(request, template, self.admin_site.each_context(request) | context)


@admin.register(SynonymGroup)
class SynonymGroupAdmin(SampleAdmin):
    search_fields = ["words"]
