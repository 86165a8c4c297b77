"""The options that a product offers one client, at their prices."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from commerce.catalogue import product_prices
from commerce.catalogue.how_sold import belonging
from commerce.models import OptionGroup, Product, ProductOption
from commerce.pricing.picks import Pick, Pricing
from commerce.quantities import Quantity
from skills_app.shared_reads import shared


@dataclass(frozen=True)
class Choice:
    option: ProductOption
    code: str  # by which it is picked for this product
    price: Decimal

    @property
    def stock(self) -> Quantity | None:
        return self.option.product.stock if self.option.product else None

    @property
    def is_sold_out(self) -> bool:
        return self.is_sold_out_for_now or (self.stock is not None and self.stock < 1)

    @property
    def is_sold_out_for_now(self) -> bool:
        product = self.option.product
        return self.option.is_sold_out_for_now or bool(product and product.is_sold_out_for_now)


@dataclass(frozen=True)
class Group:
    row: OptionGroup
    choices: list[Choice]

    def pick(self, choice: Choice, quantity: int) -> Pick:
        return Pick(
            option_id=choice.option.pk,
            code=choice.code,
            name=choice.option.name,
            quantity=quantity,
            price=choice.price,
            product_id=choice.option.product_id,
            group_id=self.row.pk,
            group=self.row.name,
            pricing=Pricing(self.row.pricing),
            free=self.row.free,
        )


def of(products: Collection[Product], *, category_id: int | None) -> dict[int, list[Group]]:
    """Each product's groups, by its id. An option whose own product is off sale is left out."""
    scopes = _scopes() if products else []
    rows = {product.pk: [scope.row for scope in scopes if scope.covers(product)] for product in products}
    options: dict[int, list[ProductOption]] = defaultdict(list)
    if needed := {row.pk for of_a_product in rows.values() for row in of_a_product}:
        on_sale = ProductOption.objects.filter(group__in=needed).exclude(product__active=False)
        for option in on_sale.select_related("product").prefetch_related("product__prices"):
            options[option.group_id].append(option)
    return {pk: _groups(of_a_product, options, category_id) for pk, of_a_product in rows.items()}


@shared
def _scopes() -> list[belonging.Scope[OptionGroup]]:
    return belonging.scopes(OptionGroup.objects.all())


def _groups(rows: list[OptionGroup], options: dict[int, list[ProductOption]], category_id: int | None) -> list[Group]:
    """A code that two of them have gets its group's id before it, as in "12:cebolla"."""
    uses = Counter(option.code.lower() for row in rows for option in options[row.pk])

    def choice(option: ProductOption) -> Choice:
        code = option.code if uses[option.code.lower()] == 1 else f"{option.group_id}:{option.code}"
        return Choice(option, code, _price(option, category_id))

    return [Group(row, [choice(option) for option in options[row.pk]]) for row in rows]


def _price(option: ProductOption, category_id: int | None) -> Decimal:
    product = option.product
    if option.price is not None or product is None:
        return option.price or Decimal(0)
    return product_prices.price_list(product.price, product.prices.all(), category_id=category_id).at(1)
