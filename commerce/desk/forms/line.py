"""One line of a sale that staff make or correct: its quantity, price, options and note."""

from decimal import Decimal
from typing import NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from commerce import quantities
from commerce.catalogue.how_sold import options
from commerce.desk.forms.fields import INPUT, number_field, own_price_field
from commerce.models import MOST_UNITS, OptionGroup, OrderLine, Product
from commerce.models.lines import LONGEST_NOTE
from commerce.models.options import MOST_PICKS
from commerce.orders.items import Wanted
from commerce.pricing.picks import Pick
from common.text import join_filled
from conversations.models import Business

OPTION = "option-"  # before its code, in the name of a field


class ShownOption(NamedTuple):
    code: str
    label: str
    repeats: bool


class ShownGroup(NamedTuple):
    title: str
    options: list[ShownOption]


Offered = list[ShownGroup]


def _option_field(option: ShownOption) -> forms.Field:
    if not option.repeats:
        return forms.BooleanField(label=option.label, required=False)
    widget = forms.NumberInput({"class": "m-input m-step", "placeholder": 0})
    return forms.IntegerField(label=option.label, required=False, min_value=0, max_value=MOST_PICKS, widget=widget)


def offered_for(groups: list[options.Group], had: list[Pick], business: Business) -> Offered:
    """Today's options, and any that the order has and that are no longer offered."""
    picked_twice = {pick.code.lower() for pick in had if pick.quantity > 1}

    def shown(choice: options.Choice, group: OptionGroup) -> ShownOption:
        notes = [
            business.money(choice.price) if choice.price else "",
            gettext("sold out") if choice.is_sold_out else "",
        ]
        repeats = group.repeats or choice.code.lower() in picked_twice
        return ShownOption(choice.code, join_filled(" · ", [choice.option.name, *notes]), repeats)

    offered = [
        ShownGroup(f"{group.row.name} ({group.row.how_many})", [shown(one, group.row) for one in group.choices])
        for group in groups
    ]
    codes = {option.code.lower() for group in offered for option in group.options}
    gone = {
        pick.code: ShownOption(pick.code, pick.name, repeats=True) for pick in had if pick.code.lower() not in codes
    }
    return [*offered, ShownGroup(gettext("No longer offered"), list(gone.values()))] if gone else offered


class LineForm(forms.Form):
    """`sold` is the order's own line, or else the product, or None if that has just been deleted."""

    sku = forms.CharField(max_length=64, widget=forms.HiddenInput)
    note = forms.CharField(label=_("Note"), max_length=LONGEST_NOTE, required=False, widget=forms.TextInput(INPUT))

    def __init__(
        self, data: QueryDict, *, key: str, sold: OrderLine | Product | None, offered: Offered, locale: str
    ) -> None:
        super().__init__(data, prefix=key, use_required_attribute=False)
        self.key = key
        self.sold = sold
        self.measure = quantities.measure_of(sold.unit) if sold else ""
        self.offered = offered
        for option in (option for group in offered for option in group.options):
            self.fields[OPTION + option.code.lower()] = _option_field(option)
        product = sold.product if isinstance(sold, OrderLine) else sold
        self.fields["quantity"] = number_field(
            _("Quantity"),
            locale,
            is_weight=product.is_fractional if product else bool(self.measure),
            min_value=quantities.FINEST_STEP,
            max_value=MOST_UNITS,
            decimal_places=quantities.PLACES,
        )
        self.fields["unit_price"] = own_price_field(_("Your own price"), locale)

    @property
    def name(self) -> str:
        return self.sold.label if self.sold else str(self["sku"].value())

    @property
    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(group.title, [self[OPTION + one.code.lower()] for one in group.options]) for group in self.offered]

    @property
    def wanted(self) -> Wanted:
        values = self.cleaned_data
        picked = {
            name.removeprefix(OPTION): int(count) for name, count in values.items() if name.startswith(OPTION) and count
        }
        return Wanted(
            values["sku"],
            quantities.exact(values["quantity"]),
            unit_price=values["unit_price"],
            keeps_own_price=False,
            options=tuple(picked.items()),
            note=values["note"],
        )

    def show_usual_price(self, price: Decimal) -> None:
        field = self.fields["unit_price"]
        field.widget.attrs["placeholder"] = field.prepare_value(price)
