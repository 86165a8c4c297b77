"""Turns what somebody asks for into lines: which products, how much of each, and whether a price is already fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from commerce import quantities
from commerce.catalogue import product_prices
from commerce.models import MOST_UNITS, Line, OrderLine, Product, SoldLine
from commerce.orders import errors
from commerce.pricing import Item, PriceList
from commerce.quantities import Quantity

AnyLine = TypeVar("AnyLine", bound=SoldLine)
# A quantity from staff that is nearer than this to what was asked for is its weight. Any other is a new request.
FURTHEST_WEIGHT = Decimal("0.5")


@dataclass(frozen=True)
class Wanted:
    sku: str
    quantity: Quantity = 0
    amount: Decimal | None = None  # in place of a quantity: as much as this money buys
    unit_price: Decimal | None = None  # only staff set one
    keeps_own_price: bool = True  # with no `unit_price`, one that staff set on the order's line stays


@dataclass(frozen=True)
class Chosen:
    """An unsaved line, whose `unit_price` is set only if that is staff's own."""

    line: Line
    is_more: bool  # than the order that is being changed has


@dataclass(frozen=True)
class Chooser:
    category_id: int | None
    currency: str
    by_staff: bool  # they weigh exactly, and may sell under a minimum
    present: Sequence[OrderLine] = ()  # of the order that is being changed
    agreed: Sequence[Line] = ()  # what the customer last confirmed of it, when staff are correcting it

    def choose(self, wanted: Sequence[Wanted]) -> list[Chosen]:
        """A product that is named twice makes one line, so that its whole quantity counts for a volume price."""
        by_sku: dict[str, list[Wanted]] = {}
        for one in wanted:
            by_sku.setdefault(one.sku.strip().upper(), []).append(one)
        products = Product.objects.filter(active=True).prefetch_related("prices").by_sku(by_sku)
        return [self._one(asked, products.get(key)) for key, asked in by_sku.items()]

    def _one(self, asked: list[Wanted], product: Product | None) -> Chosen:
        sku = asked[0].sku.strip()
        present, agreed = _with_sku(self.present, sku), _with_sku(self.agreed, sku)
        if present and present.product and present.product.active:  # its SKU may have changed since
            product = present.product
        if product is None and (present is None or any(one.amount for one in asked)):
            raise errors.UnknownProduct(sku)
        quantity = quantities.exact(sum(self._quantity(one, product) for one in asked))
        is_unchanged = present is not None and quantity == present.quantity
        if product and not is_unchanged:
            self._check(product, quantity, present)
        elif present and not is_unchanged:
            self._check_discontinued(present, quantity)

        # Staff correct a line on its own terms. A customer who wants another quantity gets today's.
        if self.by_staff and (earlier := agreed or present):
            line = _copy(earlier, quantity)
            line.asked_quantity = _asked_for(quantity, agreed, present) if _is_weighed(line, product) else None
        elif present and (is_unchanged or product is None):
            line = _copy(present, quantity)
        else:
            assert product
            line = self._from_catalogue(product, quantity)
        if self.by_staff:
            _set_own_price(line, asked, present, agreed)
        return Chosen(line, is_more=present is None or quantity > present.quantity)

    def _from_catalogue(self, product: Product, quantity: Quantity) -> Line:
        line = Line(
            product=product,
            sku=product.sku,
            name=product.name,
            brand=product.brand,
            section=product.section,
            unit=product.unit,
            quantity=quantity,
        )
        line.prices = product_prices.price_list(product.price, product.prices.all(), category_id=self.category_id)
        return line

    def _quantity(self, one: Wanted, product: Product | None) -> Quantity:
        if one.amount and product:
            return product_prices.quantity_for(
                one.amount, product, category_id=self.category_id, currency=self.currency
            )
        return one.quantity

    def _check(self, product: Product, quantity: Quantity, earlier: OrderLine | None) -> None:
        available = product.stock
        if earlier and available is not None:
            available += earlier.set_aside
        if not 0 < quantity <= MOST_UNITS:
            raise errors.QuantityNotSold(product, None)
        step = _any_step(product.step) if self.by_staff else product.step
        if quantity % step:
            raise errors.NotAStep(product.sku, product.label, step)
        under_minimum = quantity < product.minimum and not self.by_staff
        if under_minimum or (available is not None and quantity > available):
            raise errors.QuantityNotSold(product, available)

    def _check_discontinued(self, earlier: OrderLine, quantity: Quantity) -> None:
        """Staff may still weigh it. A customer may only take less."""
        step = quantities.usual_step(earlier.unit)
        if quantity % step:
            raise errors.NotAStep(earlier.sku, earlier.label, step)
        if quantity > earlier.quantity and not self.by_staff:
            raise errors.UnknownProduct(earlier.sku)


def item_of(line: Line) -> Item:
    """The line, for pricing."""
    listed = PriceList(usual=line.unit_price) if line.own_price else line.prices
    return Item(
        line.sku, line.quantity, listed, line.section, takes_offers=not line.own_price, asked=line.asked_quantity
    )


def _any_step(step: Quantity) -> Quantity:
    return 1 if quantities.is_whole(step) else quantities.FINEST_STEP


def _with_sku(lines: Sequence[AnyLine], sku: str) -> AnyLine | None:
    return next((line for line in lines if line.sku.upper() == sku.upper()), None)


def _copy(earlier: SoldLine, quantity: Quantity) -> Line:
    line = Line(**earlier.values())
    line.prices = earlier.prices
    line.took_stock = False
    if quantity != earlier.quantity:
        line.quantity = quantity
        line.asked_quantity = None
    return line


def _is_weighed(line: Line, product: Product | None) -> bool:
    return product.is_fractional if product else bool(line.measure)


def _asked_for(weight: Quantity, *earlier: SoldLine | None) -> Quantity | None:
    """The first of the quantities asked for that this is a weighing of. None if it is exact, or a new request."""
    for asked in (line.asked for line in earlier if line):
        if abs(Decimal(weight - asked)) < asked * FURTHEST_WEIGHT:
            return None if weight == asked else asked
    return None


def _set_own_price(line: Line, asked: list[Wanted], present: OrderLine | None, agreed: Line | None) -> None:
    price = next((one.unit_price for one in asked if one.unit_price is not None), None)
    earlier = present or agreed
    if price is None and earlier and earlier.own_price and (present is None or asked[0].keeps_own_price):
        price = earlier.unit_price
    # Typing the usual price over a mistaken one puts the line back as it was, offers included.
    line.own_price = False
    was_agreed_as_own = agreed is not None and agreed.own_price
    if earlier and not was_agreed_as_own and price == line.prices.at(item_of(line).counts_as):
        return
    if price is not None:
        line.own_price = True
        line.unit_price = price
