"""When a customer says that they have paid, the provider is asked, and then a person."""

from datetime import timedelta
from decimal import Decimal

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce import goods
from commerce.for_model import owing, results
from commerce.models import Account, Charge, Debt, Order, Payment
from commerce.payments import accounts, claims_to_have_paid, settlement, topics, wording
from conversations.context import TurnContext
from conversations.models import Attachment, Message, Reason
from conversations.turns import handoffs
from skills_app.tools import Call, Json

RECENT = timedelta(days=30)
MOST_LINKS_CHECKED = 3
BEING_CHECKED = {"note": "A person was called to check it, and the customer is being told."}


def advice(ctx: TurnContext) -> str:
    """For the prompt, when somebody who owes money seems to say that they have paid."""
    says_paid = claims_to_have_paid.says_paid(ctx.text)
    if not (says_paid or sent_a_file(ctx.pending)):
        return ""
    if not (accounts.unpaid(ctx.conversation) or owing.account_of(ctx).due):
        return ""
    if says_paid:
        return (
            "They owe money and seem to say that they have paid. If so, call check_payment_status with "
            "customer_says_paid and any `amount`, and answer the rest of their message beside that call."
        )
    return (
        "They owe money and have sent a file. Look at it. If it is a receipt, call check_payment_status with "
        "customer_says_paid, so that staff check it. If it is anything else, answer that."
    )


def as_a_call(ctx: TurnContext, *, says_so: bool) -> Call | None:
    """Their message as a claim to have paid, if they owe anything. A bare file counts only for a recent debt."""
    unpaid = accounts.unpaid(ctx.conversation)
    has_a_recent_one = any(debt.created_at >= timezone.now() - RECENT for debt in unpaid)
    if not (has_a_recent_one or (says_so and (unpaid or owing.account_of(ctx).due))):
        return None
    orders = ctx.conversation.orders.all() if goods.are_sold() else []
    debt = claims_to_have_paid.debt_meant(ctx.text, [*orders, *ctx.conversation.charges.all()])
    amount = claims_to_have_paid.amount_meant(ctx.text)
    claim = {"amount": float(amount) if amount else None, "customer_says_paid": True}
    return Call("check_payment_status", wording.arguments(debt or _replied_to(ctx, unpaid)) | claim)


def check_on_account(ctx: TurnContext, unpaid: list[Debt], amount: float | None) -> Json:
    """They did not say what they paid, and it could be more than one thing."""
    if payment := found_paid(ctx, unpaid):
        return thanked(ctx, payment.subject)
    call_a_person(ctx, None, amount, debts=owing.lines(ctx.business, owing.account_of(ctx), unpaid))
    newest = owing.state(ctx, unpaid[0]) if unpaid else {"paid": False}
    return newest | owing.listed(ctx, unpaid) | BEING_CHECKED


def call_a_person(ctx: TurnContext, debt: Debt | None, amount: float | None, *, debts: list[str]) -> None:
    """Calls a person. The customer hears their own figure back, and not a balance that ignores it."""
    business = ctx.business
    if amount:
        total = results.amount(ctx.business, Decimal(str(amount)), debt.currency if debt else None)
        ctx.lead_handoff_with(business.say("payment_claimed_amount", total=total))
        tried = _("The customer says that they have paid %(total)s. Nothing has been marked as paid.") % {
            "total": total
        }
    else:
        ctx.lead_handoff_with(business.say("payment_claimed"))
        tried = _("The customer says that they have paid. Nothing has been marked as paid.")
    handoffs.hand_off(ctx, Reason.PAYMENT_TO_CHECK, "\n".join([tried, *debts]), about=topics.claim(debt))


def found_paid(ctx: TurnContext, debts: list[Debt]) -> Payment | None:
    """Asks the provider about the newest links for these, or for the whole balance.

    The customer is thanked for the first that it says is paid.
    """
    orders = [debt for debt in debts if isinstance(debt, Order)]
    charges = [debt for debt in debts if isinstance(debt, Charge)]
    for_them = Q(order__in=orders) | Q(charge__in=charges) | Q(account__client=ctx.client, order=None, charge=None)
    open_links = Payment.objects.filter(for_them, status__in=[Payment.Status.PENDING, Payment.Status.CLOSING])
    newest = open_links.exclude(external_id="").order_by("-pk")[:MOST_LINKS_CHECKED]
    return next((payment for payment in list(newest) if settlement.refresh(payment)), None)


def thanked(ctx: TurnContext, subject: Debt | Account) -> Json:
    subject.refresh_from_db()
    ctx.mark_spoken()
    return owing.state(ctx, subject) | {"note": "The customer has just been thanked. Add nothing."}


def sent_a_file(pending: list[Message]) -> bool:
    with_media = [message for message in pending if message.kind == Message.Kind.MEDIA]
    if not with_media:
        return False
    return Attachment.objects.filter(message__in=with_media, content_type__regex="^image/|^application/pdf").exists()


def _replied_to(ctx: TurnContext, unpaid: list[Debt]) -> Debt | None:
    """The one whose link or bank details they are replying to."""
    ids = [quote.id for message in ctx.pending if (quote := message.info.quote)]
    replied_to = set(ctx.conversation.messages.filter(pk__in=ids).values_list("topic", flat=True))
    return next((debt for debt in unpaid if topics.instructions(debt) in replied_to), None)
