"""How the model says what a customer wants."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from commerce import locations, quantities
from commerce.for_model import terms
from commerce.models import MOST_UNITS
from commerce.models.lines import LONGEST_NOTE
from commerce.models.options import MOST_PICKS
from commerce.models.sales import LONGEST_ADDRESS, LONGEST_PIN
from commerce.orders.items import Wanted
from conversations.context import TurnContext
from conversations.models.details import Location
from conversations.money import rounded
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
            "minimum": 0,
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
            "anyOf": [{"type": "array", "items": OPTION, "maxItems": MOST_PICKS}, {"type": "null"}],
            "description": "From its option groups, for each unit. Units that differ are separate items.",
        },
        "note": text_parameter("A wish about this item that no option covers.", LONGEST_NOTE, nullable=True),
    },
    "required": ["sku"],
    "additionalProperties": False,
}
MOST_ITEMS = 50
ITEMS = {"type": "array", "items": ITEM, "maxItems": MOST_ITEMS}
PAYMENT = text_parameter("The code of a payment method, if the customer named one.", 100, nullable=True)
AN_AMOUNT = {"anyOf": [{"type": "number", "exclusiveMinimum": 0, "maximum": 10**10}, {"type": "null"}]}
PAYS_WITH = {**AN_AMOUNT, "description": "The cash that they will hand over, if they said."}
AN_ORDER = {"anyOf": [{"type": "integer"}, {"type": "null"}]}


def wanted(items: list[Json], *, changing: Sequence[Wanted] = ()) -> list[Wanted]:
    """The whole order. If it is `changing` some lines, each item takes the place of its like, or is added to them."""
    lines = {line.key: [line] for line in changing}
    named: dict[str, list[Wanted]] = {}  # an item may be named twice, and its quantities are added up later
    for one in _read(items):
        if one.quantity or one.amount:
            named.setdefault(one.key, []).append(one)
        else:
            del lines[_key_to_remove(one, lines)]
    lines |= named
    if not lines:
        raise ToolError(ErrorType.BAD_ARGUMENTS, "An order needs at least one item.")
    if len(lines) > max(MOST_ITEMS, len(changing)):
        raise ToolError(ErrorType.BAD_ARGUMENTS, f"An order holds at most {MOST_ITEMS} items.")
    return [one for same in lines.values() for one in same]


def _key_to_remove(named: Wanted, lines: dict[str, list[Wanted]]) -> str:
    """Its SKU is enough where only one line has it."""
    if named.key in lines:
        return named.key
    with_its_sku = [key for key, (line,) in lines.items() if line.sku.upper() == named.sku.strip().upper()]
    if len(with_its_sku) == 1 and not (named.options or named.note):
        return with_its_sku[0]
    advice = "A quantity of 0 removes a line, with `only_changes`. Give the line's own SKU, options and note."
    raise ToolError(ErrorType.BAD_ARGUMENTS, f"There is no such line of {named.sku}. {advice}")


def _read(items: list[Json]) -> list[Wanted]:
    if any(("quantity" in item) == ("spend" in item) for item in items):
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Give each item either `quantity` or `spend`.")
    return [
        Wanted(
            item["sku"],
            quantities.exact(item.get("quantity", 0)),
            amount=Decimal(str(item["spend"])) if "spend" in item else None,
            options=tuple((option["code"], int(option.get("quantity", 1))) for option in item.get("options") or []),
            note=item.get("note") or "",
        )
        for item in items
    ]


def day(written: str | None) -> date | None:
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Write the date as YYYY-MM-DD.") from None


def deposit_parameter() -> Json | None:
    """Only a business that takes deposits has it."""
    description = "How much of the order they pay now, if they asked to pay only a part."
    return {**AN_AMOUNT, "description": description} if terms.least_deposit() else None


def amount(ctx: TurnContext, given: float | None) -> Decimal | None:
    return (rounded(Decimal(str(given)), ctx.business.currency) or None) if given else None


def latest_pin(ctx: TurnContext) -> Location | None:
    """The last location that they sent in this episode. The model never gives coordinates."""
    pins = (message.info.location for message in reversed([*ctx.earlier, *ctx.pending]) if message.inbound)
    return next((pin for pin in pins if pin and locations.point(pin.coordinates)), None)


def destination(ctx: TurnContext, address: str | None, use_pin: bool | None, *, has_an_address: bool) -> Json:
    """A Request's `address` and `pin`. Unless the model says, a pin is used if it is new, or there is nothing else."""
    pin = latest_pin(ctx)
    if use_pin is None:
        use_pin = any(message.info.location for message in ctx.pending) or not (address or has_an_address)
    if pin is None or not use_pin:
        return {"address": address}
    if not (address or has_an_address):
        address = (pin.place or pin.coordinates)[:LONGEST_ADDRESS]
    return {"address": address, "pin": pin.coordinates[:LONGEST_PIN]}
