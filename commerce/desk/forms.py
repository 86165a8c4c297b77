"""The form of a sale that staff make or correct: its lines, and its terms."""

import uuid
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from commerce import quantities
from commerce.models import CENT, MOST_UNITS, Account, DeliveryOption, Order, OrderLine, Payment, PaymentMethod, Product
from commerce.models.terms import ANOTHER_WAY
from commerce.orders.estimates import MOST_LINES, Request
from commerce.orders.items import Wanted
from commerce.payments import by_staff
from common.numbers import row_id
from common.text import clean
from conversations import money
from conversations.admin.numbers import NumberField
from conversations.models import Business, Client

INPUT = {"class": "m-input"}


def number_field(label: Any, locale: str, **options: Any) -> NumberField:
    return NumberField(label=label, locale=locale, widget=forms.TextInput(INPUT), **options)


def _own_price_field(label: Any, locale: str) -> NumberField:
    return number_field(label, locale, required=False, min_value=0, max_digits=12, decimal_places=2)


class LineForm(forms.Form):
    """`sold` is the order's own line, or else the product, or None if that has just been deleted."""

    sku = forms.CharField(max_length=64, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, *, key: str, sold: OrderLine | Product | None, locale: str) -> None:
        super().__init__(data, prefix=key, use_required_attribute=False)
        self.key = key
        self.sold = sold
        self.measure = quantities.measure_of(sold.unit) if sold else ""
        product = sold.product if isinstance(sold, OrderLine) else sold
        self.fields["quantity"] = number_field(
            _("Quantity"),
            locale,
            is_weight=product.is_fractional if product else bool(self.measure),
            min_value=quantities.FINEST_STEP,
            max_value=MOST_UNITS,
            decimal_places=quantities.PLACES,
        )
        self.fields["unit_price"] = _own_price_field(_("Your own price"), locale)

    @property
    def name(self) -> str:
        return self.sold.label if self.sold else str(self["sku"].value())

    @property
    def wanted(self) -> Wanted:
        values = self.cleaned_data
        return Wanted(
            values["sku"], quantities.exact(values["quantity"]), unit_price=values["unit_price"], keeps_own_price=False
        )

    def show_usual_price(self, price: Decimal) -> None:
        field = self.fields["unit_price"]
        field.widget.attrs["placeholder"] = field.prepare_value(price)


class TermsForm(forms.Form):
    """Its values have the names of a Request's fields, but for the last two."""

    delivery = forms.ChoiceField(label=_("Delivery"), widget=forms.Select(INPUT))
    address = forms.CharField(label=_("Address"), max_length=300, required=False, widget=forms.TextInput(INPUT))
    day = forms.DateField(label=_("Date"), required=False, widget=forms.DateInput(INPUT | {"type": "date"}))
    slot = forms.CharField(
        label=_("Time slot"), max_length=60, required=False, widget=forms.TextInput(INPUT | {"list": "slots"})
    )
    payment = forms.ChoiceField(label=_("Payment method"), required=False, widget=forms.Select(INPUT))
    note = forms.CharField(
        label=_("Note, which the customer sees"), max_length=500, required=False, widget=forms.TextInput(INPUT)
    )
    key = forms.UUIDField(widget=forms.HiddenInput)  # so that a double submit makes one sale
    version = forms.IntegerField(widget=forms.HiddenInput)  # of the order that the page showed

    def __init__(self, data: QueryDict, *, order: Order | None, locale: str) -> None:
        super().__init__(data, use_required_attribute=False)
        self.fields["delivery_fee"] = _own_price_field(_("Your own delivery fee"), locale)
        self.order_fields(["delivery", "delivery_fee"])
        options = list(DeliveryOption.objects.all())
        deliveries = {option.code: option.name for option in options}
        methods = {"": "—", **dict(PaymentMethod.objects.values_list("code", "name"))}
        if order:  # its own may have been deleted since
            deliveries.setdefault(order.delivery_code, order.delivery_name)
            methods.setdefault(order.payment_code, order.payment_name)
        self.fields["delivery"].choices = list(deliveries.items())  # type: ignore[attr-defined]
        self.fields["payment"].choices = list(methods.items())  # type: ignore[attr-defined]
        self.slots = list(dict.fromkeys(slot for option in options for slot in option.slots))


