from datetime import timedelta
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.for_model import facts, results, seen
from commerce.models import Account, Order, Payment, Shop
from commerce.orders import requests
from commerce.payments import claims_to_have_paid, settlement, topics
from commerce.payments.providers.base import ProviderError, Refused
from common.text import join_filled
from conversations.context import TurnContext
from conversations.evidence import Evidence
from conversations.models import Attachment, Business, Conversation, Message, Reason
from conversations.turns import handoffs
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, skill_tool

RECENT = timedelta(days=30)
MOST_LISTED = 15
MOST_LINKS_CHECKED = 3
BEING_CHECKED = {"note": "A person was called to check it, and the customer is being told."}


@skill_tool({"order_ref": {"type": "integer"}}, writes=True, external=True, with_staff=True, last_word=True, timeout=20)
def create_payment_link(ctx: TurnContext, order_ref: int) -> Json:
    """Sends the customer the way to pay one of their orders: a link, or the bank details. The amount is what is left
    to pay on it."""
    order = _order(ctx.conversation, order_ref)
    business = ctx.business
    if not order.is_payable:
        if ctx.direct:
            ctx.say("payment_not_due", ref=order.ref)
        raise ToolError(ErrorType.NOT_ALLOWED, "That order is already paid, or cancelled.", **_state(ctx, order))
    if order.must_be_paid_in_person:
        if ctx.direct:
            ctx.say("payment_in_person", ref=order.ref, method=order.payment_name)
        advice = "Its discount is for paying on delivery. To pay in another way, quote it again with `amends`."
        raise ToolError(ErrorType.NOT_ALLOWED, advice, **_state(ctx, order))
    try:
        payment = settlement.request(order, business)
    except Refused as refusal:
        tried = _("%(provider)s refused to make a link for order %(order)s. %(reason)s")
        facts = {"provider": Shop.current().get_provider_display(), "order": order, "reason": refusal}
        handoffs.hand_off(ctx, Reason.PAYMENT_TO_CHECK, tried % facts)
        return _state(ctx, order) | {"note": "No link can be made. A person was called and the customer is being told."}
    except ProviderError as error:
        raise ToolError(ErrorType.TOOL_FAILURE, "The payment provider did not answer. Try once more.") from error
    state = _state(ctx, order)
    details = Shop.current().bank_details
    if not payment.url and not details:
        handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, _("The customer wants to pay, and no bank details are set up."))
        return state | {"note": "There is no way to pay set up. A person was called and the customer is being told."}
    key = "payment_link" if payment.url else "payment_transfer"
    text = business.say(key, ref=order.ref, total=payment.shown(business), url=payment.url, details=details)
    link = (payment.url, business.say("order_pay")) if payment.url else None
    ctx.stage(Staged(text, topic=topics.instructions(order), durable=True, fact=str(payment.pk), link=link))
    return state | {"url": payment.url or None, "note": "The instructions go out with this turn. Do not repeat them."}


@skill_tool(
    {
        "order_ref": {"anyOf": [{"type": "integer"}, {"type": "null"}], "description": "Null if they did not say."},
        "customer_says_paid": {"type": "boolean", "description": "They said so, or sent a receipt."},
        "amount": {
            "anyOf": [{"type": "number", "exclusiveMinimum": 0, "maximum": 10**12}, {"type": "null"}],
            "description": "How much they say that they paid, if they said.",
        },
    },
    external=True,
    last_word=True,
    timeout=20,
)
def check_payment_status(
    ctx: TurnContext, order_ref: int | None = None, customer_says_paid: bool = False, amount: float | None = None
) -> Json:
    """Asks the provider whether an order is paid. If the customer says it is and the provider does not, a person is
    called to check. Nothing that you or the customer say marks it paid."""
    if order_ref is None and customer_says_paid:
        unpaid = _unpaid(ctx.conversation)
        if len(unpaid) > 1 or _owes_from_before(ctx, unpaid):
            return _claim_on_account(ctx, unpaid, amount)
        order_ref = unpaid[0].ref if unpaid else None
    order = _order(ctx.conversation, order_ref)
    if _found_paid([order]):
        return _thanked(ctx, order)
    order.refresh_from_db()
    if customer_says_paid and order.paid_at is None:
        _have_it_checked(ctx, order, amount, debts=[_unpaid_line(ctx.business, order)])
        return _state(ctx, order) | BEING_CHECKED
    if ctx.direct:
        ctx.say("payment_not_due", ref=order.ref)
    return _state(ctx, order)


