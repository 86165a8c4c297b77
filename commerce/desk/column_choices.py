"""The part of an import's preview in which the owner says what each column means."""

from typing import NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _

from commerce.importing import running
from commerce.importing.layouts import IGNORE
from commerce.importing.price_lists import product_changes
from commerce.importing.price_lists.price_headers import BASE_PRICE, tier_in, tier_of
from conversations.models import Business
from skills_app.tools import Json

# Fields that only say which of several columns is preferred.
SHOWN_AS = {"code": "sku", "title": "name", "department": "section", "category": "section"}


class ColumnChoice(NamedTuple):
    header: str
    meaning: str
    choices: dict[str, str]  # each meaning that it may be given, with its label


def of(kind: str, report: Json) -> list[ColumnChoice]:
    """`report` is a stored Report."""
    usual = {IGNORE: _("Leave it out"), **running.IMPORTERS[kind].meanings()}
    found = report.get("columns", [])
    has_a_name = any(meaning in ("name", "title") for _header, meaning in found)
    currency = Business.current().currency
    columns = []
    for header, meaning in found:
        choices = dict(usual)
        if kind == "products":
            own_tier = tier_in(header, currency)
            if own_tier is None or own_tier == BASE_PRICE:
                own_tier = tier_in(f"precio {header}", currency)
            for tier in (own_tier, tier_of(meaning)):
                if tier and tier != BASE_PRICE:
                    choices.setdefault(tier.header, product_changes.label(tier))
            meaning = "name" if meaning == "description" and not has_a_name else SHOWN_AS.get(meaning, meaning)
        choices.setdefault(meaning, _("As it was recognised"))
        columns.append(ColumnChoice(header, meaning, choices))
    return columns


def corrections(request: HttpRequest, kind: str, report: Json) -> dict[str, str]:
    """Returns the meanings that the user has changed in the preview, by header."""
    posted = [(column, request.POST.get(f"column-{place}", "")) for place, column in enumerate(of(kind, report))]
    return {column.header: new for column, new in posted if new in column.choices and new != column.meaning}
