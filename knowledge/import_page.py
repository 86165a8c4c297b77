"""Importing documents in admin: upload, read what was understood, correct it, publish."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from common import audit
from common.permissions import require_user
from common.reading.files import MAX_MEGABYTES, UnreadableFile
from knowledge import documents, passages
from knowledge.formats import readers
from knowledge.models import MAX_CHARACTERS, Document

CHARACTERS_SHOWN = 50_000


class Preview(NamedTuple):
    """A text as it would be published, for knowledge/text_preview.html."""

    name: str
    text: str
    left_out: Sequence[str]

    @property
    def html(self) -> str:
        return str(passages.markdown.render(self.text[:CHARACTERS_SHOWN]))

    @property
    def is_cut(self) -> bool:
        return len(self.text) > CHARACTERS_SHOWN

    @property
    def replaces(self) -> Document | None:
        return Document.objects.filter(name=self.name).only("title").first()


def view(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    """Nothing is stored until the second step, whose form carries the texts."""
    if "name" in request.POST:
        _publish(request)
        return redirect("admin:knowledge_document_changelist")
    accepted = {"kinds": list(readers.READERS), "megabytes": MAX_MEGABYTES}
    previews = list(_previews(request))
    return render(
        request, "knowledge/import.html", {**context, **accepted, "title": _("Import files"), "previews": previews}
    )


def _previews(request: HttpRequest) -> Iterator[Preview]:
    room = MAX_CHARACTERS  # more would not fit in the form
    for upload in request.FILES.getlist("files"):
        name = documents.name_of(upload.name or "")
        try:
            reading = readers.read(name, upload.read())
            if len(reading.text) > room:
                raise UnreadableFile(_("Together they have too much text. Import this one by itself."))
        except UnreadableFile as error:
            messages.error(request, f"{name}: {error}")
        else:
            room -= len(reading.text)
            yield Preview(name, *reading)


def _publish(request: HttpRequest) -> None:
    user = require_user(request)
    for name, text in zip(request.POST.getlist("name"), request.POST.getlist("text"), strict=False):
        try:
            document = documents.import_text(documents.name_of(name), readers.checked(text), user=user)
        except UnreadableFile as error:
            messages.error(request, f"{name}: {error}")
            continue
        audit.record(user, document, _("Imported"))
        if document.published:
            messages.success(request, _("Imported %(name)s.") % {"name": document.name})
        else:
            told = _("Imported %(name)s. It stays unpublished, so the agent does not see it.")
            messages.warning(request, told % {"name": document.name})
