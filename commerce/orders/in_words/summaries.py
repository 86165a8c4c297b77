"""A sale in words: the summary that the customer confirms, news of an order, and the lines that staff read."""

from collections.abc import Iterable
from decimal import Decimal

from babel.dates import format_skeleton

from commerce import quantities
from commerce.models import Account, Order, Quote, Shop, SoldLine
from commerce.orders.in_words import handover
from commerce.payments import deposits
from common.text import join_filled
from conversations import options
from conversations.models import Business
from skills_app.tools import Option, Staged, Topic

# Its kind is a quote's, so it takes the place of a summary that was staged earlier in the turn.
CONFIRMATION = Topic(Quote.TOPIC, "confirmed")


def priced_lines(quote: Quote | Order, business: Business, lines: Iterable[SoldLine] | None = None) -> list[str]:
    """The items, each saving, how it is paid and delivered, and last the total. `lines` are for an unsaved quote."""
    sale = quote
    parts = [text for line in (sale.lines.all() if lines is None else lines) for text in _item(sale, line, business)]
    parts += [f"🏷️ {saving.name}: -{sale.money(saving.amount, business)}" for saving in sale.savings]
    if sale.payment_name:
        parts.append(business.say("quote_payment", payment=_payment(sale, business)))
    if paying := cash_and_change(sale, business):
        parts.append(paying)
    if deposit := deposits.awaited(sale):
        now, later = (sale.money(amount, business) for amount in (deposit, sale.total - deposit))
        parts.append(business.say("quote_deposit", total=now, due=later))
    if sale.discount_lost:
        parts.append(business.say("quote_discount_lost"))
    if sale.delivery_name:
        charge = sale.money(sale.delivery_price, business) if sale.delivery_price else business.say("quote_free")
        parts.append(business.say("quote_delivery", delivery=f"{sale.delivery_name} ({charge})"))
    if sale.address:
        parts.append(f"📍 {sale.address}" + (f" ({business.say('quote_pin')})" if sale.pin else ""))
    if moment := handover.when(sale, business.reply_language):
        parts.append(f"🗓️ {moment}")
    if sale.minutes and not sale.due_at and not sale.delivery_slot:
        parts.append(business.say("quote_minutes", minutes=sale.minutes))
    elif sale.due_at and (at := f"{sale.due_at.astimezone(business.zone):%H:%M}") != sale.delivery_slot:
        parts.append(business.say("quote_due", time=at))
    if sale.note:
        parts.append(f"📝 {sale.note}")
    parts.append(business.say("quote_total", total=sale.money(sale.total, business)))
    return parts


def for_staff(quote: Quote | Order, business: Business, lines: Iterable[SoldLine] | None = None) -> list[str]:
    """In the business's own language, and without WhatsApp's marks for bold."""
    *parts, total = priced_lines(quote, business.speaking(business.language), lines)
    return [*parts, total.replace("*", "")]


def summary(quote: Quote, business: Business) -> Staged:
    until = quote.expires_at.astimezone(business.zone)
    deadline = f"{format_skeleton('MMMMd', until, locale=business.reply_language)}, {until:%H:%M}"
    if quote.amends_id:
        title = business.say("quote_amends_title", ref=quote.amends_id)
        question = business.say("quote_amends_question", until=deadline)
    else:
        title = business.say("quote_title", ref=quote.ref)
        question = business.say("quote_question", until=deadline)
    text = join_filled("\n", [title, *priced_lines(quote, business), Shop.current().quote_note, question])
    return Staged(text, _buttons(quote, business), topic=quote.topic)


def asked_again(quote: Quote, business: Business) -> Staged:
    """For somebody who gave no clear answer. It has the lines, because they may believe that one has changed."""
    key = "quote_amends_again" if quote.amends_id else "quote_again"
    question = business.say(key, ref=quote.amends_id or quote.ref, total=quote.money(quote.total, business))
    *lines, _total = priced_lines(quote, business)
    return Staged("\n".join([*lines, question]), _buttons(quote, business), topic=quote.topic)


def reminder(quote: Quote, business: Business) -> Staged:
    text = business.say("quote_reminder", ref=quote.ref, total=quote.money(quote.total, business))
    return Staged(text, _buttons(quote, business), topic=quote.topic)


def confirm_id(quote: Quote) -> str:
    return f"confirm_{quote.ref}"


def change_id(quote: Quote) -> str:
    return f"change_{quote.ref}"


def news(order: Order, heading: str, business: Business) -> str:
    """The whole order as it now stands, under the fixed reply with that key."""
    parts = [business.say(heading, ref=order.ref), *priced_lines(order, business), money_left(order, business)]
    return join_filled("\n", parts)


def money_left(order: Order, business: Business) -> str:
    """What is still to pay, or left over, when that is not simply the total."""
    if not order.amount_paid:
        return ""
    if order.due:
        paid = order.money(order.amount_paid, business)
        return business.say("order_part_paid", paid=paid, due=order.money(order.due, business))
    balance = Account.of(order.conversation.client_id, order.currency).balance
    if balance < 0:
        return business.say("order_paid_with_credit_left", credit=order.money(-balance, business))
    return business.say("order_fully_paid")


def cash_and_change(sale: Quote | Order, business: Business) -> str:
    if sale.pays_with is None or sale.change is None:
        return ""
    cash, change = (sale.money(amount, business) for amount in (sale.pays_with, sale.change))
    return business.say("quote_cash" if sale.change else "quote_cash_exact", cash=cash, change=change)


def percent(value: Decimal, business: Business) -> str:
    return f"{quantities.show(abs(value), business.locale)}%"


def _buttons(quote: Quote, business: Business) -> list[Option]:
    confirm = options.call(confirm_id(quote), business.say("quote_confirm"), "create_order", quote_ref=quote.ref)
    confirm["on_yes"] = True
    return [confirm, {"id": change_id(quote), "title": business.say("quote_change")}]


def _item(sale: Quote | Order, line: SoldLine, business: Business) -> list[str]:
    each = join_filled("/", [sale.money(line.unit_price, business), line.measure])
    return [f"• {line.described(business.locale)} ({each}): {sale.money(line.total, business)}", *line.details]


def _payment(sale: Quote | Order, business: Business) -> str:
    """Such as "Efectivo (-10%): -$ 980,00"."""
    if not sale.payment_adjustment:
        return sale.payment_name
    sign = "-" if sale.payment_adjustment < 0 else "+"
    amount = sale.money(abs(sale.payment_adjustment), business)
    return f"{sale.payment_name} ({sign}{percent(sale.payment_percent, business)}): {sign}{amount}"
