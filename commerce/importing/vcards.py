"""A phone's address book, as the rows of a list of clients."""

import re
from typing import Any

from django.utils.translation import gettext as _

from common.reading import grids, tables
from common.reading.files import UnreadableFile, check_size, decode
from common.reading.tables import Row
from common.text import clean, join_filled

HEADERS = {"mobile": "TEL", "phone": "TEL", "name": "FN", "company": "ORG", "email": "EMAIL", "delivery_address": "ADR"}
BEGINNING = re.compile(rb"(?i)\W*BEGIN:VCARD")


def is_one(data: bytes) -> bool:
    return bool(BEGINNING.match(data[:100].replace(b"\0", b"")))


def read(data: bytes) -> list[Row]:
    """A row's number is its card's."""
    import vobject  # here, because most processes never read one

    check_size(data)
    text = re.sub(r"(?m)^[ \t]+\r?$", "", decode(data))  # a line of spaces would continue the one before it
    rows: list[Row] = []
    try:
        for card in vobject.readComponents(text, allowQP=True, ignoreUnreadable=True):
            rows.append(Row("", len(rows) + 1, dict(_cells(card.contents)), HEADERS))
            if len(rows) > tables.MAX_ROWS:
                raise grids.too_many_rows()
    except (vobject.base.VObjectError, ValueError, LookupError) as error:
        raise UnreadableFile(_("Contact %(number)s is damaged or incomplete.") % {"number": len(rows) + 1}) from error
    return rows


def _cells(lines: dict[str, list[Any]]) -> dict[str, str]:
    def first(name: str) -> Any:
        return lines[name][0].value if name in lines else ""

    phones = sorted(lines.get("tel", []), key=lambda line: not _is_mobile(line))
    numbers = [line.value.removeprefix("tel:") for line in phones] + ["", ""]
    address = first("adr")
    cells = {
        "mobile": numbers[0],
        "phone": numbers[1],
        "name": first("fn") or first("n"),
        "company": join_filled(" ", list(first("org"))),
        "email": first("email"),
        "delivery_address": join_filled(", ", [str(address.street), str(address.city)]) if address else "",
    }
    return {name: clean(str(value)).strip() for name, value in cells.items()}


def _is_mobile(line: Any) -> bool:
    return "cell" in str([line.params, line.singletonparams]).lower() or "WAID" in line.params
