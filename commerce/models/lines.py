"""The lines of quotes and orders."""

import math
from collections.abc import Sequence

from django.db import models
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel, TypeAdapter

from commerce import quantities
from commerce.models.catalogue import Product, label_of
from commerce.models.fields import quantity_field, total_field
from commerce.models.sales import Order, Quote
from commerce.pricing import PriceList
from commerce.pricing.offers import StoredQuantity
from commerce.pricing.picks import STORED_PICKS, Asked, Pick, as_details, in_words, line_key
from commerce.quantities import Quantity

LONGEST_NOTE = 200


class Holding(BaseModel):
    """How much of one product a line has, and how much of that it took from the stock."""

    product_id: int | None
    name: str
    quantity: StoredQuantity
    took_stock: bool = False
    # How much of it was ordered before its stock was tracked. That much is no part of the count made since.
    uncounted: StoredQuantity = 0

    @property
    def held(self) -> Quantity:
        return self.set_aside - self.uncounted if self.took_stock else 0

    @property
    def set_aside(self) -> Quantity:
        """How much it can be without taking any more from the stock."""
        return self.uncounted if self.uncounted > self.quantity else self.quantity


STORED_HOLDINGS = TypeAdapter(list[Holding])


class SoldLine(models.Model):
    """A copy of the product as it was sold, with its options and its note."""

    product = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="+")
    sku = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    brand = models.CharField(max_length=100, blank=True)
    section = models.CharField(max_length=100, blank=True)
    unit = models.CharField(max_length=60, blank=True)
    quantity: Quantity = quantity_field(None)
    asked_quantity: Quantity | None = quantity_field(None, null=True)  # set once `quantity` is what the scale said
    stored_prices = models.JSONField(default=dict)  # read them as `prices`
    stored_picks = models.JSONField(default=list)  # read them as `picks`
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    unit_price = total_field(_("price"))  # with its options
    own_price = models.BooleanField(default=False)  # staff set it, so no offer lowers it
    total = total_field(_("total"))  # before offers
    # Whether cancelling must return it. On a quote's line it is only what the first release left there.
    took_stock = models.BooleanField(default=False)

    class Meta:
        abstract = True
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return self.described("en")

    @property
    def prices(self) -> PriceList:
        """This client's, when it was sold. The lines of some old sales have only their unit price."""
        return PriceList.model_validate(self.stored_prices or {"usual": self.unit_price})

    @prices.setter
    def prices(self, prices: PriceList) -> None:
        self.stored_prices = prices.model_dump(mode="json")

    @property
    def picks(self) -> tuple[Pick, ...]:
        """The options of each of its units."""
        return STORED_PICKS.validate_python(self.stored_picks)

    @picks.setter
    def picks(self, picked: Sequence[Pick]) -> None:
        self.stored_picks = STORED_PICKS.dump_python(tuple(picked), mode="json")

    @property
    def options(self) -> Asked:
        """Its picks, as somebody would ask for them again."""
        return tuple((pick.code, pick.quantity) for pick in self.picks)

    @property
    def key(self) -> str:
        return line_key(self.sku, self.options, self.note)

    @property
    def options_in_words(self) -> list[str]:
        return in_words(self.picks)

    @property
    def details(self) -> list[str]:
        return as_details([*self.options_in_words, self.note])

    @property
    def needs(self) -> list[Holding]:
        """Of its own product, and then of each one that an option stands for. Part of a unit has whole options."""
        units = math.ceil(self.quantity)
        own = Holding(product_id=self.product_id, name=self.name, quantity=self.quantity)
        picked = [pick for pick in self.picks if pick.product_id]
        return [
            own,
            *(Holding(product_id=one.product_id, name=one.name, quantity=one.quantity * units) for one in picked),
        ]

    @property
    def asked(self) -> Quantity:
        return self.asked_quantity or self.quantity

    @property
    def measure(self) -> str:
        return quantities.measure_of(self.unit)

    @property
    def is_weighed(self) -> bool:
        return self.product.is_fractional if self.product else bool(self.measure)

    @property
    def label(self) -> str:
        """Without a unit that is a measure, which goes beside the quantity."""
        return label_of(self.name, self.brand, "" if self.measure else self.unit)

    def how_much(self, locale: str) -> str:
        return quantities.with_measure(self.quantity, self.measure, locale)

    def described(self, locale: str) -> str:
        """Such as "2 × Pan dulce" or "500 g Jamón cocido · Doña Rita"."""
        return f"{self.how_much(locale)}{' ' if self.measure else ' × '}{self.label}"

    def values(self) -> dict[str, object]:
        """The fields that an order's line takes from a quote's."""
        return {field.attname: getattr(self, field.attname) for field in SoldLine._meta.fields}


class Line(SoldLine):
    quote = models.ForeignKey(Quote, models.CASCADE, related_name="lines")


class OrderLine(SoldLine):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    # These two and `took_stock` are read as `holdings`. The list is for its options.
    uncounted: Quantity = quantity_field(None, least=0, default=0)
    stored_holdings = models.JSONField(default=list)

    @property
    def holdings(self) -> list[Holding]:
        """Its `needs`, as they were taken from the stock."""
        own = self.needs[0].model_copy(update={"took_stock": self.took_stock, "uncounted": self.uncounted})
        return [own, *STORED_HOLDINGS.validate_python(self.stored_holdings)]

    @holdings.setter
    def holdings(self, holdings: list[Holding]) -> None:
        own, *of_options = holdings
        self.took_stock = own.took_stock
        self.uncounted = own.uncounted
        self.stored_holdings = STORED_HOLDINGS.dump_python(of_options, mode="json")
