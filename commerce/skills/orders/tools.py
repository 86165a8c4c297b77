"""The tools and hooks of the orders skill. The tools that are imported here belong to it too."""

import contextlib
import dataclasses
from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from commerce import goods
from commerce.by_buttons import answers, state, steps, their_orders, typed
from commerce.catalogue_tools import (
    search_products,  # noqa: F401
    send_price_list,  # noqa: F401
    send_product_photo,  # noqa: F401
)
from commerce.for_model import arguments, confirming, facts, products, refusals, results, seen, terms
from commerce.for_model.arguments import AN_ORDER, PAYMENT, PAYS_WITH
from commerce.models import Order, Quote
from commerce.orders import changes, credit, errors, estimates, lifecycle, quotes, repeats, requests
from commerce.orders.checks import scheduling
from commerce.orders.errors import CannotQuote
from commerce.orders.estimates import Request
from commerce.orders.in_words import summaries
from common.text import join_filled, plain
from conversations import options
from conversations.context import TurnContext
from conversations.evidence import Evidence
from conversations.models import Conversation
from conversations.prompt import quoted
from conversations.turns import episode, menu
from conversations.wording import intents
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, skill_tool, text_parameter

MOST_ORDERS = 30
MOST_ORDERS_IN_THE_PROMPT = 3
LISTED_FOR = timedelta(days=30)
SUMMARY_GOES_OUT = {"note": "The summary goes out with this turn. Do not repeat it."}


@skill_tool({"step": {"type": "object"}}, writes=True, for_buttons=True, per_minute=60)
def order_by_buttons(ctx: TurnContext, step: Json) -> Json:
    """One step of browsing and ordering with no model."""
    taken = state.STORED_STEP.validate_python(step)
    if taken.action not in state.ONLY_LOOKING:
        quotes.void_open(ctx.lock())
    ctx.stage(steps.take(ctx, taken))
    return {"sent": True}


@skill_tool({"topic": {"enum": list(answers.TOPICS)}}, for_buttons=True)
def answer_from_settings(ctx: TurnContext, topic: str) -> Json:
    """Tells the customer of the delivery options, or the ways of paying."""
    ctx.stage(Staged(answers.text(ctx, topic), [menu.person_option(ctx)]))
    return {"sent": True}


@skill_tool(
    {
        "items": arguments.ITEMS,
        "delivery": text_parameter("A delivery option's code.", 100, nullable=True),
        "payment": PAYMENT,
    },
    per_minute=60,
)
def price_items(ctx: TurnContext, items: list[Json], delivery: str | None = None, payment: str | None = None) -> Json:
    """Works out totals, savings, unit prices and what is missing for a minimum or free delivery, exactly as a quote
    would. It stores and sends nothing. Use it for any figure that you would otherwise calculate."""
    request = Request(items=arguments.wanted(items), delivery=delivery or "", payment=payment or "")
    seen.keep_basket(ctx, request)
    try:
        return results.estimate(ctx, estimates.estimate(ctx.client, request, ctx.business))
    except CannotQuote as error:
        raise refusals.of(ctx, error) from None


