"""Turns what somebody asks for into lines: which products, how much of each, and whether a price is already fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from commerce import quantities
from commerce.models import MOST_UNITS, Line, OrderLine, Product, SoldLine
from commerce.orders import errors
from commerce.pricing import Item, prices
from commerce.quantities import Quantity


@dataclass(frozen=True)
class Wanted:
    sku: str
    quantity: Quantity = 0
    amount: Decimal | None = None  # in place of a quantity: as much as this money buys
    unit_price: Decimal | None = None  # only staff set one


@dataclass(frozen=True)
class Chosen:
    """An unsaved line, and how to price it."""

    line: Line
    item: Item
    is_more: bool  # than the order that is being changed has


@dataclass(frozen=True)
class Chooser:
    category_id: int | None
    currency: str
    by_staff: bool  # they weigh exactly, and may sell under a minimum
    agreed: Sequence[OrderLine] = ()  # of the order that is being changed

    def choose(self, wanted: Sequence[Wanted]) -> list[Chosen]:
        """A product that is named twice makes one line, so that its whole quantity counts for a volume price."""
        by_sku: dict[str, list[Wanted]] = {}
        for one in wanted:
            by_sku.setdefault(one.sku.strip().upper(), []).append(one)
        products = Product.objects.filter(active=True).prefetch_related("prices").by_sku(by_sku)
        return [self._one(asked, products.get(key)) for key, asked in by_sku.items()]

    def _one(self, asked: list[Wanted], product: Product | None) -> Chosen:
        sku = asked[0].sku.strip()
        earlier = next((line for line in self.agreed if line.sku.upper() == sku.upper()), None)
        if earlier and earlier.product and earlier.product.active:  # its SKU may have changed since
            product = earlier.product
        if product is None and (earlier is None or any(one.amount for one in asked)):
            raise errors.UnknownProduct(sku)
        quantity = quantities.exact(sum(self._quantity(one, product) for one in asked))
        own_price = next((one.unit_price for one in asked if one.unit_price is not None), None)

        if earlier and quantity == earlier.quantity:
            return _as_agreed(earlier, quantity, own_price)
        if product:
            self._check(product, quantity, earlier)
        else:
            assert earlier
            self._check_discontinued(earlier, quantity)
        # Staff put in the weight from the scale. A customer who wants another quantity gets that quantity's price.
        if earlier and (self.by_staff or product is None):
            return _as_agreed(earlier, quantity, own_price)
        assert product
        return _from_catalogue(product, quantity, own_price, is_more=earlier is None or quantity > earlier.quantity)

    def _quantity(self, one: Wanted, product: Product | None) -> Quantity:
        if one.amount and product:
            return prices.quantity_for(one.amount, product, category_id=self.category_id, currency=self.currency)
        return one.quantity

    def _check(self, product: Product, quantity: Quantity, earlier: OrderLine | None) -> None:
        available = product.stock
        if earlier and available is not None:
            available += earlier.quantity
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


def _any_step(step: Quantity) -> Quantity:
    return 1 if quantities.is_whole(step) else quantities.FINEST_STEP


def _from_catalogue(product: Product, quantity: Quantity, own_price: Decimal | None, *, is_more: bool) -> Chosen:
    line = Line(
        product=product,
        sku=product.sku,
        name=product.name,
        brand=product.brand,
        section=product.section,
        unit=product.unit,
        quantity=quantity,
        own_price=own_price is not None,
    )
    if own_price is not None:
        return Chosen(line, _at_fixed_price(line, own_price), is_more)
    return Chosen(line, Item(line.sku, quantity, product.price, list(product.prices.all()), line.section), is_more)


def _as_agreed(earlier: OrderLine, quantity: Quantity, own_price: Decimal | None) -> Chosen:
    line = Line(**earlier.values())
    line.quantity = quantity
    line.took_stock = False
    price = earlier.unit_price
    if own_price is not None and own_price != price:
        price = own_price
        line.own_price = True
    return Chosen(line, _at_fixed_price(line, price), is_more=quantity > earlier.quantity)


def _at_fixed_price(line: SoldLine, price: Decimal) -> Item:
    return Item(line.sku, line.quantity, price, section=line.section, takes_offers=not line.own_price)
