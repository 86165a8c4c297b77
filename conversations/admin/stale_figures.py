"""Warns staff who change a price or a term that a document still gives the old one."""

from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext as _

from conversations.admin.base import document_link
from knowledge import figures


def warn(request: HttpRequest, mentions: list[figures.Mention]) -> None:
    warning = _("The document {document} has a figure that you just changed, and customers may be told it: {excerpt}")
    for document, excerpt in mentions:
        messages.warning(request, format_html(warning, document=document_link(document), excerpt=excerpt))


class WarnsOfStaleFigures:
    """A mixin for an admin class. Put it before the base class."""

    quoted_fields: tuple[str, ...] = ()  # of its form and its inlines: the numbers that a document may repeat

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)  # type: ignore[misc]
        if not change:
            return
        amounts: list[Decimal] = []
        percentages: list[Decimal] = []
        for one in [form, *(row for formset in formsets for row in formset.initial_forms)]:
            changed = one.fields if one.cleaned_data.get("DELETE") else one.changed_data
            for name in set(changed) & set(self.quoted_fields):
                old_figures = percentages if name == "percent" else amounts
                old_figures.append(Decimal(one.initial.get(name) or 0))
        warn(request, figures.holding(amounts, percentages))
