"""Shares a basket's units among the offers so that the customer saves most. No unit gets two.

A percentage, or a price by the kilo, is a reduction on any quantity, so each line simply gets its best one. Multibuys
and bundles take units in groups, and leave what their options add to be paid. A group is worth forming only for its
gain: what it saves beyond the reductions that its units would lose.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from commerce.pricing.offers import Goods, Kind, Offer, Saving
from commerce.quantities import Quantity

# The search must end soon for any basket. Of more rivals than this, the one that gains most alone is served first.
MOST_RIVALS_COMPARED = 3
# Of the times that an offer could be used, only this many of the fewest and of the most are tried.
COUNTS_TRIED = 6
ZERO = Decimal(0)
Units = dict[int, Quantity]  # by the place of their line


class Groups(NamedTuple):
    """Some equal uses of one offer."""

    offer: Offer
    times: int
    units: Units  # these three are of a single use
    saving: Decimal
    gain: Decimal


class Reduction(NamedTuple):
    offer: Offer
    saving: Decimal  # on the whole line


def savings(goods: Sequence[Goods], offers: Sequence[Offer]) -> list[Saving]:
    """One for each offer that applies, not yet rounded."""
    # Numbered afresh, because a corrected order may have an offer both as it was agreed and as it is now.
    offers = [replace(offer, id=number) for number, offer in enumerate(sorted(offers, key=lambda offer: offer.id))]
    basket = _Basket(goods, offers)
    everything = {one.place: one.quantity for one in goods}
    chosen = basket.best([offer for offer in offers if not _is_a_reduction(offer)], everything)

    saved: dict[int, Decimal] = defaultdict(Decimal)
    for groups in chosen:
        saved[groups.offer.id] += groups.saving * groups.times
    left = _without(everything, chosen)
    for line, reduction in basket.reductions.items():
        saved[reduction.offer.id] += reduction.saving * left[line] / everything[line]
    return [Saving(offer.name, saved[offer.id]) for offer in offers if saved[offer.id]]


class _Basket:
    def __init__(self, goods: Sequence[Goods], offers: Sequence[Offer]) -> None:
        dearest_first = sorted(goods, key=lambda one: (-one.price_without_extras, one.sku))
        self.goods = {one.place: one for one in dearest_first}
        self.covered = {
            offer.id: [one.place for one in dearest_first if offer.covers(one.sku, one.section)] for offer in offers
        }
        self.reductions = self._best_reductions([offer for offer in offers if _is_a_reduction(offer)])

    def _best_reductions(self, offers: list[Offer]) -> dict[int, Reduction]:
        best: dict[int, Reduction] = {}
        for offer in offers:
            lines = self.covered[offer.id]
            if sum(self.goods[line].quantity for line in lines) < offer.from_quantity:
                continue
            for line in lines:
                saving = _saving_on(self.goods[line], offer)
                if saving > (best[line].saving if line in best else 0):
                    best[line] = Reduction(offer, saving)
        return best

    def best(self, offers: list[Offer], left: Units) -> list[Groups]:
        """The uses of these offers that gain most from the units that are left."""
        possible = {offer.id: self._groups(offer, left) for offer in offers}
        chosen = []
        for rivals in self._sets_of_rivals([offer for offer in offers if possible[offer.id]]):
            if len(rivals) == 1:
                chosen += possible[rivals[0].id]
            else:
                chosen += max(self._plans(rivals, possible, left), key=_gain)
        return chosen

    def _plans(self, rivals: list[Offer], possible: dict[int, list[Groups]], left: Units) -> Iterator[list[Groups]]:
        """Each serves one offer first, some number of times, and then does its best with the others."""
        if len(rivals) > MOST_RIVALS_COMPARED:
            strongest = max(rivals, key=lambda offer: _gain(possible[offer.id]))
            starts = [(strongest, possible[strongest.id])]
        else:
            starts = [(offer, start) for offer in rivals for start in _beginnings(possible[offer.id])]
        for first, start in starts:
            others = [offer for offer in rivals if offer is not first]
            yield start + self.best(others, _without(left, start))

    def _sets_of_rivals(self, offers: list[Offer]) -> list[list[Offer]]:
        """Offers that share a product, directly or through another offer, must be chosen together."""
        found: list[list[Offer]] = []
        for offer in offers:
            lines = set(self.covered[offer.id])
            joined = [rivals for rivals in found if any(lines.intersection(self.covered[one.id]) for one in rivals)]
            found = [rivals for rivals in found if rivals not in joined]
            found.append([*(one for rivals in joined for one in rivals), offer])
        return found

    def _groups(self, offer: Offer, left: Units) -> list[Groups]:
        """Every use that gains something, if this offer had the units to itself."""
        return self._bundles(offer, left) if offer.kind == Kind.BUNDLE else self._multibuys(offer, left)

    def _bundles(self, offer: Offer, left: Units) -> list[Groups]:
        found = []
        while units := self._dearest_bundle(offer, left):
            times = min(int(left[line] // count) for line, count in units.items())
            groups = self._valued(offer, times, units, self._worth(units) - offer.price)
            if groups.gain <= 0:
                break
            found.append(groups)
            left = _without(left, [groups])
        return found

    def _dearest_bundle(self, offer: Offer, left: Units) -> Units:
        """It is empty if a part is missing. One product may be on several lines, with different options."""
        units: Units = {}
        for sku, needed in offer.skus.items():
            of_that_product = {line: left[line] for line in self.covered[offer.id] if self.goods[line].sku == sku}
            if sum(of_that_product.values()) < needed:
                return {}
            units |= _first(of_that_product, needed)
        return units

    def _multibuys(self, offer: Offer, left: Units) -> list[Groups]:
        """Filling groups from the dearest unit down makes the free ones as dear as they can be."""
        whole: Units = {line: int(left[line]) for line in self.covered[offer.id]}
        found = []
        while sum(whole.values()) >= offer.buy:
            units = _first(whole, offer.buy)
            times = min(int(whole[line] // count) for line, count in units.items())
            to_pay = offer.price or self._worth(_first(units, offer.pay))
            groups = self._valued(offer, times, units, self._worth(units) - to_pay)
            if groups.gain > 0:
                found.append(groups)
                whole = _without(whole, [groups])
            else:  # the dearest of them is better off with its reduction
                del whole[next(iter(units))]
        return found

    def _valued(self, offer: Offer, times: int, units: Units, saving: Decimal) -> Groups:
        lost = ZERO
        for line, count in units.items():
            if line in self.reductions:
                lost += self.reductions[line].saving * count / self.goods[line].quantity
        return Groups(offer, times, units, saving, gain=saving - lost)

    def _worth(self, units: Units) -> Decimal:
        return sum((self.goods[line].price_without_extras * count for line, count in units.items()), ZERO)


def _is_a_reduction(offer: Offer) -> bool:
    return offer.kind == Kind.PERCENT or offer.is_per_measure


def _saving_on(goods: Goods, reduction: Offer) -> Decimal:
    if reduction.is_per_measure:
        return goods.total - (goods.extras + reduction.price) * goods.quantity
    return goods.total * reduction.percent / 100


def _first(units: Units, wanted: Quantity) -> Units:
    taken = {}
    for line, count in units.items():
        if count and wanted:
            taken[line] = count if count < wanted else wanted
            wanted -= taken[line]
    return taken


def _beginnings(all_groups: list[Groups]) -> Iterator[list[Groups]]:
    """All of the uses, then all but the last one, and so on. Stopping early may leave a rival a better use."""
    most = sum(groups.times for groups in all_groups)
    fewest_and_most = {*range(1, most + 1)[:COUNTS_TRIED], *range(1, most + 1)[-COUNTS_TRIED:]}
    for wanted in sorted(fewest_and_most, reverse=True):
        start = []
        for groups in all_groups:
            if times := min(groups.times, wanted):
                start.append(groups._replace(times=times))
                wanted -= times
        yield start


def _gain(plan: list[Groups]) -> Decimal:
    return sum((groups.gain * groups.times for groups in plan), ZERO)


def _without(units: Units, plan: list[Groups]) -> Units:
    left = dict(units)
    for groups in plan:
        for line, count in groups.units.items():
            left[line] -= count * groups.times
    return left
