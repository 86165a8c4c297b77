"""A quote in words: the summary that the customer confirms, and the lines that staff read."""

from decimal import Decimal

from babel.dates import format_skeleton

from commerce.models import Quote, Shop
from common.text import join_filled
from conversations import money, options
from conversations.models import Business
from skills_app.tools import Option, Staged


def shown(quote: Quote, amount: Decimal, business: Business) -> str:
    """In the currency that was quoted, even if the business has changed its own since."""
    return money.show(amount, quote.currency, business.locale)


def priced_lines(quote: Quote, business: Business) -> list[str]:
    """One for each item, then the delivery, then the total."""
    lines = [
        f"• {line} ({shown(quote, line.unit_price, business)}): {shown(quote, line.total, business)}"
        for line in quote.lines.all()
    ]
    charge = shown(quote, quote.delivery_price, business) if quote.delivery_price else business.say("quote_free")
    lines.append(business.say("quote_delivery", delivery=f"{quote.delivery_name} ({charge})"))
    lines.append(business.say("quote_total", total=shown(quote, quote.total, business)))
    return lines


def for_staff(quote: Quote, business: Business) -> list[str]:
    """With the address, and without WhatsApp's marks for bold."""
    return [line.replace("*", "") for line in [*priced_lines(quote, business), quote.address] if line]


def summary(quote: Quote, business: Business) -> Staged:
    *items_and_delivery, total = priced_lines(quote, business)
    until = quote.expires_at.astimezone(business.zone)
    day = format_skeleton("MMMMd", until, locale=business.language)
    lines = [
        business.say("quote_title", ref=quote.ref),
        *items_and_delivery,
        f"📍 {quote.address}" if quote.address else "",
        total,
        Shop.current().quote_note,
        business.say("quote_question", until=f"{day}, {until:%H:%M}"),
    ]
    confirm = options.call(confirm_id(quote), business.say("quote_confirm"), "create_order", quote_ref=quote.ref)
    confirm["on_yes"] = True
    change: Option = {"id": f"change_{quote.ref}", "title": business.say("quote_change")}
    return Staged(join_filled("\n", lines), [confirm, change], topic=quote.topic)


def confirm_id(quote: Quote) -> str:
    return f"confirm_{quote.ref}"
