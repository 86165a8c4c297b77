"""Turns what somebody asks for into lines: which products and options, how much, and whether a price is fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self, TypeVar

from commerce import quantities
from commerce.catalogue import product_prices
from commerce.catalogue.how_sold import options
from commerce.models import MOST_UNITS, Line, OrderLine, Product, SoldLine
from commerce.orders import errors, stock
from commerce.orders.checks import picking
from commerce.pricing import Item, PriceList, picks
from commerce.pricing.picks import Asked
from commerce.quantities import Quantity
from common.text import clean, clean_line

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
    options: Asked = ()  # for each unit
    note: str = ""

    @classmethod
    def like(cls, line: SoldLine) -> Self:
        return cls(line.sku, line.quantity, options=line.options, note=line.note)

    @property
    def key(self) -> str:
        return picks.line_key(self.sku, self.options, clean(self.note))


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
        """What is named twice, with the same options and the same note, makes one line."""
        by_key: dict[str, list[Wanted]] = {}
        for one in wanted:
            by_key.setdefault(one.key, []).append(one)
        skus = {one.sku.strip().upper() for one in wanted}
        products = Product.objects.filter(active=True).prefetch_related("prices").by_sku(skus)
        for line in self.present:
            if line.product and line.product.active:  # its SKU may have changed since
                products[line.sku.upper()] = line.product
        groups = options.of(products.values(), category_id=self.category_id)
        present, agreed = _paired(by_key, self.present), _paired(by_key, self.agreed)
        chosen = []
        for key, asked in by_key.items():
            product = products.get(asked[0].sku.strip().upper())
            offered = groups[product.pk] if product else []
            chosen.append(self._one(asked, product, offered, present.get(key), agreed.get(key)))
        self._check_totals([one.line for one in chosen], list(products.values()))
        return chosen

    def _one(
        self,
        asked: list[Wanted],
        product: Product | None,
        offered: list[options.Group],
        present: OrderLine | None,
        agreed: Line | None,
    ) -> Chosen:
        if product is None and (present is None or any(one.amount for one in asked)):
            raise errors.UnknownProduct(asked[0].sku.strip())
        quantity = quantities.exact(sum(self._quantity(one, product, offered) for one in asked))
        is_unchanged = present is not None and quantity == present.quantity
        if product and not is_unchanged:
            self._check(product, quantity)
        elif present and not is_unchanged:
            self._check_discontinued(present, quantity)

        # Staff correct a line on its own terms. A customer who wants another quantity gets today's.
        if self.by_staff and (earlier := agreed or present):
            line = _copy(earlier, quantity)
            line.asked_quantity = _asked_for(quantity, agreed, present) if line.is_weighed else None
        elif present and (is_unchanged or product is None):
            line = _copy(present, quantity)
        else:
            assert product
            line = self._from_catalogue(product, quantity)
            line.picks = picking.picks_for(product, offered, asked[0].options, key=asked[0].key)
            if self.by_staff:
                _keep_agreed_prices(line, [*self.agreed, *self.present])
        line.note = clean_line(asked[0].note)
        if self.by_staff:
            _set_own_price(line, asked, present, agreed)
        return Chosen(line, is_more=present is None or quantity > present.quantity)

    def _from_catalogue(self, product: Product, quantity: Quantity) -> Line:
        line = Line(
            product=product,
            sku=product.sku,
            name=product.full_name,
            brand=product.brand,
            section=product.section,
            unit=product.unit,
            quantity=quantity,
        )
        line.prices = product_prices.price_list(product.price, product.prices.all(), category_id=self.category_id)
        return line

    def _quantity(self, one: Wanted, product: Product | None, offered: list[options.Group]) -> Quantity:
        if one.amount and product:
            picked = picking.picks_for(product, offered, one.options, key=one.key)
            return product_prices.quantity_for(
                one.amount, product, category_id=self.category_id, currency=self.currency, picked=picked
            )
        return one.quantity

    def _check(self, product: Product, quantity: Quantity) -> None:
        if not 0 < quantity <= MOST_UNITS:
            raise errors.QuantityNotSold(product, None)
        step = _any_step(product.step) if self.by_staff else product.step
        if quantity % step:
            raise errors.NotAStep(product.sku, product.label, step)

    def _check_discontinued(self, earlier: OrderLine, quantity: Quantity) -> None:
        """Staff may still weigh it. A customer may only take less."""
        step = quantities.usual_step(earlier.unit)
        if quantity % step:
            raise errors.NotAStep(earlier.sku, earlier.label, step)
        if quantity > earlier.quantity and not self.by_staff:
            raise errors.UnknownProduct(earlier.sku)

    def _check_totals(self, lines: list[Line], products: list[Product]) -> None:
        """A minimum is for all of a product's lines together. Its stock is for those, and for options that take it."""
        needed = stock.by_product(need for line in lines for need in line.needs)
        held = stock.by_product(holding for line in self.present for holding in line.holdings)
        on_sale = {product.pk: product for product in products}
        picked = Product.objects.in_bulk({pick.product_id for line in lines for pick in line.picks if pick.product_id})

        def available(product: Product) -> Quantity | None:
            return None if product.stock is None else product.stock + sum(one.set_aside for one in held[product.pk])

        for line in lines:
            product = on_sale.get(line.product_id or 0)
            if product is None:
                continue
            in_all, before = (_quantity_of(product, some) for some in (lines, self.present))
            is_under_minimum = in_all < product.minimum and in_all != before and not self.by_staff
            if is_under_minimum or ((most := available(product)) is not None and in_all > most):
                raise errors.QuantityNotSold(product, available(product))
            for pick in line.picks:
                most = available(picked[pick.product_id]) if pick.product_id in picked else None
                if most is not None and sum(one.quantity for one in needed[pick.product_id]) > most:
                    raise errors.OptionRanOut(product, line.key, pick.name, most)


