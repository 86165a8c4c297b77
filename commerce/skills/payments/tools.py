import re
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from commerce import payments
from commerce.models import Order, Payment, Shop
from commerce.orders import summaries
from commerce.payments.providers.base import ProviderError
from common.text import plain
from conversations.context import TurnContext
from conversations.models import Attachment, Message, Reason
from conversations.turns import handoffs
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, skill_tool

RECENT = timedelta(days=30)
SAYS_PAID = re.compile(
    r"\b(?<!no )(?<!no te )(?<!no lo )(?<!not )(?<!haven t )(?:"
    r"(?:ya|recien|listo|ahi) (?:te |les |le |lo )?(?:pague|pagamos|abone|transferi|deposite"
    r"|he pagado|esta pag(?:ad)?o)"
    r"|transferi|deposite|acabo de (?:pagar|abonar|transferir|depositar)|(?:hice|realice) "
    r"(?:el pago|la transferencia)"
    r"|(?:pago|transferencia) (?:hech[oa]|realizad[oa]|enviad[oa])"
    r"|(?:adjunto|mando|envio|paso|va) (?:el )?comprobante"
    r"|(?:i|we) (?:ve |have )?(?:already |just )?(?:paid|transferred|sent the (?:money|payment))"
    r"|payment (?:sent|made|done)"
    r")\b|^(?:pague|pagado|paid)$"
)
RECEIPT_CAPTION = re.compile(
    r"^$|\b(?:comprobante|recibo|pag\w+|transfer\w+|listo|ahi|aca|aqui"
    r"|receipt|pay\w*|paid|here|pdf)\b"
)


@skill_tool({"order_ref": {"type": "integer"}}, writes=True, external=True, timeout=20)
def create_payment_link(ctx: TurnContext, order_ref: int) -> Json:
    """Sends the customer the way to pay one of their orders: a link, or the bank details. The amount is the order's."""
    order, business = _order(ctx, order_ref), ctx.business
    if not order.is_payable:
        if ctx.direct:
            ctx.say("payment_not_due", ref=order.ref)
        raise ToolError(ErrorType.NOT_ALLOWED, "That order is already paid, or cancelled.", **_state(ctx, order))
    try:
        payment = payments.request(order, business)
    except ProviderError as error:
        raise ToolError(ErrorType.TOOL_FAILURE, "The payment provider did not answer. Try once more.") from error
    state, details = _state(ctx, order), Shop.current().bank_details
    if not payment.url and not details:
        handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, _("The customer wants to pay, and no bank details are set up."))
        return state | {"note": "There is no way to pay set up. A person was called and the customer is being told."}
    key = "payment_link" if payment.url else "payment_transfer"
    text = business.say(key, ref=order.ref, total=state["total"], url=payment.url, details=details)
    ctx.stage(Staged(text, topic=f"pay-{order.ref}", durable=True))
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
    thanked = any([payments.refresh(payment) for payment in order.payments.filter(status=Payment.Status.PENDING)])  # noqa: C419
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
    with_media = [message for message in ctx.pending if message.kind == Message.Kind.MEDIA]
    if not SAYS_PAID.search(said):
        files = Attachment.objects.filter(message__in=with_media, content_type__regex="^image/|^application/pdf")
        if not (with_media and RECEIPT_CAPTION.search(said) and files.exists()):
            return None
    unpaid = ctx.conversation.orders.filter(paid_at=None, created_at__gte=timezone.now() - RECENT)
    orders = list(unpaid.exclude(status=Order.Status.CANCELLED))
    order = next((order for order in orders if str(order.ref) in said.split()), orders[0] if orders else None)
    return Call("check_payment_status", {"order_ref": order.ref, "customer_says_paid": True}) if order else None


def _order(ctx: TurnContext, ref: int | None) -> Order:
    orders = ctx.conversation.orders.select_related("quote")
    order = (orders if ref is None else orders.filter(ref=ref)).first()
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such order. Call list_orders.")
    return order


def _state(ctx: TurnContext, order: Order) -> Json:
    total = summaries.shown(order.quote, order.total, ctx.business)
    ctx.vouch(total)
    return {"order_ref": order.ref, "order_status": order.status, "total": total, "paid": order.paid_at is not None}
