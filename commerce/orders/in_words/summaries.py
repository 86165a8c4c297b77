"""A sale in words: the summary that the customer confirms, news of an order, and the lines that staff read."""

from collections.abc import Iterable
from decimal import Decimal

from babel.dates import format_skeleton
from django.utils import timezone

from commerce import quantities
from commerce.models import Account, Line, Order, Quote, Shop, SoldLine
from commerce.orders.in_words import handover, items
from commerce.payments import deposits
from common.text import join_filled
from conversations import options
from conversations.models import Business, Message
from skills_app.tools import Option, Staged, Topic

# Its kind is a quote's, so it takes the place of a summary that was staged earlier in the turn.
CONFIRMATION = Topic(Quote.TOPIC, "confirmed")


def priced_lines(quote: Quote | Order, business: Business, lines: Iterable[SoldLine] | None = None) -> list[str]:
    """The items, the terms, and last the total. `lines` are for an unsaved quote."""
    sold = list(quote.lines.all() if lines is None else lines)
    return [*items.listed(quote, sold, business), *_terms(quote, business), _total(quote, business)]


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
    lines = list(quote.lines.select_related("product"))
    goods = [title, *_items_of(quote, lines, business)]
    notes = [weighing(quote, lines, business), Shop.current().quote_note]
    closing = [*_terms(quote, business), _total(quote, business), *notes, question]
    text = "\n\n".join(join_filled("\n", paragraph) for paragraph in (goods, closing))
    return Staged(text, _buttons(quote, business), topic=quote.topic)


def asked_again(quote: Quote, business: Business) -> Staged:
    """For somebody who gave no clear answer. It has the lines, because they may believe that one has changed."""
    key = "quote_amends_again" if quote.amends_id else "quote_again"
    question = business.say(key, ref=quote.amends_id or quote.ref, total=quote.money(quote.total, business))
    lines = list(quote.lines.select_related("product"))
    parts = [
        *items.listed(quote, lines, business),
        *_terms(quote, business),
        weighing(quote, lines, business),
        question,
    ]
    return Staged(join_filled("\n", parts), _buttons(quote, business), topic=quote.topic)


def reminder(quote: Quote, business: Business) -> Staged:
    text = business.say("quote_reminder", ref=quote.ref, total=quote.money(quote.total, business))
    return Staged(text, _buttons(quote, business), topic=quote.topic)


def confirm_id(quote: Quote) -> str:
    return f"confirm_{quote.ref}"


def change_id(quote: Quote) -> str:
    return f"change_{quote.ref}"


def news(order: Order, heading: str, business: Business) -> str:
    """The order as it now stands, under the fixed reply with that key."""
    lines = list(order.lines.all())
    agreed = order.last_agreed()
    has_read_it = order.conversation.messages.filter(topic=agreed.topic, status__in=Message.HAS_LEFT).exists()
    goods = items.changed(order, lines, agreed, business) if has_read_it else items.listed(order, lines, business)
    closing = [*_terms(order, business), _total(order, business), money_left(order, business)]
    return join_filled("\n", [business.say(heading, ref=order.ref), *goods, *closing])


def weighing(quote: Quote, lines: Iterable[SoldLine], business: Business) -> str:
    """Says that the total is approximate, if something is yet to be weighed. Staff quote exact weights."""
    to_weigh = any(line.measure == "kg" and line.is_weighed and not line.asked_quantity for line in lines)
    return business.say("quote_approximate") if to_weigh and not quote.user_id else ""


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


def _terms(sale: Quote | Order, business: Business) -> list[str]:
    """Each saving, and how it is paid and delivered."""
    parts = [f"🏷️ {saving.name}: -{sale.money(saving.amount, business)}" for saving in sale.savings]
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
    return parts


def _total(sale: Quote | Order, business: Business) -> str:
    return business.say("quote_total", total=sale.money(sale.total, business))


def _last_read(quote: Quote) -> Quote | Order | None:
    """The order that this quote changes, or the quote that it replaces if that summary reached them in this episode."""
    if quote.amends:
        return quote.amends
    conversation = quote.conversation
    sent = conversation.messages.filter(
        pk__gt=conversation.episode_after, topic__regex=rf"^{Quote.TOPIC}:[0-9]+$", status__in=Message.HAS_LEFT
    )
    latest = sent.exclude(options=[]).order_by("pk").last()
    replaced = conversation.quotes.filter(status=Quote.Status.VOID, amends=None, expires_at__gt=timezone.now())
    return replaced.filter(ref=int(Topic(latest.topic).ref)).first() if latest else None


def _items_of(quote: Quote, lines: list[Line], business: Business) -> list[str]:
    """Quoting the very same again gives the whole list, which is how a customer gets to see it."""
    earlier = _last_read(quote) if len(lines) >= items.FEWEST_LEFT_UNSAID else None
    if earlier is None or priced_lines(earlier, business) == priced_lines(quote, business, lines):
        return items.listed(quote, lines, business)
    return items.changed(quote, lines, earlier, business)


def _payment(sale: Quote | Order, business: Business) -> str:
    """Such as "Efectivo (-10%): -$ 980"."""
    if not sale.payment_adjustment:
        return sale.payment_name
    sign = "-" if sale.payment_adjustment < 0 else "+"
    amount = sale.money(abs(sale.payment_adjustment), business)
    return f"{sale.payment_name} ({sign}{percent(sale.payment_percent, business)}): {sign}{amount}"
