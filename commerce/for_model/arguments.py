"""How the model says what a customer wants."""

from datetime import date
from decimal import Decimal

from commerce import quantities
from commerce.models import MOST_UNITS
from commerce.models.lines import LONGEST_NOTE
from commerce.models.options import MOST_PICKS
from commerce.orders.items import Wanted
from skills_app.tools import ErrorType, Json, ToolError, text_parameter

OPTION = {
    "type": "object",
    "properties": {
        "code": {"type": "string", "maxLength": 100},
        "quantity": {"type": "integer", "minimum": 1, "maximum": MOST_PICKS},
    },
    "required": ["code"],
    "additionalProperties": False,
}
ITEM = {
    "type": "object",
    "properties": {
        "sku": text_parameter("From search_products.", 64),
        "quantity": {
            "type": "number",
            "exclusiveMinimum": 0,
            "maximum": MOST_UNITS,
            "description": "In the product's own unit: 0.3 is 300 g of one that is sold by the kg.",
        },
        "spend": {
            "type": "number",
            "exclusiveMinimum": 0,
            "maximum": 10**10,
            "description": "In place of `quantity`, when they ask for so much money's worth of it.",
        },
        "options": {
            "type": "array",
            "items": OPTION,
            "maxItems": MOST_PICKS,
            "description": "From its option groups, for each unit. Units that differ are separate items.",
        },
        "note": text_parameter("A wish about this item that no option covers.", LONGEST_NOTE, nullable=True),
    },
    "required": ["sku"],
    "additionalProperties": False,
}
ITEMS = {"type": "array", "items": ITEM, "minItems": 1, "maxItems": 50}


def wanted(items: list[Json]) -> list[Wanted]:
    if any(("quantity" in item) == ("spend" in item) for item in items):
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Give each item either `quantity` or `spend`.")
    return [
        Wanted(
            item["sku"],
            quantities.exact(item.get("quantity", 0)),
            amount=Decimal(str(item["spend"])) if "spend" in item else None,
            options=tuple((option["code"], int(option.get("quantity", 1))) for option in item.get("options", [])),
            note=item.get("note") or "",
        )
        for item in items
    ]


def day(written: str | None) -> date | None:
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Write the date as YYYY-MM-DD.") from None
