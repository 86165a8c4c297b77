"""The options that were picked for one unit of a line, and what they do to its price."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, TypeAdapter

from common.text import one_line

ZERO = Decimal(0)
Asked = tuple[tuple[str, int], ...]  # each option's code, with how many of it


class Pricing(StrEnum):
    ADD = "add"
    DEAREST = "dearest"
    AVERAGE = "average"


class Pick(BaseModel, frozen=True):
    """A copy of an option as it was sold, with its group's terms, so that a correction can price it again."""

    option_id: int
    code: str
    name: str
    quantity: int
    price: Decimal
    product_id: int | None = None  # whose stock it takes
    group_id: int
    group: str
    pricing: Pricing = Pricing.ADD
    free: int = 0  # how many of the group's cheapest picks cost nothing

    def __str__(self) -> str:
        return self.name if self.quantity == 1 else f"{self.quantity} × {self.name}"


STORED_PICKS = TypeAdapter(tuple[Pick, ...])


def unit_price(usual: Decimal, picks: Sequence[Pick]) -> Decimal:
    """Groups that replace the price take the place of `usual`, added together if there are several."""
    replacing = [_price_of(group) for group in by_group(picks) if group[0].pricing != Pricing.ADD]
    return sum(replacing or [usual], ZERO) + extras(picks)


def extras(picks: Sequence[Pick]) -> Decimal:
    """What the groups that add to the price come to."""
    return sum((_price_of(group) for group in by_group(picks) if group[0].pricing == Pricing.ADD), ZERO)


def by_group(picks: Sequence[Pick]) -> list[list[Pick]]:
    groups: dict[int, list[Pick]] = {}
    for pick in picks:
        groups.setdefault(pick.group_id, []).append(pick)
    return list(groups.values())


def in_words(picks: Sequence[Pick]) -> list[str]:
    """A text for each group, such as "Gustos: 8 × Carne, 4 × Pollo"."""
    return [f"{group[0].group}: {', '.join(map(str, group))}" for group in by_group(picks)]


def as_details(details: Iterable[str]) -> list[str]:
    """A line's options and note, as a message shows them under it."""
    return [f"↳ {text}" for text in details if text]


def counted(asked: Iterable[tuple[str, int]]) -> Counter[str]:
    """By code in lower case. An option that is named twice counts twice."""
    counts: Counter[str] = Counter()
    for code, quantity in asked:
        counts[code.strip().lower()] += quantity
    return counts


def line_key(sku: str, asked: Asked, note: str) -> str:
    """Tells a line from the others of its sale. With no options and no note, it is the SKU in capitals."""
    sku, note = sku.strip().upper(), one_line(note).casefold()
    if not asked and not note:
        return sku
    described = json.dumps([sorted(counted(asked).items()), note])
    return f"{sku}#{hashlib.sha256(described.encode()).hexdigest()[:10]}"


def _price_of(group: list[Pick]) -> Decimal:
    prices = sorted(pick.price for pick in group for _each in range(pick.quantity))
    match group[0].pricing:
        case Pricing.ADD:
            return sum(prices[group[0].free :], ZERO)
        case Pricing.DEAREST:
            return prices[-1]
        case Pricing.AVERAGE:
            return sum(prices, ZERO) / len(prices)
