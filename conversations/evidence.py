"""What a skill's `evidence` hook returns: the facts against which a model's reply is reviewed. See docs/skills.md."""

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
    only_with: str = ""  # words, one of which the sentence must have for it to be meant
    is_measured: bool = False  # it is sold by the kilo, litre or metre


@dataclass(frozen=True)
class Amount:
    value: Decimal
    subject: Subject | None = None  # with none, it may be said of anything
    # For the price of one unit, the quantities at which it is charged. `least` is None for any other amount.
    least: Decimal | None = None
    below: Decimal | None = None
    is_of_an_order: bool = False  # what was agreed then, so it is true only in a reply about that order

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


@dataclass
class Evidence:
    amounts: list[Amount] = field(default_factory=list)
    discounts: list[Discount] = field(default_factory=list)
    happened: set[Happened] = field(default_factory=set)
    subjects: list[Subject] = field(default_factory=list)  # that can be named although nothing above is about them
    free_delivery_from: list[Decimal] = field(default_factory=list)
    awaits_confirmation: bool = False  # they have an open quote, so "your order" is surely ours

    def add(self, other: "Evidence") -> None:
        self.amounts += other.amounts
        self.discounts += other.discounts
        self.happened |= other.happened
        self.subjects += other.subjects
        self.free_delivery_from += other.free_delivery_from
        self.awaits_confirmation |= other.awaits_confirmation

    def all_subjects(self) -> list[Subject]:
        facts: list[Amount | Discount] = [*self.amounts, *self.discounts]
        return list(dict.fromkeys([*self.subjects, *(fact.subject for fact in facts if fact.subject)]))