class SaleForm:
    """The page posts all of it at each change, and `line` lists the prefixes of its lines' fields, in order."""

    def __init__(self, data: QueryDict, *, order: Order | None, business: Business) -> None:
        self.data = data.copy()
        self.order = order
        self.added = self._add(sku) if (sku := data.get("add")) else None
        keys = [key for key in self.data.getlist("line") if key != data.get("remove")]
        skus = {key: self._sku(key) for key in keys}
        sold: dict[str, OrderLine | Product] = dict(Product.objects.by_sku(skus.values()))
        if order:
            sold |= {line.sku.upper(): line for line in order.lines.select_related("product")}
        self.lines = [LineForm(self.data, key=key, sold=sold.get(skus[key]), locale=business.locale) for key in skus]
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
        as_typed = _own_price_field("", business.locale).prepare_value
        data["delivery_fee"] = as_typed(order.delivery_fee) or ""
        for line in order.lines.all():
            key = _append_line(data, line.sku, quantities.show(line.quantity, business.locale))
            data[f"{key}-unit_price"] = as_typed(line.unit_price) if line.own_price else ""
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

    def _add(self, sku: str) -> str:
        """The key of its line, which it may already have."""
        existing = (key for key in self.data.getlist("line") if self._sku(key) == sku.upper())
        return next(existing, None) or _append_line(self.data, sku, "1")

    def _sku(self, key: str) -> str:
        return clean(self.data.get(f"{key}-sku", "")).upper()


def _append_line(data: QueryDict, sku: str, quantity: str) -> str:
    key = f"line{uuid.uuid4().hex[:8]}"
    data.appendlist("line", key)
    data[f"{key}-sku"] = sku
    data[f"{key}-quantity"] = quantity
    return key


class PaymentForm(forms.Form):
    note = forms.CharField(
        label=_("Note"),
        max_length=200,
        required=False,
        widget=forms.TextInput(INPUT),
        help_text=_("For staff only, such as how it was paid."),
    )
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def __init__(self, data: QueryDict | None, *, locale: str, suggested: Decimal | None) -> None:
        super().__init__(data, initial={"amount": suggested})
        self.fields["amount"] = number_field(_("Amount"), locale, min_value=CENT, max_digits=14, decimal_places=2)
        self.order_fields(["amount"])

    def ask_how_it_was_paid(self) -> None:
        """Only where it can matter, which is for a discount."""
        methods = list(PaymentMethod.objects.all())
        if any(method.percent < 0 for method in methods):
            choices = [
                ("", _("As agreed")),
                *((one.code, one.name) for one in methods),
                (ANOTHER_WAY, _("Another way")),
            ]
            self.fields["method"] = forms.ChoiceField(
                label=_("How it was paid"),
                choices=choices,
                required=False,
                widget=forms.Select(INPUT),
                help_text=_("A payment method's discount applies only to money that is paid that way."),
            )
            self.order_fields(["amount", "method"])

    def ask_which_payment(self, account: Account, business: Business, *, suggested: int | None) -> None:
        by_id = {payment.pk: payment for payment in by_staff.refundable(account)}
        if posted := row_id(self.data.get("refund_of", "")):  # a double click's first submit may have left none of it
            by_id |= account.payments.in_bulk([posted])
        choices = [(pk, _described(payment, business)) for pk, payment in by_id.items()]
        has_no_other_money = account.opening >= 0
        self.fields["refund_of"] = forms.TypedChoiceField(
            label=_("Of which payment"),
            choices=[("", "—" if has_no_other_money else _("Of the opening balance")), *choices],
            coerce=lambda pk: by_id[int(pk)],
            empty_value=None,
            required=has_no_other_money,
            initial=suggested or (next(iter(by_id)) if len(by_id) == 1 and has_no_other_money else None),
            widget=forms.Select(INPUT),
        )
        self.order_fields(["refund_of", "amount"])


def _described(payment: Payment, business: Business) -> str:
    day = date_format(payment.created_at.astimezone(business.zone), "SHORT_DATE_FORMAT")
    left = money.show(payment.left_to_refund, payment.currency, business.locale)
    return f"{payment.debt or _('On account')} · {left} · {day} · {payment.get_provider_display()}"
