"""A product's options, in few words. Many products share a group, so it is written once and they give its id."""

import itertools
from collections.abc import Iterable, Sequence

from commerce import quantities
from commerce.catalogue.how_sold.options import Choice, Group
from commerce.catalogue.listing import Listed
from commerce.models import OptionGroup
from conversations.models import Business
from conversations.prompt import quoted

BUDGET = 4000  # characters
NOT_SHOWN = "Other option groups are not shown. Search for a product's SKU to see all of its own."
Pricing = OptionGroup.Pricing
CHARGED = {
    Pricing.ADD: "any price is added",
    Pricing.DEAREST: "the dearest pick replaces the product's price",
    Pricing.AVERAGE: "the average of the picks replaces the product's price",
}


def ids(groups: Iterable[Group]) -> list[int]:
    return [group.row.pk for group in groups]


def lines(groups: Iterable[Group], business: Business) -> list[str]:
    """Such as `Option group 3 "Extras" (optional, up to 2; any price is added): huevo "Huevo" $ 1.200; ajo "Ajo"`."""
    return list(dict.fromkeys(_line(group, business) for group in groups))


def lines_for(listed: Sequence[Listed], business: Business) -> list[str]:
    """Those of the first products, for as long as they fit. A product that is shown alone has all of its own."""
    every = lines([group for one in listed for group in one.groups], business)
    lengths = itertools.accumulate(map(len, every))
    fitting = [line for line, length in zip(every, lengths, strict=True) if length <= BUDGET or len(listed) == 1]
    return fitting if fitting == every else [*fitting, NOT_SHOWN]


def _line(group: Group, business: Business) -> str:
    row = group.row
    terms = [_how_many(row)]
    if row.repeats:
        terms.append("repeats allowed")
    if any(choice.price for choice in group.choices):
        terms.append(CHARGED[Pricing(row.pricing)])
    if row.free:
        terms.append(f"the cheapest {row.free} are free")
    choices = "; ".join(_choice(choice, business) for choice in group.choices)
    return f"Option group {row.pk} {quoted(row.name)} ({'; '.join(terms)}): {choices}"


def _how_many(row: OptionGroup) -> str:
    if not row.least:
        return f"optional, up to {row.most}" if row.most else "optional"
    if row.least == row.most:
        return f"must pick {row.least}"
    return f"must pick {row.least} to {row.most}" if row.most else f"must pick at least {row.least}"


def _choice(choice: Choice, business: Business) -> str:
    parts = [choice.code, quoted(choice.option.name)]
    if choice.price:
        parts.append(business.money(choice.price))
    if choice.is_sold_out:
        parts.append("(sold out for today)" if choice.is_sold_out_for_now else "(sold out)")
    elif choice.stock is not None:
        parts.append(f"({quantities.as_json(choice.stock)} in stock)")
    return " ".join(parts)
