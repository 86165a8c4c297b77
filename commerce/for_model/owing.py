"""What a customer owes: as the model reads it in a result, and as they read it when there is no model."""

from decimal import Decimal

from babel.dates import format_date

from commerce import goods
from commerce.for_model import refusals, results, seen
from commerce.models import Account, Charge, Debt, Order
from commerce.orders import errors
from commerce.payments import deposits, settlement, wording
from common.text import join_filled
from conversations import options
from conversations.context import TurnContext
from conversations.models import Business
from skills_app.tools import Json, Option, Staged

MOST_LISTED = 15
MOST_TO_TAP = 9  # with Pay, a list's ten rows


def account_of(ctx: TurnContext) -> Account:
    """An empty one, which is not saved, for somebody who has never owed anything."""
    currency = ctx.business.currency
    return ctx.client.accounts.filter(currency=currency).first() or Account(currency=currency)


def state(ctx: TurnContext, subject: Debt | Account) -> Json:
    if isinstance(subject, Charge):
        seen.CHARGES.keep(ctx, [subject.pk])
        return results.charge(ctx.business, subject)
    left = {"left_to_pay": results.amount(ctx.business, subject.due, subject.currency), "paid": subject.is_paid}
    if isinstance(subject, Account):
        return left
    seen.keep_order(ctx, subject)
    total = results.amount(ctx.business, subject.total, subject.currency)
    return {"order_ref": subject.ref, "order_status": subject.status, "total": total, **left}


def listed(ctx: TurnContext, unpaid: list[Debt]) -> Json:
    """A business with no goods gets no word of orders, and one with goods no empty list of charges."""
    orders = [state(ctx, debt) for debt in unpaid[:MOST_LISTED] if isinstance(debt, Order)]
    charges = [state(ctx, debt) for debt in unpaid[:MOST_LISTED] if isinstance(debt, Charge)]
    if not goods.are_sold():
        return {"unpaid_charges": charges}
    return {"unpaid_orders": orders} | ({"unpaid_charges": charges} if charges else {})


def from_before(account: Account, unpaid: list[Debt]) -> Decimal:
    """Returns what is left of their opening balance."""
    return max(Decimal(0), account.balance - sum(debt.due for debt in unpaid if debt.currency == account.currency))


def statement(business: Business, account: Account, unpaid: list[Debt]) -> Staged:
    """With a button to pay it all, and one to see each charge."""
    if account.balance > 0:
        heading = business.say("balance_owed", total=business.money(account.balance))
    elif account.balance < 0:
        heading = business.say("balance_in_favour", total=business.money(-account.balance))
    else:
        heading = "" if unpaid else business.say("balance_none")
    offered = [wording.pay_button(account, business)] if settlement.can_be_paid_whole(account) else []
    charges = [debt for debt in unpaid if isinstance(debt, Charge)][:MOST_TO_TAP]
    offered += [_button(charge, "see", charge.reference, "check_payment_status") for charge in charges]
    return Staged(join_filled("\n", [heading, *lines(business, account, unpaid)]), offered)


def lines(business: Business, account: Account, unpaid: list[Debt]) -> list[str]:
    """Returns one for each thing that is unpaid."""
    found = [line(business, debt) for debt in unpaid[:MOST_LISTED]]
    if len(unpaid) > MOST_LISTED:
        found.append("…")
    if earlier := from_before(account, unpaid):
        found.append(business.say("balance_earlier", total=business.money(earlier)))
    return found


def line(business: Business, debt: Debt) -> str:
    left = debt.money(debt.total - debt.amount_paid, business)
    if isinstance(debt, Order):
        return business.say("balance_order", ref=debt.ref, total=left)
    return business.say("balance_charge", ref=_named(debt), total=left)


def about_a_charge(business: Business, charge: Charge) -> Staged:
    figures = {"total": charge.money(charge.total, business), "due": charge.money(charge.due, business)}
    parts = [_named(charge), business.say(f"charge_{charge.status}", **figures)]
    offered = []
    if charge.is_payable:
        offered.append(wording.pay_button(charge, business))
        if charge.due_on:
            parts.append(business.say("charge_due_on", day=format_date(charge.due_on, "long", business.reply_language)))
    if charge.pdf and not charge.is_void:
        offered.append(_button(charge, "pdf", business.say("charge_pdf"), "send_charge_pdf"))
    return Staged("\n".join(parts), offered)


def _named(charge: Charge) -> str:
    return join_filled(" · ", [charge.reference, charge.concept])


def _button(charge: Charge, name: str, title: str, tool: str) -> Option:
    return options.call(f"{name}_{charge.key}", title, tool, charge=charge.reference)


def deposit_for(ctx: TurnContext, subject: Debt | Account, asked: Decimal | None) -> Decimal | None:
    """The one that they ask for now, or else the one that was agreed. None is all that is due. Raises ToolError."""
    if asked is None or asked == subject.due:
        return deposits.awaited(subject) if asked is None and isinstance(subject, Order) else None
    if not (isinstance(subject, Order) and deposits.is_allowed(asked, subject)):
        raise refusals.of(ctx, errors.DepositWillNotDo(deposits.least(subject) if isinstance(subject, Order) else None))
    return asked