@skill_tool(
    {
        "items": arguments.ITEMS,
        "only_changes": {
            "anyOf": [{"type": "boolean"}, {"type": "null"}],
            "description": "To change their last quote, or the order in `amends`. `items` then has only the lines to "
            "add or change, each with its new quantity, or 0 to remove it. A line is known by its SKU, options and "
            "note together. Whatever you leave out stays as it is.",
        },
        "delivery": text_parameter(
            "The code of the delivery option that the customer chose. A new order needs it.", 100, nullable=True
        ),
        "address": text_parameter("Where to deliver, if that option needs it.", 300, nullable=True),
        "use_pin": {
            "anyOf": [{"type": "boolean"}, {"type": "null"}],
            "description": "Whether the last location that they sent is where it goes.",
        },
        "payment": PAYMENT,
        "pays_with": PAYS_WITH,
        "deposit": arguments.deposit_parameter,
        "date": text_parameter("The day that they want it, as YYYY-MM-DD. Null is the soonest.", 10, nullable=True),
        "slot": text_parameter(
            "One of that delivery option's slots. If it has none, and is a pickup or takes minutes, a time such as "
            "16:00. Null is the soonest.",
            60,
            nullable=True,
        ),
        "note": text_parameter("Anything else that they ask of staff, in their words.", 500, nullable=True),
        "amends": {
            **AN_ORDER,
            "description": "To change an order that is placed, its order_ref. What you leave null stays as it is.",
        },
    },
    writes=True,
    replaces=True,
    last_word=True,
)
def quote_order(
    ctx: TurnContext,
    items: list[Json],
    delivery: str | None = None,
    address: str | None = None,
    payment: str | None = None,
    date: str | None = None,
    slot: str | None = None,
    note: str | None = None,
    amends: int | None = None,
    use_pin: bool | None = None,
    deposit: float | None = None,
    pays_with: float | None = None,
    only_changes: bool | None = None,
) -> Json:
    """Prices the whole order and sends the customer its summary with Confirm and Change buttons. It replaces any
    earlier quote, even if it is refused. Then wait for their answer."""
    conversation = ctx.lock()
    with _ending_the_open_quote_if_refused(conversation):
        request = _starting_point(conversation, amends, only_changes=bool(only_changes))
        request = request.but(items=arguments.wanted(items, changing=request.items if only_changes else ()))
        if delivery:
            request = request.delivered_by(delivery)
        given = arguments.destination(ctx, address, use_pin, has_an_address=bool(request.address))
        given |= {"payment": payment, "pays_with": arguments.amount(ctx, pays_with)}
        given |= {"deposit": arguments.amount(ctx, deposit)}
        given |= {"day": arguments.day(date), "slot": slot, "note": note}
        quote = _quote(
            ctx, conversation, request.but(**{name: value for name, value in given.items() if value is not None})
        )
    ctx.stage(summaries.summary(quote, ctx.business))
    return results.quote(ctx.business, quote) | SUMMARY_GOES_OUT


@skill_tool(
    {"order_ref": {**AN_ORDER, "description": "Null for their last order."}}, writes=True, replaces=True, last_word=True
)
def repeat_order(ctx: TurnContext, order_ref: int | None = None) -> Json:
    """For "the same as last time". Quotes an earlier order again at today's prices, however old it is, and sends the
    summary. If they want anything different, use quote_order."""
    conversation = ctx.lock()
    with _ending_the_open_quote_if_refused(conversation):
        order = conversation.orders.live().first() if order_ref is None else _order(conversation, order_ref)
        if order is None:
            if ctx.direct:
                ctx.say("repeat_none")
            raise ToolError(ErrorType.NOT_FOUND, "This customer has never ordered. Ask what they want.")
        repeat = repeats.of(order)
        if not repeat.request.items:
            raise _cannot_repeat(ctx, order, ToolError(ErrorType.NOT_ALLOWED, "None of it can be sold now."))
        try:
            quote = _quote(ctx, conversation, repeat.request)
        except ToolError as refusal:
            raise _cannot_repeat(ctx, order, refusal) from None
    left_out = [line.label for line in repeat.left_out]
    summary = summaries.summary(quote, ctx.business)
    warning = ctx.business.say("repeat_left_out", products=", ".join(left_out)) if left_out else ""
    ctx.stage(dataclasses.replace(summary, text=join_filled("\n", [warning, summary.text])))
    return results.quote(ctx.business, quote) | {"left_out": left_out} | SUMMARY_GOES_OUT


@skill_tool(
    {"quote_ref": {"type": "integer"}},
    writes=True,
    with_staff=True,
    last_word=True,
    before=confirming.read_their_answer,
)
def create_order(ctx: TurnContext, quote_ref: int) -> Json:
    """Turns a quote into an order, or applies the change that it holds, and sends the confirmation. It works only when
    the customer's latest message is a clear yes to that quote, with no change or condition."""
    conversation = ctx.lock()
    business = ctx.business
    quote = conversation.quotes.filter(ref=quote_ref).first()
    if quote is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such quote.")
    if quote.status == Quote.Status.CONFIRMED:
        order = quote.amends or quote.order
        ctx.stage(Staged(business.say("order_exists", ref=order.ref), topic=options.COURTESY))
        return results.order(ctx, order)
    if quote.status == Quote.Status.OVER_LIMIT:
        return confirming.over_the_limit(ctx, quote)
    confirming.require_consent(ctx, quote)
    if quote.amends and not changes.can_amend(quote):
        return confirming.leave_to_staff(ctx, conversation, quote, quote.amends)
    if not quote.user_id and (excess := credit.excess(ctx.client, quote, in_place_of=quote.amends)):
        return confirming.leave_credit_to_staff(ctx, conversation, quote, excess)
    scheduling.date_if_closed(quote, business)
    try:
        place = changes.amend if quote.amends else lifecycle.create
        order = place(conversation, quote, business)
    except errors.OutOfStock as product:
        if ctx.direct:
            ctx.say("quote_amends_sold_out" if quote.amends else "quote_sold_out", product=product)
        raise ToolError(ErrorType.NOT_ALLOWED, f"{product} ran out. Offer another quantity or product.") from None
    ctx.stage(confirming.confirmation(ctx, order, quote))
    episode.end_after_a_silence(ctx)
    return results.order(ctx, order) | {"note": "The confirmation goes out with this turn. Do not repeat it."}


