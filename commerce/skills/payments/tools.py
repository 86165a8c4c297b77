from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from commerce import payments
from commerce.models import Order, Payment, Shop
from commerce.orders import summaries
from commerce.payments import claims_to_have_paid
from commerce.payments.providers.base import ProviderError
from common.text import plain
from conversations.context import TurnContext
from conversations.models import Attachment, Message, Reason
from conversations.turns import handoffs
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, Topic, skill_tool

RECENT = timedelta(days=30)


@skill_tool({"order_ref": {"type": "integer"}}, writes=True, external=True, timeout=20)
def create_payment_link(ctx: TurnContext, order_ref: int) -> Json:
    """Sends the customer the way to pay one of their orders: a link, or the bank details. The amount is the order's."""
    order = _order(ctx, order_ref)
    business = ctx.business
    if not order.is_payable:
        if ctx.direct:
            ctx.say("payment_not_due", ref=order.ref)
        raise ToolError(ErrorType.NOT_ALLOWED, "That order is already paid, or cancelled.", **_state(ctx, order))
    try:
        payment = payments.request(order, business)
    except ProviderError as error:
        raise ToolError(ErrorType.TOOL_FAILURE, "The payment provider did not answer. Try once more.") from error
    state = _state(ctx, order)
    details = Shop.current().bank_details
    if not payment.url and not details:
        handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, _("The customer wants to pay, and no bank details are set up."))
        return state | {"note": "There is no way to pay set up. A person was called and the customer is being told."}
    key = "payment_link" if payment.url else "payment_transfer"
    text = business.say(key, ref=order.ref, total=state["total"], url=payment.url, details=details)
    # A kind for each order, so that the instructions for two orders do not replace each other.
    ctx.stage(Staged(text, topic=Topic(f"pay-{order.ref}"), durable=True))
    return state | {"url": payment.url or None, "note": "The instructions go out with this turn. Do not repeat them."}


@skill_tool(
    {
        "order_ref": {"anyOf": [{"type": "integer"}, {"type": "null"}], "description": "Null for their latest order."},
        "customer_says_paid": {"type": "boolean", "description": "They said so, or sent a receipt."},
    },
    external=True,
    timeout=20,
)
def check_payment_status(ctx: TurnContext, order_ref: int | None = None, customer_says_paid: bool = False) -> Json:
    """Asks the provider whether an order is paid. If the customer says it is and the provider does not, a person is
    called to check. Nothing that you or the customer say marks it paid."""
    order = _order(ctx, order_ref)
    pending = order.payments.filter(status=Payment.Status.PENDING).first()  # an order has at most one
    thanked = pending is not None and payments.refresh(pending)
    order.refresh_from_db()
    state = _state(ctx, order)
    if thanked:
        ctx.mark_spoken()
        return state | {"note": "The customer has just been thanked. Add nothing."}
    if customer_says_paid and order.paid_at is None:
        tried = _("The customer says that order %(order)s (%(total)s) is paid. It has not been marked as paid.")
        ctx.lead_handoff_with(ctx.business.say("payment_claimed"))
        handoffs.hand_off(ctx, Reason.COMMERCIAL_EXCEPTION, tried % {"order": order, "total": state["total"]})
        return state | {"note": "A person was called to check it, and the customer is being told."}
    if ctx.direct:
        ctx.say("payment_not_due", ref=order.ref)
    return state


def intercept(ctx: TurnContext) -> Call | None:
    """A claim to have paid, or what looks like a receipt, goes to staff whatever the model would make of it."""
    said = plain(ctx.text)
    if not (claims_to_have_paid.says_paid(said) or _sent_a_receipt(ctx, caption=said)):
        return None
    unpaid = list(ctx.conversation.orders.payable().filter(created_at__gte=timezone.now() - RECENT))
    if not unpaid:
        return None
    named = [order for order in unpaid if str(order.ref) in said.split()]
    order = (named or unpaid)[0]
    return Call("check_payment_status", {"order_ref": order.ref, "customer_says_paid": True})


def _sent_a_receipt(ctx: TurnContext, *, caption: str) -> bool:
    with_media = [message for message in ctx.pending if message.kind == Message.Kind.MEDIA]
    if not with_media or not claims_to_have_paid.may_caption_a_receipt(caption):
        return False
    return Attachment.objects.filter(message__in=with_media, content_type__regex="^image/|^application/pdf").exists()


def _order(ctx: TurnContext, ref: int | None) -> Order:
    orders = ctx.conversation.orders.select_related("quote")
    order = orders.first() if ref is None else orders.filter(ref=ref).first()
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such order. Call list_orders.")
    return order


def _state(ctx: TurnContext, order: Order) -> Json:
    total = summaries.shown(order.quote, order.total, ctx.business)
    ctx.vouch(total)
    return {"order_ref": order.ref, "order_status": order.status, "total": total, "paid": order.paid_at is not None}
