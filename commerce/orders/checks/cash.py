"""The cash that a customer will pay with."""

from commerce.models import PaymentMethod, Quote, Sale
from commerce.orders import errors
from conversations.models import Client


def method_for(client: Client, *, is_delivered: bool) -> str:
    """The code of the one method that is paid in person. It is empty in a business that has no methods."""
    methods = list(PaymentMethod.objects.all())
    suitable = [method for method in methods if method.suits(client.category_id, is_delivered=is_delivered)]
    in_person = [method for method in suitable if method.timing == PaymentMethod.Timing.ON_DELIVERY]
    if methods and len(in_person) != 1:
        raise errors.UnknownPaymentMethod([method.code for method in in_person or suitable])
    return in_person[0].code if in_person else ""


def check(quote: Quote) -> None:
    """An amount that they gave for their order is dropped if it no longer does. A new one is refused."""
    try:
        require_enough(quote)
    except errors.CashWillNotDo:
        if quote.amends is None or quote.amends.pays_with != quote.pays_with:
            raise
        quote.pays_with = None


def require_enough(sale: Sale) -> None:
    if sale.pays_with is None:
        return
    if sale.payment_code and sale.payment_timing != PaymentMethod.Timing.ON_DELIVERY:
        raise errors.CashWillNotDo(None)
    if sale.pays_with < sale.to_collect:
        raise errors.CashWillNotDo(sale.to_collect)
