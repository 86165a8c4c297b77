"""The History page of a document or a guide."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from common.editing.diffs import changed_lines
from common.numbers import row_id

PAGE = 10


def page(request: HttpRequest, newest_first: QuerySet[Any], *, text_field: str) -> dict[str, Any]:
    """The context of common/versions.html: a page of versions, each with what it changed from the one before."""
    shown = Paginator(newest_first.select_related("author"), PAGE).get_page(request.GET.get("page"))
    versions = list(shown)
    texts = [getattr(version, text_field) for version in versions]
    before_the_oldest = newest_first.values_list(text_field, flat=True)[shown.end_index() : shown.end_index() + 1]
    earlier = [*texts[1:], next(iter(before_the_oldest), "")]
    rows = [(version, changed_lines(old, new)) for version, old, new in zip(versions, earlier, texts, strict=False)]
    return {"title": _("History"), "page": shown, "versions": rows}


def chosen(request: HttpRequest, versions: QuerySet[Any], *, current: Any) -> Any:
    """The version to roll back to, or None, with a message, if the page showed another one as being in use."""
    if request.POST.get("current", "") != str(current.pk if current else ""):
        messages.error(request, _("Nothing was rolled back, because there is a newer version. Look at it first."))
        return None
    return get_object_or_404(versions, pk=row_id(request.POST.get("version", "")))
