"""Whether a figure follows from the others in its reply and the quantities in play.

Each amount is tried against a fixed number of its neighbours, so the time grows only with the reply's length. The
operands are few on purpose: some mix of every known price would reach almost any number.
"""

import bisect
import itertools
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from common import units
from conversations.evidence import Amount, Evidence, Sort
from conversations.turns.review import figures
from conversations.turns.review.figures import Figure, FigureKind

NEIGHBOURS = 4  # the amounts before or after one that it may be worked out from
# One with cents is unlikely to match by chance, so it may be a sum or a difference of amounts that are further away.
NEIGHBOURS_WITH_CENTS = 30
MOST_QUANTITIES = 4  # of those that are written beside one amount
MOST_OF_THEIRS = 12  # of the customer's quantities
MOST_RATES = 6
HALF_A_CENT = Decimal("0.005")
ROUGH_MARGIN = Decimal("0.01")
# The parts of a total begin after one of these: a full stop, a blank line or the heading of a list.
BREAK = re.compile(r"(?<!\d)[.!?]\s|^[.!?] |\n\n|:\n")


@dataclass(eq=False)
class Stated:
    """An amount of the reply."""

    figure: Figure
    quantities: set[Decimal]  # those that are written on either side of it
    count: Decimal  # the one that its line gives before it, as "2 vinos a $ 4.900" does, or 1
    follows_a_break: bool
    is_right: bool = False

    @property
    def value(self) -> Decimal:
        return self.figure.value

    def is_written_for(self, result: Decimal) -> bool:
        """To the cent, with its cents dropped or rounded, or within a hundredth if it is called rough."""
        gap = abs(self.value - result)
        if self.figure.is_rough:
            return gap <= result * ROUGH_MARGIN
        return gap <= HALF_A_CENT or (gap < 1 and result >= 100 and self.value == int(self.value))


@dataclass
class Parts:
    """The right amounts so far, as the parts of a total. Each counts once, or else as many times as its line says."""

    once: list[Decimal] = field(default_factory=lambda: [Decimal(0)])  # running sums
    by_count: list[Decimal] = field(default_factory=lambda: [Decimal(0)])
    starts: deque[int] = field(default_factory=lambda: deque(maxlen=NEIGHBOURS))  # where a total may begin

    def add(self, amount: Stated, *, is_a_start: bool, is_a_line_total: bool) -> None:
        """A line's total takes the place of its unit price."""
        if is_a_line_total:
            self.once.pop()
            self.by_count.pop()
        elif is_a_start:
            self.starts.append(len(self.once) - 1)
        self.once.append(self.once[-1] + amount.value)
        self.by_count.append(self.by_count[-1] + amount.value * (1 if is_a_line_total else amount.count))

    def totals(self) -> Iterator[Decimal]:
        """Of all the parts since a start. Either of the last two may be taken off, as a discount is."""
        for sums in (self.once, self.by_count):
            end = len(sums) - 1
            for start in {0, max(0, end - 3), *self.starts}:
                total = sums[end] - sums[start]
                last_two = [sums[place] - sums[place - 1] for place in (end, end - 1) if place > start + 1]
                yield from (total - 2 * taken_off for taken_off in [Decimal(0), *last_two, sum(last_two, Decimal(0))])