@skill_tool(
    {
        "order_ref": {**AN_ORDER, "description": "Null for their latest that is under way."},
        "note": text_parameter("For staff, in their words. It is added to the order's note.", 300, nullable=True),
        "payment": PAYMENT,
        "pays_with": PAYS_WITH,
    },
    writes=True,
    last_word=True,
)
def note_on_order(
    ctx: TurnContext,
    order_ref: int | None = None,
    note: str | None = None,
    payment: str | None = None,
    pays_with: float | None = None,
) -> Json:
    """Adds a note, how they will pay, or the cash that they will pay with to an order that is already placed, and
    tells them, with the change. It needs no confirmation, and changes no product, address, time or total."""
    conversation = ctx.lock()
    order = conversation.orders.under_way().first() if order_ref is None else _order(conversation, order_ref)
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "They have no order under way. For a quote, call quote_order again.")
    return confirming.add_details(
        ctx, order, note=note or "", payment=(payment or "").strip(), pays_with=arguments.amount(ctx, pays_with)
    )


@skill_tool()
def list_orders(ctx: TurnContext) -> Json:
    """Lists this customer's orders of the last 30 days in every state, newest first. If there are none, it gives
    their last order, however old."""
    recent = ctx.conversation.orders.filter(created_at__gte=timezone.now() - LISTED_FOR)
    found = list(recent.prefetch_related("lines")[: MOST_ORDERS + 1])
    if ctx.direct:
        ctx.stage(their_orders.listed(ctx, found))
    result = {"orders": [results.order(ctx, one) for one in found[:MOST_ORDERS]], "more": len(found) > MOST_ORDERS}
    if not found and (last := ctx.conversation.orders.live().first()):
        result["last_order"] = results.past_order(ctx.business, last)
    return result


@skill_tool({"order_ref": {"type": "integer"}}, writes=True)
def cancel_order(ctx: TurnContext, order_ref: int) -> Json:
    """Cancels one of this customer's orders when they ask, unless staff have started on it."""
    conversation = ctx.lock()
    order = _order(conversation, order_ref)
    try:
        lifecycle.cancel_for_customer(conversation, order, ctx.business)
    except errors.NotAllowed:
        if ctx.direct:
            ctx.stage(their_orders.too_late_to_cancel(ctx, order))
        raise ToolError(ErrorType.NOT_ALLOWED, "Staff have started on it. Only a person can cancel it now.") from None
    if ctx.direct:
        ctx.stage(Staged(ctx.business.say("order_cancelled", ref=order.ref), durable=True))
    return results.order(ctx, order)


@skill_tool({"order_ref": {"type": "integer"}}, for_buttons=True)
def ask_before_cancelling(ctx: TurnContext, order_ref: int) -> Json:
    """Shows the order whose Cancel was tapped, with a button that does cancel it."""
    ctx.stage(their_orders.ask_before_cancelling(ctx, _order(ctx.conversation, order_ref)))
    return {"sent": True}


def applies() -> bool:
    return goods.are_sold()


def shared_context() -> str:
    return terms.for_everybody()


def evidence(ctx: TurnContext, text: str) -> Evidence:
    return facts.about_selling(ctx, text)


