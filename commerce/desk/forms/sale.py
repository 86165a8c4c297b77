"""The form of a sale that staff make or correct: its lines, and its terms."""

import uuid

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from commerce import quantities
from commerce.catalogue.how_sold import options
from commerce.desk.forms.fields import INPUT, own_price_field
from commerce.desk.forms.line import OPTION, LineForm, offered_for
from commerce.models import (
    DeliveryOption,
    Order,
    OrderLine,
    PaymentMethod,
    Product,
)
from commerce.orders.estimates import MOST_LINES, Request
from common.text import clean
from conversations.models import Business, Client


class TermsForm(forms.Form):
    """Its values have the names of a Request's fields, but for the last two."""

    delivery = forms.ChoiceField(label=_("Delivery"), widget=forms.Select(INPUT))
    address = forms.CharField(label=_("Address"), max_length=300, required=False, widget=forms.TextInput(INPUT))
    day = forms.DateField(label=_("Date"), required=False, widget=forms.DateInput(INPUT | {"type": "date"}))
    slot = forms.CharField(
        label=_("Time, or time slot"), max_length=60, required=False, widget=forms.TextInput(INPUT | {"list": "slots"})
    )
    payment = forms.ChoiceField(label=_("Payment method"), required=False, widget=forms.Select(INPUT))
    note = forms.CharField(
        label=_("Note, which the customer sees"), max_length=500, required=False, widget=forms.TextInput(INPUT)
    )
    key = forms.UUIDField(widget=forms.HiddenInput)  # so that a double submit makes one sale
    version = forms.IntegerField(widget=forms.HiddenInput)  # of the order that the page showed

    def __init__(self, data: QueryDict, *, order: Order | None, locale: str) -> None:
        super().__init__(data, use_required_attribute=False)
        self.fields["delivery_fee"] = own_price_field(_("Your own delivery fee"), locale)
        self.fields["pays_with"] = own_price_field(_("Pays with (cash)"), locale)
        self.order_fields(["delivery", "delivery_fee", "address", "day", "slot", "payment", "pays_with"])
        offered = list(DeliveryOption.objects.all())
        deliveries = {option.code: option.name for option in offered}
        methods = {"": "—", **dict(PaymentMethod.objects.values_list("code", "name"))}
        if order:  # its own may have been deleted since
            deliveries.setdefault(order.delivery_code, order.delivery_name)
            methods.setdefault(order.payment_code, order.payment_name)
        self.fields["delivery"].choices = list(deliveries.items())  # type: ignore[attr-defined]
        self.fields["payment"].choices = list(methods.items())  # type: ignore[attr-defined]
        self.slots = list(dict.fromkeys(slot for option in offered for slot in option.slots))


class SaleForm:
    """The page posts all of it at each change, and `line` lists the prefixes of its lines' fields, in order."""

    def __init__(self, data: QueryDict, *, client: Client, order: Order | None, business: Business) -> None:
        self.data = data.copy()
        self.order = order
        ordered = list(order.lines.select_related("product")) if order else []
        products = Product.objects.by_sku([*map(self._sku, data.getlist("line")), clean(data.get("add", "")).upper()])
        products |= {line.sku.upper(): line.product for line in ordered if line.product}
        by_id = options.of(products.values(), category_id=client.category_id)
        groups = {sku: by_id[product.pk] for sku, product in products.items()}
        self.added = self._add(sku, has_options=bool(groups.get(sku.upper()))) if (sku := data.get("add")) else None
        sold: dict[str, OrderLine | Product] = {**products, **{line.sku.upper(): line for line in ordered}}
        self.lines = []
        for key in dict.fromkeys(key for key in self.data.getlist("line") if key != data.get("remove")):
            sku = self._sku(key)
            had = [pick for line in ordered if line.sku.upper() == sku for pick in line.picks]
            offered = offered_for(groups.get(sku, []), had, business)
            self.lines.append(LineForm(self.data, key=key, sold=sold.get(sku), offered=offered, locale=business.locale))
        self.terms = TermsForm(self.data, order=order, locale=business.locale)
        for line in self.lines:
            if line.key == self.added:
                line.fields["quantity"].widget.attrs["autofocus"] = True

    @classmethod
    def starting_data(cls, client: Client, order: Order | None, business: Business) -> QueryDict:
        """What the page would post if nothing were touched."""
        data = QueryDict(mutable=True)
        data["key"] = str(uuid.uuid4())
        data["version"] = str(order.version if order else 0)
        if order is None:
            data["delivery"] = DeliveryOption.objects.values_list("code", flat=True).first() or ""
            data["address"] = client.delivery_address
            return data
        data.update({"delivery": order.delivery_code, "payment": order.payment_code, "note": order.note})
        data.update({"address": order.address, "day": str(order.delivery_date or ""), "slot": order.delivery_slot})
        as_typed = own_price_field("", business.locale).prepare_value
        data["delivery_fee"] = as_typed(order.delivery_fee) or ""
        data["pays_with"] = as_typed(order.pays_with) or ""
        for line in order.lines.all():
            key = _append_line(data, line.sku, quantities.show(line.quantity, business.locale))
            data[f"{key}-unit_price"] = as_typed(line.unit_price) if line.own_price else ""
            data[f"{key}-note"] = line.note
            for pick in line.picks:
                data[f"{key}-{OPTION}{pick.code.lower()}"] = str(pick.quantity)
        return data

    @property
    def is_full(self) -> bool:
        return len(self.lines) >= MOST_LINES

    def problems(self) -> list[str]:
        found = [f"{line.name}: {error}" for line in self.lines for errors in line.errors.values() for error in errors]
        if len(self.lines) > MOST_LINES:
            too_many = _("A sale holds at most %(most)s products, and this one has %(count)s. Make two.")
            found.append(too_many % {"most": MOST_LINES, "count": len(self.lines)})
        return found + [f"{field.label}: {error}" for field in self.terms for error in field.errors]

    def request(self) -> Request:
        """Only when there are no problems."""
        terms = {name: value for name, value in self.terms.cleaned_data.items() if name not in ("key", "version")}
        return Request(items=[line.wanted for line in self.lines], changes=self.order, by_staff=True, **terms)

    def _add(self, sku: str, *, has_options: bool) -> str:
        """The key of its line. One with no options and no note may already have it."""
        same = (key for key in self.data.getlist("line") if self._sku(key) == sku.upper())
        plain = (key for key in same if not has_options and not self.data.get(f"{key}-note"))
        return next(plain, None) or _append_line(self.data, sku, "1")

    def _sku(self, key: str) -> str:
        return clean(self.data.get(f"{key}-sku", "")).upper()


def _append_line(data: QueryDict, sku: str, quantity: str) -> str:
    key = f"line{uuid.uuid4().hex[:8]}"
    data.appendlist("line", key)
    data[f"{key}-sku"] = sku
    data[f"{key}-quantity"] = quantity
    return key
