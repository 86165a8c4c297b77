"""The same as last time, at today's prices."""

from dataclasses import dataclass, replace

from commerce import quantities
from commerce.models import Order, OrderLine, PaymentMethod
from commerce.orders import errors
from commerce.orders.estimates import Request
from commerce.orders.items import Chooser, Wanted


@dataclass(frozen=True)
class Repeat:
    request: Request
    left_out: list[OrderLine]  # no longer sold, or not in that quantity or with those options


def of(order: Order) -> Repeat:
    """Its lines, delivery, address and way of paying. Its date, its own note and any special price were for then."""
    category_id = order.conversation.client.category_id
    lines = list(order.lines.select_related("product"))
    again = {line: wanted for line in lines if (wanted := _wanted_again(line))}
    chooser = Chooser(category_id, order.currency, by_staff=False)
    while line := _one_that_is_refused(again, chooser):
        del again[line]
    method = PaymentMethod.objects.filter(code=order.payment_code).first()
    payment = order.payment_code if method and method.is_for(category_id) else ""
    request = Request(items=list(again.values()), delivery=order.delivery_code, address=order.address, payment=payment)
    return Repeat(request, [line for line in lines if line not in again])


def _wanted_again(line: OrderLine) -> Wanted | None:
    product = line.product
    if product is None or not product.active:
        return None
    # What they asked for, and not what the scale said. Staff may have entered it between two steps.
    quantity = quantities.exact(round(line.asked / product.step) * product.step)
    return replace(Wanted.like(line), sku=product.sku, quantity=quantity)


def _one_that_is_refused(again: dict[OrderLine, Wanted], chooser: Chooser) -> OrderLine | None:
    try:
        chooser.choose(list(again.values()))
    except errors.WrongOptions as refusal:
        return [line for line, wanted in again.items() if wanted.key == refusal.key][-1]
    except errors.QuantityNotSold as refusal:
        return [line for line in again if line.product == refusal.product][-1]
    return None
