"""Why a basket cannot be sold. As text, each is a sentence for staff. for_model/refusals.py has the model's."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.utils.formats import localize
from django.utils.translation import gettext as _

from commerce.catalogue.how_sold.selling_hours import Limits
from commerce.models import OptionGroup, Order, Product
from commerce.quantities import Quantity


class NotAllowed(Exception):
    """The order's status forbids it."""


class OutOfStock(Exception):
    """Its argument is the product's name."""


@dataclass
class ChangedMeanwhile(Exception):
    order: Order

    def __str__(self) -> str:
        return _("Somebody changed order %(order)s after you opened it.") % {"order": self.order}


class CannotQuote(Exception):
    """Nothing was changed."""


@dataclass
class UnknownProduct(CannotQuote):
    sku: str

    def __str__(self) -> str:
        return _("No product on sale has the SKU %(sku)s.") % {"sku": self.sku}


@dataclass
class QuantityNotSold(CannotQuote):
    """Under the product's minimum, or more than there is."""

    product: Product
    available: Quantity | None  # with what the order that is being changed already holds

    def __str__(self) -> str:
        if self.available is None:
            return _("%(product)s is not sold in that quantity.") % {"product": self.product.label}
        facts = {"product": self.product.label, "stock": localize(self.available)}
        return _("There is not that much of %(product)s: only %(stock)s.") % facts


@dataclass
class NotAStep(CannotQuote):
    sku: str
    label: str
    step: Quantity

    def __str__(self) -> str:
        return _("%(product)s is sold in steps of %(step)s.") % {"product": self.label, "step": localize(self.step)}


@dataclass
class WrongOptions(CannotQuote):
    product: Product  # these two are the line's
    key: str


@dataclass
class ForeignOption(WrongOptions):
    code: str

    def __str__(self) -> str:
        return _("%(product)s has no option “%(code)s”.") % {"product": self.product.label, "code": self.code}


@dataclass
class RepeatedOption(WrongOptions):
    option: str  # its name

    def __str__(self) -> str:
        return _("%(product)s can have %(option)s only once.") % {"product": self.product.label, "option": self.option}


@dataclass
class WrongNumberOfPicks(WrongOptions):
    group: OptionGroup
    count: int

    def __str__(self) -> str:
        problem = _("%(product)s takes at most %(most)s from “%(group)s”, and has %(count)s.")
        if self.count < self.group.least:
            problem = _("%(product)s needs %(least)s from “%(group)s”, and has %(count)s.")
        facts = {"product": self.product.label, "group": self.group.name, "count": self.count}
        return problem % (facts | {"least": self.group.least, "most": self.group.limit})


@dataclass
class OptionRanOut(WrongOptions):
    option: str  # its name
    available: Quantity

    def __str__(self) -> str:
        facts = {"product": self.option, "stock": localize(self.available)}
        return _("There is not that much of %(product)s: only %(stock)s.") % facts


class NoDeliveryOptions(CannotQuote):
    def __str__(self) -> str:
        return _("Add a delivery option in Settings first.")


@dataclass
class UnknownDelivery(CannotQuote):
    codes: list[str]  # those that exist

    def __str__(self) -> str:
        return _("Choose one of the delivery options: %(codes)s.") % {"codes": ", ".join(self.codes)}


class AddressNeeded(CannotQuote):
    def __str__(self) -> str:
        return _("This delivery needs an address.")


@dataclass
class UnknownPaymentMethod(CannotQuote):
    codes: list[str]  # those that this sale may have

    def __str__(self) -> str:
        return _("Choose one of the payment methods: %(codes)s.") % {"codes": ", ".join(self.codes) or "—"}


@dataclass
class OnlyForPickup(CannotQuote):
    method: str  # its name

    def __str__(self) -> str:
        problem = _("“%(method)s” is only for pickup. Choose another payment method for a delivery.")
        return problem % {"method": self.method}


class OtherCurrency(CannotQuote):
    def __str__(self) -> str:
        return _("This order is in a currency that the business no longer uses, so today's prices do not apply.")


@dataclass
class CashWillNotDo(CannotQuote):
    to_pay: Decimal | None  # None if the payment method is not one that is paid in person

    def __str__(self) -> str:
        if self.to_pay is None:
            return _("Cash to pay with is only for a payment method that is paid on delivery or pickup.")
        return _("The cash that they pay with is less than there is to pay.")


@dataclass
class NotThen(CannotQuote):
    """A product or an option cannot be had at the time that the sale is for."""

    key: str  # of its line
    name: str
    limits: Limits | None  # None if it is sold out for now, which is all of this that staff are held to
    soonest: tuple[date, str] | None = None  # a date and a slot at which the whole sale could be had

    def __str__(self) -> str:
        return _("%(product)s is sold out for today.") % {"product": self.name}


# Staff are not held to what follows.


@dataclass
class UnderMinimum(CannotQuote):
    minimum: Decimal
    shortfall: Decimal


@dataclass
class OutsideTheZone(CannotQuote):
    codes: list[str]  # of the options that cover the address
    km: float | None = None  # from the shop, if a pin says


@dataclass
class DateNotOffered(CannotQuote):
    dates: list[date]  # the next ones that are


@dataclass
class SlotNotOffered(CannotQuote):
    slots: list[str]  # those that are


@dataclass
class OutsideHours(CannotQuote):
    """The time that they named."""

    day: date
    hours: str  # that are left of that day
    minutes: int | None  # that the delivery takes


class AlreadyStarted(CannotQuote):
    """Staff have begun the order that it would change."""


class SurchargePaid(CannotQuote):
    """The order that it would change to another payment method was paid by one that has a surcharge."""


class NeedsANewSummary(CannotQuote):
    """What they want to add to an order cannot simply be noted."""


@dataclass
class DepositWillNotDo(CannotQuote):
    least: Decimal | None  # None if the sale can have no deposit
