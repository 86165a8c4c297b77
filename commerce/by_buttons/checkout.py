"""The steps from a full cart to the usual summary: delivery, address, time and way of paying."""

import dataclasses
from datetime import date
from decimal import Decimal

from commerce.by_buttons import answers, state
from commerce.by_buttons.state import Action, Awaited, Step
from commerce.models import DeliveryOption, PaymentMethod, Quote
from commerce.orders import errors, estimates, quotes
from commerce.orders.estimates import Request
from commerce.orders.in_words import handover, summaries
from common.text import join_filled
from conversations import channels
from conversations.context import TurnContext
from conversations.turns import menu
from skills_app.tools import Staged


def ask_delivery(ctx: TurnContext, step: Step) -> Staged:
    offered = list(DeliveryOption.objects.all())
    if not offered:
        return Staged(ctx.business.say("cart_needs_a_person"), [menu.person_option(ctx)])
    lines = [ctx.business.say("cart_which_delivery"), *answers.deliveries(offered, ctx.business)]
    choices = [(option.name, step.then(Action.DELIVER, delivery=option.code)) for option in offered]
    return state.message(lines, [*choices, (ctx.business.say("cart_show"), step.then(Action.CART))])


def deliver(ctx: TurnContext, step: Step) -> Staged:
    """Checks the minimum, so that nobody types an address for nothing, and then asks for the address.

    Whatever they type is shown back before it is used, because it may be no address at all.
    """
    say = ctx.business.say
    try:
        estimate = estimates.estimate(ctx.client, Request(items=step.items, delivery=step.delivery), ctx.business)
    except (errors.UnknownDelivery, errors.NoDeliveryOptions):
        return ask_delivery(ctx, step)
    other_ways = [(say("cart_other_delivery"), step.then(Action.ASK_DELIVERY, delivery=step.delivery))]
    if estimate.priced.shortfall:
        short = say("cart_under_minimum", total=ctx.business.money(estimate.priced.shortfall))
        return state.message([short], [(say("cart_more"), step.then(Action.BROWSE)), *other_ways])
    if not (estimate.option and estimate.option.needs_address):
        return quote(ctx, step)
    pickups = [option for option in DeliveryOption.objects.all() if option.is_pickup]
    if len(pickups) == 1:  # with several, "another delivery" lists them
        other_ways.append((say("cart_pickup"), step.then(Action.DELIVER, delivery=pickups[0].code)))
    if address := step.address or ctx.client.delivery_address:
        there = (
            say("cart_that_address"),
            step.then(Action.QUOTE, delivery=step.delivery, address=address, pin=step.pin),
        )
        return state.message([say("cart_known_address", address=address)], [there, *other_ways], Awaited.ADDRESS)
    if channels.of(ctx.conversation).can_ask_for_a_location:
        other_ways.append((say("cart_use_location"), step.then(Action.ASK_LOCATION, delivery=step.delivery)))
    return state.message([say("cart_which_address")], other_ways, Awaited.ADDRESS)


def ask_location(ctx: TurnContext, step: Step) -> Staged:
    """WhatsApp shows no other button beside the one for a location. This hidden option carries the cart on."""
    carries_on = [(ctx.business.say("cart_other_delivery"), step.then(Action.ASK_DELIVERY, delivery=step.delivery))]
    question = state.message([ctx.business.say("cart_send_location")], carries_on, Awaited.ADDRESS)
    return dataclasses.replace(question, asks_for_a_location=True)


def quote(ctx: TurnContext, step: Step) -> Staged:
    """Sends the summary, once they have answered whatever must be asked about paying."""
    conversation = ctx.lock()
    request = Request(
        items=step.items,
        delivery=step.delivery,
        address=step.address,
        pin=step.pin,
        day=date.fromisoformat(step.day) if step.day else None,
        slot=step.slot,
        payment=step.payment or "",
        pays_with=Decimal(step.pays_with) if step.pays_with else None,
    )
    try:
        checked = quotes.checked(conversation, request, ctx.business).quote
        question = _ask_payment(ctx, step, request, checked) if step.payment is None else _ask_cash(ctx, step, checked)
        return question or summaries.summary(quotes.create(conversation, request, ctx.business), ctx.business)
    except errors.NotThen as refusal:
        return _offer_another_time(ctx, step, refusal)
    except errors.CashWillNotDo:
        return state.after(ctx.business.say("cart_cash_short"), quote(ctx, step.but(pays_with=None)))
    except errors.UnknownPaymentMethod:
        return quote(ctx, step.but(payment=None))
    except (errors.UnderMinimum, errors.AddressNeeded, errors.UnknownDelivery, errors.NoDeliveryOptions):
        return deliver(ctx, step)
    except errors.OutsideTheZone as refusal:
        notice = ctx.business.say("cart_another_zone" if refusal.codes else "cart_too_far")
        return state.after(notice, ask_delivery(ctx, step))
    except (errors.DateNotOffered, errors.SlotNotOffered, errors.OutsideHours):
        if step.day:  # the time that they were offered has passed
            return quote(ctx, step.but(day="", slot=""))
        return state.after(ctx.business.say("cart_no_date"), ask_delivery(ctx, step))


def _offer_another_time(ctx: TurnContext, step: Step, refusal: errors.NotThen) -> Staged:
    business = ctx.business
    lines = [business.say("cart_not_now" if refusal.limits else "cart_sold_out", product=refusal.name)]
    choices = [(business.say("cart_without_it"), step.then(Action.REMOVE, sku=refusal.key))]
    if refusal.soonest:
        day, slot = refusal.soonest
        when = join_filled(" · ", [handover.day_in_words(day, business.reply_language), slot])
        lines.append(business.say("cart_soonest", when=when))
        choices.append((business.say("cart_for_then"), step.but(action=Action.QUOTE, day=str(day), slot=slot)))
    return state.message(lines, choices)


def _ask_cash(ctx: TurnContext, step: Step, checked: Quote) -> Staged | None:
    """For a delivery within minutes, so that whoever takes it has the change."""
    is_paid_at_the_door = checked.payment_timing == PaymentMethod.Timing.ON_DELIVERY and not checked.is_pickup
    if step.pays_with is not None or not (checked.minutes and is_paid_at_the_door):
        return None
    say = ctx.business.say
    no_change = (say("cart_no_change"), step.but(action=Action.QUOTE, pays_with=""))
    return state.message([say("cart_which_cash", total=ctx.business.money(checked.total))], [no_change], Awaited.CASH)


def _ask_payment(ctx: TurnContext, step: Step, request: Request, plain: Quote) -> Staged | None:
    """Each way that they may pay, with its total. None if all cost the same, unless it is due within minutes."""
    business = ctx.business
    category_id = ctx.client.category_id
    methods = [one for one in PaymentMethod.objects.all() if one.suits(category_id, is_delivered=not plain.is_pickup)]
    if not any(method.percent or plain.minutes for method in methods):
        return None
    names = {method.code: method.name for method in methods}
    if all(method.percent or method.timing == PaymentMethod.Timing.ON_ACCOUNT for method in methods):
        names[""] = business.say("cart_other_payment")
    lines = [business.say("cart_which_payment")]
    for code, name in names.items():
        total = estimates.estimate(ctx.client, request.but(payment=code), business).quote.total
        lines.append(f"• {name}: {business.money(total)}")
    choices = [(name, step.but(action=Action.QUOTE, payment=code)) for code, name in names.items()]
    return state.message(lines, choices)
