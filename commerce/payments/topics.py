"""What messages and handoffs about money are about. They are stored, so their text never changes."""

from commerce.models import Account, Debt, Payment
from skills_app.tools import Topic

REMINDER = "reminder"
BALANCE_REMINDER = "balance_reminder"
INSTRUCTIONS = "pay-"
THANKS = "payment"


def reminder(debt: Debt) -> Topic:
    return Topic(REMINDER, debt.key)


def balance_reminder(account: Account) -> Topic:
    """By its currency, which stays the same when two clients are merged."""
    return Topic(BALANCE_REMINDER, account.currency)


def instructions(subject: Debt | Account) -> Topic:
    """A kind for each thing to pay, so that the instructions for two do not replace each other in one turn."""
    return Topic(f"{INSTRUCTIONS}{subject.key}")


def thanks(payment: Payment) -> Topic:
    return Topic(THANKS, payment.pk)


def claim(debt: Debt | None) -> Topic:
    """Of a customer's claim to have paid that order or charge, or to have paid without saying what."""
    return Topic("claim", debt.key if debt else "")
