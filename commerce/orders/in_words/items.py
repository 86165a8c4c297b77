"""A sale's items: all of them, or only how they differ from a list that the customer has already read."""

from collections.abc import Sequence

from commerce.models import Order, Quote, SoldLine
from common.text import join_filled
from conversations.models import Business

FEWEST_LEFT_UNSAID = 5  # with fewer items unchanged, the whole list is as quick to read


def listed(sale: Quote | Order, lines: Sequence[SoldLine], business: Business) -> list[str]:
    return [text for line in lines for text in _priced(sale, line, business)]


def changed(sale: Quote | Order, lines: Sequence[SoldLine], earlier: Quote | Order, business: Business) -> list[str]:
    """What was added, altered and removed since `earlier`. It is the whole list if that is hardly longer."""
    before = {line.key: line for line in earlier.lines.all()}
    added, altered = [], []
    unchanged = 0
    for line in lines:
        was = before.pop(line.key, None)
        if was is None:
            added += _priced(sale, line, business)
        elif (was.quantity, was.total) == (line.quantity, line.total):
            unchanged += 1
        else:
            what = (
                was.how_much(business.locale) if was.quantity != line.quantity else earlier.money(was.total, business)
            )
            altered += _priced(sale, line, business, remark=business.say("items_before", before=what))
    if unchanged < FEWEST_LEFT_UNSAID:
        return listed(sale, lines, business)

    removed = [text for was in before.values() for text in (f"• {was.described(business.locale)}", *was.details)]
    parts = []
    for heading, texts in (("items_added", added), ("items_altered", altered), ("items_removed", removed)):
        if texts:
            parts += [business.say(heading), *texts]
    # Staff may have corrected an order before, and then put an item back.
    rest = "items_as_confirmed" if isinstance(sale, Order) else "items_unchanged"
    return [*parts, business.say(rest, count=unchanged)]


def _priced(sale: Quote | Order, line: SoldLine, business: Business, *, remark: str = "") -> list[str]:
    """The price of one is left out where it would only repeat the total."""
    each = "" if line.quantity == 1 else join_filled("/", [sale.money(line.unit_price, business), line.measure])
    described = line.described(business.locale) + (f" ({each})" if each else "")
    return [join_filled(" ", [f"• {described}: {sale.money(line.total, business)}", remark]), *line.details]
