"""Where a customer is in an order. Each button carries all of it, so a double tap does no harm."""

import dataclasses
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from commerce import quantities
from commerce.models import Quote
from commerce.orders.items import Wanted
from commerce.pricing.picks import Asked
from common.text import join_filled
from conversations import options
from conversations.context import TurnContext
from conversations.models import Message
from skills_app.tools import Call, Option, Staged, Topic

TOOL = "order_by_buttons"
TOPIC = "shopping"
LONGEST_TITLE = 24  # that fits a list's row
PER_PAGE = 7  # a list has ten rows, and three are for moving on


class Action(StrEnum):
    """These are stored in messages' buttons, so they never change."""

    BROWSE = "browse"  # the sections
    OPEN = "open"  # a section's subsections, or its products if they are few
    LIST = "list"  # the products of a section or a subsection
    FIND = "find"  # the products that `query` finds
    TAKE_NEXT = "take_next"  # the first of `wanted`
    VARIANTS = "variants"  # the sizes and colours of `sku`, or only those that `query` finds
    PICK = "pick"
    PHOTO = "photo"
    OFFERS = "offers"
    ADD = "add"  # for a product with options, it leads to CHOOSE
    CHOOSE = "choose"  # the options of `group`, or of the next one that needs a pick, or else the line so far
    ASK_COUNT = "ask_count"  # how many of `option`
    ASK_NOTE = "ask_note"
    ADD_CHOSEN = "add_chosen"
    CART = "cart"
    ASK_REMOVAL = "ask_removal"
    REMOVE = "remove"
    ASK_DELIVERY = "ask_delivery"
    DELIVER = "deliver"
    ASK_LOCATION = "ask_location"
    QUOTE = "quote"


# Any other step changes what they are ordering, and so ends a summary that they have been sent.
ONLY_LOOKING = (
    Action.BROWSE,
    Action.OPEN,
    Action.LIST,
    Action.FIND,
    Action.VARIANTS,
    Action.OFFERS,
    Action.PHOTO,
    Action.CART,
    Action.ASK_REMOVAL,
)


class Awaited(StrEnum):
    """What a typed answer to a step's message is."""

    PRODUCT = "product"  # its number in the list
    QUANTITY = "quantity"
    ADDRESS = "address"
    NOTE = "note"
    CASH = "cash"
    ANYTHING = "anything"


class CartLine(NamedTuple):
    sku: str
    quantity: str
    options: Asked = ()
    note: str = ""

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.sku, quantities.exact(Decimal(self.quantity)), options=self.options, note=self.note)


@dataclass(frozen=True)
class Step:
    action: str = Action.BROWSE
    cart: tuple[CartLine, ...] = ()
    wanted: tuple[str, ...] = ()  # what else they asked for, in their words
    query: str = ""
    section: str = ""
    subsection: str | None = None  # None for all of them
    page: int = 0
    sku: str = ""  # for REMOVE, the key of a line
    quantity: str = ""
    options: Asked = ()  # picked so far for that product
    note: str = ""
    group: int = 0
    option: str = ""
    delivery: str = ""
    address: str = ""
    pin: str = ""
    day: str = ""  # with `slot`, for a time that they were offered. Empty is as soon as possible.
    slot: str = ""
    pays_with: str | None = None  # an amount, or empty for none. None until they have been asked.
    payment: str | None = None  # a method's code, or empty for none of them. None until they have been asked.

    def then(self, action: Action, **details: Any) -> "Step":
        """The cart and what is still wanted go on to the next step."""
        return Step(action, **{"cart": self.cart, "wanted": self.wanted, **details})

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def without(self, sku: str) -> Self:
        return self.but(cart=tuple(line for line in self.cart if line.sku.upper() != sku.upper()))

    def without_line(self, key: str) -> Self:
        return self.but(cart=tuple(line for line in self.cart if line.wanted.key.upper() != key.upper()))

    @property
    def items(self) -> list[Wanted]:
        return [line.wanted for line in self.cart]

    @property
    def call(self) -> Call:
        return Call(TOOL, {"step": dataclasses.asdict(self)})


STORED_STEP = TypeAdapter(Step)  # for the arguments of a button


def message(lines: list[str], choices: list[tuple[str, Step]], awaited: Awaited = Awaited.ANYTHING) -> Staged:
    buttons = [
        options.call(f"shop_{number}", _shortened(title), TOOL, **step.call.arguments)
        for number, (title, step) in enumerate(choices, start=1)
    ]
    return Staged("\n".join(line for line in lines if line), buttons, topic=Topic(TOPIC, awaited))


def after(notice: str, message: Staged) -> Staged:
    return dataclasses.replace(message, text=join_filled("\n", [notice, message.text]))


def step_of(option: Option) -> Step:
    return STORED_STEP.validate_python(option["call"]["arguments"]["step"])


def latest_message(earlier: list[Message]) -> Message | None:
    """That of the order under way. A quote ends it."""
    for sent in reversed(earlier):
        kind = Topic(sent.topic).kind
        if sent.options and kind in (TOPIC, Quote.TOPIC):
            return sent if kind == TOPIC else None
    return None


def so_far(ctx: TurnContext) -> Step:
    """With the cart that they have been filling, or else the lines of the summary that they go on from."""
    if sent := latest_message(ctx.earlier):
        return Step(cart=step_of(sent.options[0]).cart)
    quote = Quote.objects.current(ctx.conversation)
    lines = quote.lines.all() if quote and not quote.amends_id else []
    return Step(cart=tuple(CartLine(line.sku, str(line.quantity), line.options, line.note) for line in lines))


def _shortened(title: str) -> str:
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1].rstrip()}…"