class Arithmetic:
    """Mark the amounts that have a source as right, and `work_out` marks those that follow from them."""

    def __init__(self, reply: str, *, customer_said: Sequence[str], evidence: Evidence) -> None:
        """`customer_said` is newest first. A unit price, and the percentage of a way of paying, may go unstated."""
        found = figures.find(reply)
        self.amounts = _stated(reply)
        self._starts = [amount.figure.start for amount in self.amounts]
        self._stated_rates = list(dict.fromkeys(one.value for one in found if one.kind == FigureKind.PERCENT))[
            :MOST_RATES
        ]
        self._offers = list(dict.fromkeys(one.value for one in found if one.kind == FigureKind.OFFER))[:MOST_RATES]
        theirs = (one for text in customer_said for one in units.quantities_in(figures.simplified(text)))
        self._their_quantities = _readings(list(itertools.islice(theirs, MOST_OF_THEIRS)))
        self._prices: dict[Decimal, list[Amount]] = {}
        for price in evidence.amounts:
            if price.least is not None:
                self._prices.setdefault(price.value, []).append(price)
        known_rates = {discount.percent for discount in evidence.discounts}
        # What a price is multiplied by: for a way of paying, and for a true percentage that the reply states.
        self._for_paying = [
            1 + one.percent / 100 * (1 if one.is_surcharge else -1)
            for one in evidence.discounts
            if one.percent and one.subject and one.subject.sort == Sort.PAYMENT_METHOD
        ][:MOST_RATES]
        stated = [1 + sign * rate / 100 for rate in self._stated_rates if rate in known_rates for sign in (-1, 1)]
        self._factors = {*self._for_paying, *stated}

    def work_out(self) -> None:
        """It goes through the reply backwards too, for a total that comes before its parts."""
        for amount in self.amounts:
            amount.is_right = amount.is_right or self._is_a_multiple_of_a_price(amount)
        for amounts in (self.amounts, self.amounts[::-1], self.amounts):
            self._go_through(amounts)

    def gives(self, percentage: Figure) -> bool:
        """Whether it is the gap between two right amounts beside it, or the tax that one of them has in the other."""
        place = bisect.bisect(self._starts, percentage.start)
        near = {one.value for one in self.amounts[max(0, place - 2) : place + 2] if one.is_right and one.value > 0}
        for one, other in itertools.permutations(near, 2):
            is_the_gap = abs(abs(one - other) / one * 100 - percentage.value) <= Decimal("0.5")
            if is_the_gap or abs(other / (one - other) * 100 - percentage.value) <= Decimal("0.05"):
                return True
        return False

    def _is_a_multiple_of_a_price(self, amount: Stated) -> bool:
        return any(
            price.is_charged_for(quantity)
            for quantity in {Decimal(1), *amount.quantities, *self._their_quantities}
            for factor in {Decimal(1), *self._for_paying} - {0}
            for price in self._prices.get(amount.value / quantity / factor, [])
        )

    def _go_through(self, amounts: list[Stated]) -> None:
        before: deque[Stated] = deque(maxlen=NEIGHBOURS)
        further: deque[Decimal] = deque(maxlen=NEIGHBOURS_WITH_CENTS)
        parts = Parts()
        for amount in amounts:
            is_a_total = any(amount.is_written_for(total) for total in parts.totals())
            if not amount.is_right and amount.value > 0:
                results = self._results(amount, before)
                is_a_result = any(amount.is_written_for(result) for result in results)
                amount.is_right = is_a_total or is_a_result or _has_cents_that_follow(amount.value, further)
            if amount.is_right:
                counts = (amount.quantities | before[-1].quantities) - {1} if before else set()
                is_a_line_total = any(amount.is_written_for(before[-1].value * count) for count in counts)
                parts.add(amount, is_a_start=is_a_total or amount.follows_a_break, is_a_line_total=is_a_line_total)
                before.append(amount)
                further.append(amount.value)

    def _results(self, amount: Stated, operands: deque[Stated]) -> Iterator[Decimal]:
        for one, other in itertools.combinations(operands, 2):
            yield one.value + other.value
            yield abs(one.value - other.value)
        for operand in operands:
            quantities = amount.quantities | operand.quantities | self._their_quantities
            for quantity in quantities:
                yield operand.value * quantity
                yield operand.value / quantity
            for offer in self._offers:
                buy, pay = figures.buy_and_pay(offer)
                yield operand.value * pay / buy
                yield from (operand.value * (count - count // buy * (buy - pay)) for count in quantities)
            for base, factor in itertools.product({operand.value, operand.value * operand.count}, self._factors):
                yield from (base * factor, abs(base * factor - base))
            for rate in self._stated_rates:  # a price that includes a tax
                net = operand.value * 100 / (100 + rate)
                yield from (net, operand.value - net)


def _has_cents_that_follow(value: Decimal, operands: Sequence[Decimal]) -> bool:
    """Whether it has cents, and is the sum or the difference of two operands, or the sum of three."""
    if value == int(value):
        return False
    thirds = {Decimal(0), *operands}
    pairs = itertools.combinations(operands, 2)
    return any(value == abs(one - other) or value - one - other in thirds for one, other in pairs)


def _stated(reply: str) -> list[Stated]:
    text = figures.simplified(reply)
    amounts = [figure for figure in figures.find(reply) if figure.is_amount]
    edges = [0, *(edge for figure in amounts for edge in (figure.start, figure.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    stated = []
    for figure, (before, after) in zip(amounts, itertools.pairwise(gaps), strict=True):
        beside = units.quantities_in(before)[-MOST_QUANTITIES:] + units.quantities_in(after.partition("\n")[0])[:1]
        on_its_line = units.quantities_in(before.rpartition("\n")[2])
        count = (on_its_line[0].measure or on_its_line[0].number) if on_its_line else Decimal(1)
        stated.append(Stated(figure, _readings(beside), count, follows_a_break=bool(BREAK.search(before))))
    return stated


def _readings(quantities: list[units.WrittenQuantity]) -> set[Decimal]:
    """Each as a count and as a measure, because nothing here knows what it is a quantity of."""
    both = (one.of(is_measured=is_measured) for one in quantities for is_measured in (False, True))
    return {quantity for quantity in both if quantity}
