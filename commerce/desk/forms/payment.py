"""The form of a payment or a refund that staff record."""

import uuid
from decimal import Decimal

from django import forms
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from commerce.desk.forms.fields import INPUT, number_field
from commerce.models import CENT, Account, Payment, PaymentMethod
from commerce.models.terms import ANOTHER_WAY
from commerce.payments import by_staff
from common.numbers import row_id
from conversations import money
from conversations.models import Business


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