def context(ctx: TurnContext) -> str:
    parts = [terms.for_their_category(ctx), products.text(ctx)]
    if pin := arguments.latest_pin(ctx):
        parts.append(terms.about_their_pin(ctx, pin.coordinates))
    if quote := quotes.current(ctx.conversation):
        parts.append(f"Their open quote: {quoted(results.quote(ctx.business, quote))}")
        if not any(message.topic == quote.topic for message in ctx.earlier) and not quotes.was_sent(quote):
            parts.append("They have not been sent that quote, so they cannot be saying yes to it.")
    since = timezone.now() - LISTED_FOR
    theirs = Order.objects.most_relevant(ctx.conversation, since=since, most=MOST_ORDERS_IN_THE_PROMPT)
    under_way = [order for order in theirs if order.status not in Order.FINAL and order.created_at >= since]
    parts += [f"An order of theirs that is already placed: {quoted(results.order(ctx, order))}" for order in under_way]
    if any(order.status == Order.Status.NEW for order in under_way):
        parts.append(
            "To add to a `new` order or change it, call quote_order with `amends` and `only_changes`. "
            "Leave `amends` out only when they ask for a separate order."
        )
    if theirs and not under_way:
        parts.append(f"Their last order: {quoted(results.past_order(ctx.business, theirs[0]))}")
    return join_filled("\n", parts)


def intercept(ctx: TurnContext) -> Call | None:
    """A number or a note typed in answer to a step of ordering by buttons needs no model."""
    return typed.answer_to_a_question(ctx)


def without_model(ctx: TurnContext) -> Call | None:
    quote = quotes.current(ctx.conversation)
    confirm = (
        Call("create_order", {"quote_ref": quote.ref}) if quote and state.latest_message(ctx.earlier) is None else None
    )
    if confirm and intents.is_affirmative(ctx.text):
        return confirm
    if call := typed.giving_up(ctx):
        return call
    if requests.asks_for_the_same_again(ctx.text):
        return Call("repeat_order")
    if requests.asks_for_their_orders(ctx.text) and not requests.wants_to_order(ctx.text):
        return Call("list_orders")
    if requests.asks_where_it_is(ctx.text) and ctx.conversation.orders.under_way().exists():
        return Call("list_orders")
    if requests.asks_for_the_list(ctx.text):
        return Call("send_price_list")
    # After "sí, pero…" or "bueno, chau", trying to confirm shows them the summary again, with its buttons.
    begins_with_a_yes = intents.is_affirmative(plain(ctx.text).partition(" ")[0])
    return typed.call_for(ctx, quote) or (confirm if begins_with_a_yes else None)


def unfinished(ctx: TurnContext) -> bool:
    return quotes.current(ctx.conversation) is not None


@contextlib.contextmanager
def _ending_the_open_quote_if_refused(conversation: Conversation) -> Iterator[None]:
    """They have asked for something else, so the summary that they were sent is no longer what they want."""
    try:
        yield
    except ToolError as refusal:
        quote = quotes.current(conversation)
        if quote is None or not quotes.was_sent(quote):
            raise
        quotes.void_open(conversation)
        refusal.result["note"] = f"Quote {quote.ref} has ended. If they want it after all, quote it again."
        raise refusal.keeping_writes() from None


def _starting_point(conversation: Conversation, amends: int | None, *, only_changes: bool) -> Request:
    """What quote_order's arguments are applied to: nothing, the order that it amends, or their last quote."""
    order = None if amends is None else _order(conversation, amends)
    quote = quotes.last_unconfirmed(conversation) if only_changes else None
    if quote and (order is None or (quote.amends_id == order.ref and quote.is_current)):
        return Request.again(quote)
    if order:
        return Request.like(order)
    if only_changes:
        advice = "They have no quote to change. Give `amends` for an order, or quote everything without `only_changes`."
        raise ToolError(ErrorType.NOT_FOUND, advice)
    return Request(items=[])


def _quote(ctx: TurnContext, conversation: Conversation, request: Request) -> Quote:
    try:
        return quotes.create(conversation, request, ctx.business)
    except CannotQuote as error:
        seen.keep_basket(ctx, request)
        raise refusals.of(ctx, error) from None


def _order(conversation: Conversation, ref: int) -> Order:
    order = conversation.orders.filter(ref=ref).first()
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such order. Call list_orders.")
    return order


def _cannot_repeat(ctx: TurnContext, order: Order, error: ToolError) -> ToolError:
    """With the order's items, so that the model can quote them in another way."""
    if ctx.direct:
        ctx.say("repeat_impossible", ref=order.ref)
    error.result["order"] = results.past_order(ctx.business, order)
    return error
