"""The fixed replies and the Pay button of an order, a charge or a whole balance."""

from commerce.models import Account, Charge, Debt, Order
from conversations import options
from conversations.models import Business
from skills_app.tools import Option


def say(business: Business, subject: Debt | Account, what: str, **values: object) -> str:
    """With `what` as "link", it is the reply `payment_link`, `charge_link` or `balance_link`."""
    return business.say(f"{subject.PHRASES}_{what}", ref=subject.ref, **values)


def pay_button(subject: Debt | Account, business: Business) -> Option:
    return options.call(f"pay_{subject.key}", business.say("order_pay"), "create_payment_link", **arguments(subject))


def arguments(subject: Debt | Account | None) -> dict[str, object]:
    """Those with which the payments skill's tools are told of it."""
    if isinstance(subject, Order):
        return {"order_ref": subject.ref}
    return {"charge": subject.reference} if isinstance(subject, Charge) else {}
