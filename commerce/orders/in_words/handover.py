"""Where and when the customer gets an order."""

from datetime import date, datetime

from babel.dates import format_date, format_skeleton

from commerce.models import DeliveryOption, Order, Quote
from common.text import join_filled
from conversations import hours
from conversations.models import Business


def where_and_when(order: Order, business: Business) -> str:
    """For a confirmation."""
    place = order.address
    if order.is_pickup and (option := DeliveryOption.objects.filter(code=order.delivery_code).first()):
        place = option.pickup_address
    where = f"📍 {join_filled(': ', [order.delivery_name, place])}" if place else ""
    return join_filled("\n", [where, _expected(order, business)])


def _expected(order: Order, business: Business) -> str:
    way = "ready" if order.is_pickup else "sent"
    day = order.delivery_date
    is_for_a_later_opening = day and business.is_closed()
    if not is_for_a_later_opening and (due := progress(order, business)):
        return due
    pickup_hours = _opening_hours(day, business) if order.is_pickup else ""
    if day is None:
        today = business.say("order_hours_today", hours=pickup_hours) if pickup_hours else ""
        return join_filled(" ", [business.say(f"order_{way}_notice"), today])
    moment = join_filled(" · ", [day_in_words(day, business.reply_language), order.delivery_slot or pickup_hours])
    return business.say(f"order_{way}_on" if is_for_a_later_opening else f"order_{way}_for", when=moment)


def _opening_hours(day: date | None, business: Business) -> str:
    """With no day, today's. After midnight, those are the hours of the shift that is still running."""
    schedule = business.schedule
    if not any(schedule.week):
        return ""
    return hours.shown(schedule.shifts_on(day or schedule.day_of(business.now())))


def progress(order: Order, business: Business) -> str:
    """When it left, when it is due and who carries it, as far as those are known and it is still under way."""
    if order.status in Order.FINAL:
        return ""
    parts = [business.say("order_left_at", when=moment_in_words(order.left_at, business))] if order.left_at else []
    if order.due_at and order.minutes and order.status != Order.Status.READY:
        key = "order_due_pickup" if order.is_pickup else "order_due_delivery"
        is_late = order.due_at < business.now()
        parts.append(business.say("order_was_due" if is_late else key, when=moment_in_words(order.due_at, business)))
    return join_filled(" ", [*parts, parcel(order, business)])


def parcel(order: Order, business: Business) -> str:
    """The number comes last, with no full stop, because it may be a link."""
    carrier = business.say("order_carrier", carrier=order.carrier) if order.carrier else ""
    return join_filled(
        " ", [carrier, business.say("order_tracking", tracking=order.tracking) if order.tracking else ""]
    )


def moment_in_words(moment: datetime, business: Business) -> str:
    """With its day, unless that is today."""
    local = moment.astimezone(business.zone)
    day = "" if local.date() == business.now().date() else day_in_words(local.date(), business.reply_language)
    return join_filled(" · ", [day, f"{local:%H:%M}"])


def when(sale: Quote | Order, language: str) -> str:
    return join_filled(
        " · ", [day_in_words(sale.delivery_date, language) if sale.delivery_date else "", sale.delivery_slot]
    )


def day_in_words(day: date, language: str) -> str:
    return f"{format_date(day, 'EEEE', language)}, {format_skeleton('MMMMd', day, locale=language)}"
