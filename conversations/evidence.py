"""What a skill's `evidence` hook returns: the facts against which a model's reply is reviewed. See docs/skills.md."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum


class Sort(StrEnum):
    PRODUCT = "product"
    BUNDLE = "bundle"
    DELIVERY = "delivery"
    THRESHOLD = "threshold"  # a minimum order, or the total from which delivery is free
    PAYMENT_METHOD = "payment_method"
    OFFER = "offer"  # an offer by its name, or the section that it is on
    SALE = "sale"  # a whole basket, quote or order, or a client's balance
    PASSAGE = "passage"  # whatever a sentence of a document is about


@dataclass(frozen=True)
class Subject:
    """Something that a figure can be said of."""

    sort: Sort
    name: str = ""  # every word by which a reply may refer to it, with the one that says what it is first
    key: str = ""  # tells apart two that have the same name
    only_with: str = ""  # words, one of which a sentence must have to be about it
    is_measured: bool = False  # it is sold by the kilo, litre or metre

    def __str__(self) -> str:
        condition = f" (only where one of these is said: {self.only_with})" if self.only_with else ""
        measured = " (sold by weight or measure)" if self.is_measured else ""
        return f"the {self.sort} {json.dumps(self.name, ensure_ascii=False)}{measured}{condition}"


@dataclass(frozen=True)
class Amount:
    value: Decimal
    subject: Subject | None = None  # with none, it may be said of anything
    # For the price of one unit, the quantities at which it is charged. `least` is None for any other amount.
    least: Decimal | None = None
    below: Decimal | None = None
    is_of_an_order: bool = False  # what was agreed then, so it is true only in a reply about that order

    def __str__(self) -> str:
        parts = [f"An amount for {self.subject or 'anything'}: {self.value}"]
        if self.least is not None:
            parts.append(f"for each unit, from a quantity of {self.least}")
        if self.below is not None:
            parts.append(f"for fewer than {self.below}")
        if self.is_of_an_order:
            parts.append("as agreed for an order, and not today's price")
        return ", ".join(parts)

    def is_charged_for(self, quantity: Decimal) -> bool:
        return (self.least or 0) <= quantity and (self.below is None or quantity < self.below)


@dataclass(frozen=True)
class Discount:
    """A percentage, or else so many for the price of fewer."""

    subject: Subject | None = None
    percent: Decimal | None = None
    buy: int = 0
    pay: int = 0
    is_surcharge: bool = False
    least: Decimal = Decimal(0)  # the quantity from which it applies

    def __str__(self) -> str:
        deal = f"{self.buy}x{self.pay}" if self.percent is None else f"{self.percent}%"
        least = f", from a quantity of {self.least}" if self.least else ""
        return f"A {'surcharge' if self.is_surcharge else 'discount'} on {self.subject or 'anything'}: {deal}{least}"


class Event(StrEnum):
    """What a reply may claim about an order."""

    PLACED = "the order is placed"
    CHANGED = "the order was changed"
    ITEMS_CHANGED = "an item was added or removed"  # said with no mention of an order
    CANCELLED = "the order is cancelled"
    PAID = "the order is paid"
    PAYMENT_RECEIVED = "their payment arrived"
    PREPARING = "the order is being prepared"
    READY = "the order is ready"
    DISPATCHED = "the order has left"
    DELIVERED = "the order was delivered"
    FREE_DELIVERY = "delivery is free"


@dataclass(frozen=True)
class Happened:
    event: Event
    ref: int | None = None  # None if it is true of "your order", said with no number

    def __str__(self) -> str:
        return f"It is true{f' of #{self.ref}' if self.ref else ''} that {self.event}."


@dataclass
class Evidence:
    amounts: list[Amount] = field(default_factory=list)
    discounts: list[Discount] = field(default_factory=list)
    happened: set[Happened] = field(default_factory=set)
    subjects: list[Subject] = field(default_factory=list)  # that can be named although nothing above is about them
    free_delivery_from: list[Decimal] = field(default_factory=list)
    awaits_confirmation: bool = False  # they have an open quote
    # Facts in words, for the checker. If there are any, it is shown these in place of all the above.
    records: list[str] = field(default_factory=list)

    def add(self, other: "Evidence") -> None:
        self.amounts += other.amounts
        self.discounts += other.discounts
        self.happened |= other.happened
        self.subjects += other.subjects
        self.free_delivery_from += other.free_delivery_from
        self.awaits_confirmation |= other.awaits_confirmation
        self.records += other.records

    def described(self) -> list[str]:
        """A line for each fact, as the checker reads it."""
        if self.records:
            return self.records
        lines = [*map(str, self.amounts), *map(str, self.discounts), *sorted(map(str, self.happened))]
        lines += [f"There is {subject}." for subject in self.subjects]
        lines += [f"Delivery is free from {total}." for total in self.free_delivery_from]
        return lines + (["They have not yet confirmed what was quoted."] if self.awaits_confirmation else [])
