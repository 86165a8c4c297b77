"""What the customer and the model are told when a quote is confirmed, or cannot be."""

from decimal import Decimal

from django.utils.translation import gettext as _

from commerce.for_model import refusals, results
from commerce.models import Order, Quote
from commerce.orders import changes, errors, quotes
from commerce.orders.checks import consent
from commerce.orders.in_words import handover, summaries
from commerce.payments import deposits, wording
from common.text import join_filled
from conversations import transitions
from conversations.context import TurnContext
from conversations.models import Conversation, Reason
from skills_app.tools import ErrorType, Json, Staged, ToolError


def read_their_answer(ctx: TurnContext, quote_ref: int) -> None:
    """It may call the checker, so it comes before the tool's transaction. A tap or a bare yes costs no query."""
    if consent.may_need_reading(ctx.pending) and (quote := quotes.current(ctx.conversation)) and quote.ref == quote_ref:
        consent.have_it_read(ctx, quote)


def require_consent(ctx: TurnContext, quote: Quote) -> None:
    if not (quote.is_current and quotes.still_holds(quote, ctx.business)):
        if ctx.direct:
            ctx.say("quote_amends_stale" if quote.amends_id else "quote_stale", ref=quote.amends_id or quote.ref)
        raise ToolError(ErrorType.NOT_ALLOWED, "That quote expired or was replaced. Make a new one.")
    if not consent.given(ctx, quote):
        ask = summaries.asked_again if consent.was_shown(ctx.conversation, quote) else summaries.summary
        ctx.stage(ask(quote, ctx.business))
        advice = (
            "That was no clear yes to the summary, so it is going to them again. Add nothing, unless they asked a "
            "question or want a change: for a change, call quote_order again."
        )
        raise ToolError(ErrorType.NOT_ALLOWED, advice)


def leave_to_staff(ctx: TurnContext, conversation: Conversation, quote: Quote, order: Order) -> Json:
    """A result and not an error, because an error would roll back the call for a person."""
    quote.status = Quote.Status.VOID
    quote.save(update_fields=["status"])
    tried = _("The customer confirmed a change to order %(order)s, but staff had started on it. Nothing was changed.")
    wanted = summaries.for_staff(quote, ctx.business)
    transitions.request_handoff(
        conversation, Reason.COMMERCIAL_EXCEPTION, "\n".join([tried % {"order": order}, *wanted])
    )
    ctx.stage(Staged(ctx.business.say("order_not_amended", ref=order.ref), topic=summaries.CONFIRMATION, durable=True))
    note = "Staff had started on it, so nothing changed. A person was called, and the customer is being told."
    return results.order(ctx, order) | {"changed": False, "note": note}


def leave_credit_to_staff(ctx: TurnContext, conversation: Conversation, quote: Quote, excess: Decimal) -> Json:
    quote.status = Quote.Status.OVER_LIMIT
    quote.save(update_fields=["status"])
    tried = _(
        "The customer confirmed quote %(quote)s on account, which would take them %(excess)s past their credit limit. "
        "Nothing was ordered. You can allow it on the quote's page."
    )
    facts = {"quote": quote, "excess": quote.money(excess, ctx.business)}
    transitions.request_handoff(conversation, Reason.COMMERCIAL_EXCEPTION, tried % facts)
    return over_the_limit(ctx, quote)


def over_the_limit(ctx: TurnContext, quote: Quote) -> Json:
    ctx.stage(
        Staged(ctx.business.say("quote_over_limit", ref=quote.ref), topic=quote.topic, durable=True, fact=quote.status)
    )
    note = (
        "It is over their credit limit, so nothing was ordered. A person will decide, and the customer is being told."
    )
    return {"quote_ref": quote.ref, "ordered": False, "note": note}


def confirmation(ctx: TurnContext, order: Order, quote: Quote) -> Staged:
    business = ctx.business
    key = "order_amended" if quote.amends_id else "order_created"
    parts = [
        business.say(key, ref=order.ref, total=order.money(order.total, business)),
        summaries.weighing(quote, order.lines.select_related("product"), business),
        summaries.money_left(order, business),
        summaries.cash_and_change(order, business),
        handover.where_and_when(order, business),
    ]
    pays_now = order.is_paid_upfront or (deposits.awaited(order) and not order.must_be_paid_in_person)
    can_pay_now = order.is_payable and pays_now and ctx.offers("payments")
    return Staged(
        join_filled("\n", parts),
        [wording.pay_button(order, business)] if can_pay_now else [],
        topic=summaries.CONFIRMATION,
        durable=True,
        fact=f"{order.ref}:{order.version}",
    )


def add_details(ctx: TurnContext, order: Order, *, note: str, payment: str, pays_with: Decimal | None) -> Json:
    business = ctx.business
    if not (note.strip() or payment or pays_with):
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Give `note`, `payment` or `pays_with`.")
    if (payment or pays_with) and not order.is_payable:
        raise ToolError(ErrorType.NOT_ALLOWED, "Nothing is left to pay on that order.")
    try:
        if (quote := quotes.current(ctx.conversation)) and quote.amends_id == order.ref:
            raise errors.NeedsANewSummary  # that one would undo this
        changes.add_details(order, business, note=note, payment=payment, pays_with=pays_with)
    except errors.NotAllowed:
        raise ToolError(ErrorType.NOT_ALLOWED, "That order is delivered or cancelled.") from None
    except errors.CannotQuote as error:
        raise refusals.of(ctx, error) from None
    lines = [business.say("order_noted", ref=order.ref), f"📝 {order.note}" if note.strip() else ""]
    if payment or pays_with:
        method = business.say("quote_payment", payment=order.payment_name) if order.payment_name else ""
        lines += [method, summaries.cash_and_change(order, business)]
    ctx.stage(Staged(join_filled("\n", lines), durable=True))
    return results.order(ctx, order) | {"note": "They are being told. Do not repeat it."}