@skill_tool()
def get_balance(ctx: TurnContext) -> Json:
    """Says how much this customer owes, or has in their favour, and on which orders."""
    business = ctx.business
    account = _account(ctx)
    if account.refunds_in_doubt().exists():
        if ctx.direct:
            ctx.say("balance_being_checked")
        return {"note": "Staff are checking a refund, so the balance is not known now. Say so, and give no figure."}
    unpaid = _unpaid(ctx.conversation)
    earlier = _owes_from_before(ctx, unpaid)
    balance = results.amount(ctx.business, abs(account.balance))
    if ctx.direct:
        ctx.stage(Staged(_statement(ctx, account, unpaid)))
    result: Json = {
        "owes": balance if account.balance > 0 else None,
        "in_their_favour": balance if account.balance < 0 else None,
        "owing_since": account.owing_since,
        "from_before_these_orders": results.amount(ctx.business, earlier) if earlier else None,
        "unpaid_orders": [_state(ctx, order) for order in unpaid[:MOST_LISTED]],
        "more": len(unpaid) > MOST_LISTED,
    }
    if any(order.currency != business.currency for order in unpaid):
        result["note"] = "The orders in another currency are not part of `owes`."
    return result


def intercept(ctx: TurnContext) -> Call | None:
    """A bare claim to have paid needs no model. If they say more, the model must answer that too."""
    return _claim(ctx, says_so=True) if claims_to_have_paid.says_only_that(ctx.text) else None


def evidence(ctx: TurnContext, text: str) -> Evidence:
    """The orders skill gives the same, while it is on."""
    return Evidence() if ctx.offers("orders") else facts.about_selling(ctx, text)


def context(ctx: TurnContext) -> str:
    says_paid = claims_to_have_paid.says_paid(ctx.text)
    if not (says_paid or _sent_a_file(ctx.pending)) or not (_unpaid(ctx.conversation) or _account(ctx).balance > 0):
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


def without_model(ctx: TurnContext) -> Call | None:
    """With nobody to look at a file that may be a receipt, staff are asked to."""
    if claims_to_have_paid.says_paid(ctx.text):
        return _claim(ctx, says_so=True)
    if _sent_a_file(ctx.pending) and claims_to_have_paid.may_caption_a_receipt(ctx.text):
        return _claim(ctx, says_so=False)
    return Call("get_balance") if requests.asks_what_they_owe(ctx.text) else None


def _claim(ctx: TurnContext, *, says_so: bool) -> Call | None:
    unpaid = _unpaid(ctx.conversation)
    has_a_recent_one = any(order.created_at >= timezone.now() - RECENT for order in unpaid)
    if not (has_a_recent_one or (says_so and (unpaid or _account(ctx).balance > 0))):
        return None
    orders = list(ctx.conversation.orders.all())
    order = claims_to_have_paid.order_meant(ctx.text, orders) or _order_quoted(ctx, unpaid)
    amount = claims_to_have_paid.amount_meant(ctx.text)
    arguments = {"order_ref": order.ref if order else None, "amount": float(amount) if amount else None}
    return Call("check_payment_status", arguments | {"customer_says_paid": True})


def _claim_on_account(ctx: TurnContext, unpaid: list[Order], amount: float | None) -> Json:
    """They did not say what they paid, and it could be more than one thing."""
    if order := _found_paid(unpaid):
        return _thanked(ctx, order)
    _have_it_checked(ctx, None, amount, debts=_debts(ctx, unpaid))
    newest = _state(ctx, unpaid[0]) if unpaid else {"paid": False}
    return newest | {"unpaid_orders": [_state(ctx, order) for order in unpaid[:MOST_LISTED]]} | BEING_CHECKED


