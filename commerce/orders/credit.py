"""Credit limits. A customer's order that would take them past theirs waits for staff to decide."""

from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.events import OrderEntered
from commerce.models import Account, Order, PaymentMethod, Quote
from commerce.orders import changes, lifecycle, quotes
from commerce.orders.errors import NotAllowed
from common import audit
from conversations.models import Business, Client, Conversation

ZERO = Decimal(0)


def excess(client: Client, sale: Quote, *, in_place_of: Order | None) -> Decimal:
    """How far past their limit the sale would take them. It is 0 for one that puts no more on account."""
    if _on_account(sale) <= (_on_account(in_place_of) if in_place_of else ZERO):
        return ZERO
    account = client.accounts.filter(currency=sale.currency).first() or Account(client=client)
    if (limit := account.limit_in_force) is None:
        return ZERO
    return max(ZERO, account.balance + sale.total - (in_place_of.total if in_place_of else ZERO) - limit)


@transaction.atomic
def allow(quote: Quote, *, user: User) -> Order:
    """Staff accept a quote that the customer confirmed over their limit. Raises NotAllowed or OutOfStock."""
    conversation = Conversation.lock_for(quote)
    quote.refresh_from_db()
    if quote.status == Quote.Status.CONFIRMED:
        return quote.amends or quote.order
    business = Business.current()
    is_waiting = quote.status == Quote.Status.OVER_LIMIT and not quote.has_run_out
    if not is_waiting or not quotes.still_holds(quote, business) or (quote.amends and not changes.can_amend(quote)):
        raise NotAllowed(_("This quote has run out, or was replaced. Send the customer a new one."))
    place = changes.amend if quote.amends else lifecycle.create
    order = place(conversation, quote, business)
    OrderEntered(order).announce()
    audit.record(user, order, _("Allowed over the credit limit"))
    return order


def _on_account(sale: Quote | Order) -> Decimal:
    return sale.total if sale.payment_timing == PaymentMethod.Timing.ON_ACCOUNT else ZERO
