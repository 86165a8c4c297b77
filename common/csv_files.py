"""Writes CSV whose text never becomes a formula in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from django.http import HttpResponse

from common.text import one_line

STARTS_A_FORMULA = ("=", "+", "-", "@")
BYTE_ORDER_MARK = "\ufeff"  # it is what makes Excel read a file as UTF-8
CONTENT_TYPE = "text/csv; charset=utf-8"


def download(name: str, text: str) -> HttpResponse:
    return HttpResponse(BYTE_ORDER_MARK + text, content_type=CONTENT_TYPE, headers=saved_as(name))


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}.csv"'}


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    return lines([header]) + lines(rows)


def lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return value
    # A spreadsheet that splits on semicolons or tabs would start a new cell after one.
    text = re.sub(r";(?=\s*[-=+@])", ";'", one_line(value))
    # The import drops one leading apostrophe, so a text that has its own gets another.
    return f"'{text}" if text.startswith((*STARTS_A_FORMULA, "'")) else text
