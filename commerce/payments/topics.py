"""What messages and handoffs about money are about. They are stored, so their text never changes."""

from commerce.models import Account, Order, Payment
from skills_app.tools import Topic

REMINDER = "reminder"
BALANCE_REMINDER = "balance_reminder"
INSTRUCTIONS = "pay-"
THANKS = "payment"


def reminder(order: Order) -> Topic:
    return Topic(REMINDER, order.ref)


def balance_reminder(account: Account) -> Topic:
    """By its currency, which stays the same when two clients are merged."""
    return Topic(BALANCE_REMINDER, account.currency)


def instructions(order: Order) -> Topic:
    """A kind for each order, so that the instructions for two orders do not replace each other in one turn."""
    return Topic(f"{INSTRUCTIONS}{order.ref}")


def thanks(payment: Payment) -> Topic:
    return Topic(THANKS, payment.pk)


def claim(order: Order | None) -> Topic:
    """Of a customer's claim to have paid that order, or to have paid without saying what."""
    return Topic("claim", order.ref if order else "")
