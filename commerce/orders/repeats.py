"""The same as last time, at today's prices."""

from dataclasses import dataclass

from commerce import quantities
from commerce.models import Order, OrderLine, PaymentMethod
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted


@dataclass(frozen=True)
class Repeat:
    request: Request
    left_out: list[OrderLine]  # no longer sold, or not in that quantity


def of(order: Order) -> Repeat:
    """Its products, delivery, address and way of paying. Its date, note and any special price were for that time."""
    items = []
    left_out = []
    for line in order.lines.select_related("product"):
        if wanted := _wanted_again(line):
            items.append(wanted)
        else:
            left_out.append(line)
    method = PaymentMethod.objects.filter(code=order.payment_code).first()
    may_pay_so = method is not None and method.is_for(order.conversation.client.category_id)
    payment = order.payment_code if may_pay_so else ""
    return Repeat(Request(items=items, delivery=order.delivery_code, address=order.address, payment=payment), left_out)


def _wanted_again(line: OrderLine) -> Wanted | None:
    product = line.product
    if product is None or not product.active:
        return None
    # What they asked for, and not what the scale said. Staff may have entered it between two steps.
    quantity = quantities.exact(round(line.asked / product.step) * product.step)
    if quantity < product.minimum or (product.stock is not None and quantity > product.stock):
        return None
    return Wanted(product.sku, quantity)