def item_of(line: Line) -> Item:
    """The line, for pricing. A price of staff's own includes its options."""
    if line.own_price:
        own = PriceList(usual=line.unit_price)
        return Item(line.sku, line.quantity, own, line.section, takes_offers=False, asked=line.asked_quantity)
    return Item(line.sku, line.quantity, line.prices, line.section, asked=line.asked_quantity, picked=line.picks)


def _any_step(step: Quantity) -> Quantity:
    return 1 if quantities.is_whole(step) else quantities.FINEST_STEP


def _quantity_of(product: Product, lines: Sequence[SoldLine]) -> Quantity:
    return sum(line.quantity for line in lines if line.product_id == product.pk)


def _paired(wanted: dict[str, list[Wanted]], lines: Sequence[AnyLine]) -> dict[str, AnyLine]:
    """By key, the earlier line that each one is: the same one, or else one that differs only in its note."""
    spare = {line.key: line for line in lines}
    paired = {key: spare.pop(key) for key in wanted if key in spare}
    for key, (one, *_same) in wanted.items():
        dish = picks.line_key(one.sku, one.options, "")
        alike = [other for other, line in spare.items() if picks.line_key(line.sku, line.options, "") == dish]
        if alike and key not in paired:
            paired[key] = spare.pop(alike[0])
    return paired


def _keep_agreed_prices(line: Line, earlier: list[SoldLine]) -> None:
    """When staff change a line's options, the product and each option that the order had cost what they did then."""
    of_that_product = [one for one in earlier if one.product_id == line.product_id]
    if of_that_product:
        line.prices = of_that_product[0].prices
        prices = {pick.code: pick.price for one in reversed(of_that_product) for pick in one.picks}
        line.picks = [pick.model_copy(update={"price": prices.get(pick.code, pick.price)}) for pick in line.picks]


def _copy(earlier: SoldLine, quantity: Quantity) -> Line:
    line = Line(**earlier.values())
    line.prices = earlier.prices
    line.took_stock = False
    if quantity != earlier.quantity:
        line.quantity = quantity
        line.asked_quantity = None
    return line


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
    usual = picks.unit_price(line.prices.at(item_of(line).counts_as), line.picks)
    if earlier and not was_agreed_as_own and price == usual:
        return
    if price is not None:
        line.own_price = True
        line.unit_price = price
