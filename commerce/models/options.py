"""What a customer chooses for a product: extras, halves, flavours, or the parts of a combo."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from commerce.models.catalogue import ForProducts, MaySellOut, Product
from commerce.models.fields import price_field
from commerce.pricing import picks

MOST_PICKS = 100  # of one group, for one unit
MOST_OPTIONS = 100  # in a group
LONGEST_CODE = 64


def _count_field(name: Any, *, least: int = 0, **options: Any) -> Any:
    limits = [MinValueValidator(least), MaxValueValidator(MOST_PICKS)]
    return models.PositiveSmallIntegerField(name, validators=limits, **options)


class OptionGroup(ForProducts):
    class Pricing(models.TextChoices):
        ADD = picks.Pricing.ADD.value, _("The picks are added to the price")
        DEAREST = picks.Pricing.DEAREST.value, _("The dearest pick is the price")
        AVERAGE = picks.Pricing.AVERAGE.value, _("The average of the picks is the price")

    name = models.CharField(_("name"), max_length=100, help_text=_("Customers and the kitchen see it, as in “Extras”."))
    least: int = _count_field(_("fewest picks"), default=0, help_text=_("0 makes it optional."))
    most: int | None = _count_field(_("most picks"), least=1, null=True, blank=True, help_text=_("Empty: any number."))
    repeats = models.BooleanField(_("an option may be picked more than once"), default=False)
    pricing = models.CharField(_("how it is charged"), max_length=10, choices=Pricing, default=Pricing.ADD)
    free: int = _count_field(_("free picks"), default=0, help_text=_("This many of the cheapest picks cost nothing."))

    class Meta:
        verbose_name = _("option group")
        verbose_name_plural = _("option groups")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.most and self.least and self.most < self.least:
            raise ValidationError({"most": _("It is less than the fewest picks.")})
        if self.free and self.pricing != self.Pricing.ADD:
            raise ValidationError({"free": _("Only a group whose picks are added to the price can give some free.")})

    @property
    def limit(self) -> int:
        return self.most or MOST_PICKS

    @property
    def how_many(self) -> str:
        """Such as "2", "0–3" or "1+"."""
        if self.most is None:
            return f"{self.least}+"
        return str(self.most) if self.least == self.most else f"{self.least}–{self.most}"

    def check_options(self, options: Sequence["ProductOption"]) -> None:
        """Apart from `clean`, because a form has the options only afterwards."""
        if not 0 < len(options) <= MOST_OPTIONS:
            raise ValidationError(_("A group needs from 1 to %(most)s options.") % {"most": MOST_OPTIONS})
        if not self.repeats and (self.least or 0) > len(options):
            raise ValidationError(_("It has fewer options than must be picked. Add some, or allow repeats."))
        codes = [option.code.lower() for option in options]
        if repeated := next((code for code in codes if codes.count(code) > 1), None):
            raise ValidationError(_("Two options have the code “%(code)s”.") % {"code": repeated})
        unpriced = [option for option in options if option.price is None and option.product is None]
        if unpriced and self.pricing != self.Pricing.ADD:
            problem = _("“%(option)s” needs a price, because this group's picks replace the product's.")
            raise ValidationError(problem % {"option": unpriced[0]})


class ProductOption(MaySellOut):
    group = models.ForeignKey(OptionGroup, models.CASCADE, related_name="options")
    position = models.PositiveSmallIntegerField(default=MOST_OPTIONS, editable=False)  # one added by hand goes last
    name = models.CharField(_("name"), max_length=200, blank=True)
    price: Decimal | None = price_field(_("price"), least=Decimal(0), null=True, blank=True)
    # It goes with its product, or it would be left with no price.
    product = models.ForeignKey(
        Product, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("stands for the product")
    )
    code = models.CharField(_("code"), max_length=LONGEST_CODE, blank=True)

    class Meta:
        verbose_name = _("option")
        verbose_name_plural = _("options")
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """Fills in the name from the product, and the code from the name."""
        self.name = self.name or (self.product.name if self.product else "")
        if not self.name:
            raise ValidationError({"name": _("An option needs a name or a product.")})
        self.code = self.code or (slugify(self.name) or self.name)[:LONGEST_CODE]
