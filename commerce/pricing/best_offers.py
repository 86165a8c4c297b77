"""Shares a basket's units among the offers so that the customer saves most. No unit gets two.

A percentage takes single units, so each product simply gets its best one. Multibuys and bundles take units in
groups. A group is worth forming only for its gain: what it saves beyond the percentages that its units would lose.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
Units = dict[str, Quantity]  # by SKU


class Groups(NamedTuple):
    """Some equal uses of one offer."""

    offer: Offer
    times: int
    units: Units  # these three are of a single use
    saving: Decimal
    gain: Decimal


def savings(goods: Sequence[Goods], offers: Sequence[Offer]) -> list[Saving]:
    """One for each offer that applies, not yet rounded."""
    # Numbered afresh, because a corrected order may have an offer both as it was agreed and as it is now.
    offers = [replace(offer, id=number) for number, offer in enumerate(sorted(offers, key=lambda offer: offer.id))]
    basket = _Basket(goods, offers)
    everything = {one.sku: one.quantity for one in goods}
    chosen = basket.best([offer for offer in offers if offer.kind != Kind.PERCENT], everything)

    saved: dict[int, Decimal] = defaultdict(Decimal)
    for groups in chosen:
        saved[groups.offer.id] += groups.saving * groups.times
    left = _without(everything, chosen)
    for sku, offer in basket.percentages.items():
        saved[offer.id] += basket.goods[sku].total * left[sku] / everything[sku] * offer.percent / 100
    return [Saving(offer.name, saved[offer.id]) for offer in offers if saved[offer.id]]


class _Basket:
    def __init__(self, goods: Sequence[Goods], offers: Sequence[Offer]) -> None:
        dearest_first = sorted(goods, key=lambda one: (-one.unit_price, one.sku))
        self.goods = {one.sku: one for one in dearest_first}
        self.covered = {
            offer.id: [one.sku for one in dearest_first if offer.covers(one.sku, one.section)] for offer in offers
        }
        self.percentages = self._best_percentages([offer for offer in offers if offer.kind == Kind.PERCENT])

    def _best_percentages(self, offers: list[Offer]) -> dict[str, Offer]:
        best: dict[str, Offer] = {}
        for offer in offers:
            skus = self.covered[offer.id]
            if sum(self.goods[sku].quantity for sku in skus) < offer.from_quantity:
                continue
            for sku in skus:
                if sku not in best or offer.percent > best[sku].percent:
                    best[sku] = offer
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
            skus = set(self.covered[offer.id])
            joined = [rivals for rivals in found if any(skus.intersection(self.covered[one.id]) for one in rivals)]
            found = [rivals for rivals in found if rivals not in joined]
            found.append([*(one for rivals in joined for one in rivals), offer])
        return found

    def _groups(self, offer: Offer, left: Units) -> list[Groups]:
        """Every use that gains something, if this offer had the units to itself."""
        return self._bundles(offer, left) if offer.kind == Kind.BUNDLE else self._multibuys(offer, left)

    def _bundles(self, offer: Offer, left: Units) -> list[Groups]:
        times = min((int(left.get(sku, 0) // needed) for sku, needed in offer.skus.items()), default=0)
        if not times or not offer.skus.keys() <= set(self.covered[offer.id]):
            return []
        groups = self._valued(offer, times, offer.skus, self._worth(offer.skus) - offer.price)
        return [groups] if groups.gain > 0 else []

    def _multibuys(self, offer: Offer, left: Units) -> list[Groups]:
        """Filling groups from the dearest unit down makes the free ones as dear as they can be."""
        whole = {sku: int(left[sku]) for sku in self.covered[offer.id]}
        found = []
        while sum(whole.values()) >= offer.buy:
            units = _first(whole, offer.buy)
            times = min(whole[sku] // count for sku, count in units.items())
            groups = self._valued(offer, times, units, self._worth(units) - self._worth(_first(units, offer.pay)))
            if groups.gain > 0:
                found.append(groups)
                for sku, count in units.items():
                    whole[sku] -= count * times
            else:  # the dearest of them is better off with its percentage
                del whole[next(iter(units))]
        return found

    def _valued(self, offer: Offer, times: int, units: Mapping[str, Quantity], saving: Decimal) -> Groups:
        lost = ZERO
        for sku, count in units.items():
            if sku in self.percentages:
                lost += self.goods[sku].unit_price * count * self.percentages[sku].percent / 100
        return Groups(offer, times, dict(units), saving, gain=saving - lost)

    def _worth(self, units: Mapping[str, Quantity]) -> Decimal:
        return sum((self.goods[sku].unit_price * count for sku, count in units.items()), ZERO)


def _first(units: dict[str, int], wanted: int) -> dict[str, int]:
    taken = {}
    for sku, count in units.items():
        if count and wanted:
            taken[sku] = min(count, wanted)
            wanted -= taken[sku]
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
        for sku, count in groups.units.items():
            left[sku] -= count * groups.times
    return left