def _have_it_checked(ctx: TurnContext, order: Order | None, amount: float | None, *, debts: list[str]) -> None:
    """Calls a person. The customer hears their own figure back, and not a balance that ignores it."""
    business = ctx.business
    if amount:
        total = results.amount(ctx.business, Decimal(str(amount)), order.currency if order else None)
        ctx.lead_handoff_with(business.say("payment_claimed_amount", total=total))
        tried = _("The customer says that they have paid %(total)s. Nothing has been marked as paid.") % {
            "total": total
        }
    else:
        ctx.lead_handoff_with(business.say("payment_claimed"))
        tried = _("The customer says that they have paid. Nothing has been marked as paid.")
    handoffs.hand_off(ctx, Reason.PAYMENT_TO_CHECK, "\n".join([tried, *debts]), about=topics.claim(order))


def _found_paid(orders: list[Order]) -> Order | None:
    """Asks the provider about their newest links. The customer is thanked for the first that it says is paid."""
    open_links = Payment.objects.filter(order__in=orders, status__in=[Payment.Status.PENDING, Payment.Status.CLOSING])
    newest = open_links.exclude(external_id="").order_by("-pk")[:MOST_LINKS_CHECKED]
    return next((payment.order for payment in list(newest) if settlement.refresh(payment)), None)


def _thanked(ctx: TurnContext, order: Order) -> Json:
    order.refresh_from_db()
    ctx.mark_spoken()
    return _state(ctx, order) | {"note": "The customer has just been thanked. Add nothing."}


def _statement(ctx: TurnContext, account: Account, unpaid: list[Order]) -> str:
    business = ctx.business
    if account.balance > 0:
        heading = business.say("balance_owed", total=business.money(account.balance))
    elif account.balance < 0:
        heading = business.say("balance_in_favour", total=business.money(-account.balance))
    else:
        heading = "" if unpaid else business.say("balance_none")
    return join_filled("\n", [heading, *_debts(ctx, unpaid)])


def _debts(ctx: TurnContext, unpaid: list[Order]) -> list[str]:
    lines = [_unpaid_line(ctx.business, order) for order in unpaid[:MOST_LISTED]]
    if len(unpaid) > MOST_LISTED:
        lines.append("…")
    if earlier := _owes_from_before(ctx, unpaid):
        lines.append(ctx.business.say("balance_earlier", total=ctx.business.money(earlier)))
    return lines


def _unpaid_line(business: Business, order: Order) -> str:
    left = order.money(order.total - order.amount_paid, business)
    return business.say("balance_order", ref=order.ref, total=left)


def _owes_from_before(ctx: TurnContext, unpaid: list[Order]) -> Decimal:
    """What is left of their opening balance."""
    on_orders = sum(order.due for order in unpaid if order.currency == ctx.business.currency)
    return max(Decimal(0), _account(ctx).balance - on_orders)


def _order_quoted(ctx: TurnContext, unpaid: list[Order]) -> Order | None:
    """The one whose link or bank details they are replying to."""
    ids = [quoted.id for message in ctx.pending if (quoted := message.info.quote)]
    replied_to = set(ctx.conversation.messages.filter(pk__in=ids).values_list("topic", flat=True))
    return next((order for order in unpaid if topics.instructions(order) in replied_to), None)


def _sent_a_file(pending: list[Message]) -> bool:
    with_media = [message for message in pending if message.kind == Message.Kind.MEDIA]
    if not with_media:
        return False
    return Attachment.objects.filter(message__in=with_media, content_type__regex="^image/|^application/pdf").exists()


def _account(ctx: TurnContext) -> Account:
    return ctx.client.accounts.filter(currency=ctx.business.currency).first() or Account()


def _unpaid(conversation: Conversation) -> list[Order]:
    return list(conversation.orders.payable())


def _order(conversation: Conversation, ref: int | None) -> Order:
    orders = conversation.orders
    order = orders.first() if ref is None else orders.filter(ref=ref).first()
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such order. Call list_orders.")
    return order


def _state(ctx: TurnContext, order: Order) -> Json:
    seen.keep_order(ctx, order)
    return {
        "order_ref": order.ref,
        "order_status": order.status,
        "total": results.amount(ctx.business, order.total, order.currency),
        "left_to_pay": results.amount(ctx.business, order.due, order.currency),
        "paid": order.is_paid,
    }
