"""Whether a delivery goes to an address, and keeping the address for next time."""

from commerce import delivery, locations
from commerce.models import DeliveryOption, Order, Quote, Shop
from commerce.orders import errors
from common.text import plain
from conversations.models import Client, Conversation

ORDERS_RECALLED = 20


def check(quote: Quote, option: DeliveryOption, conversation: Conversation) -> None:
    """Raises OutsideTheZone, or marks an address that nothing confirms. One that their order already has stands.

    A pin settles a zone that is a distance. Otherwise the places that the address names do, or an earlier delivery.
    """
    if not quote.address or (quote.amends and _go_to_the_same_place(quote, quote.amends)):
        return
    earlier = [
        one for one in conversation.orders.live()[:ORDERS_RECALLED] if plain(one.address) == plain(quote.address)
    ]
    quote.pin = quote.pin or next((one.pin for one in earlier if one.pin), "")
    quote.address_unconfirmed = False
    if not option.has_a_zone:
        return
    offered = list(DeliveryOption.objects.all())
    naming_it = delivery.options_covering(quote.address, offered)
    km = km_from_the_shop(quote.pin)
    if km is not None and option.within_km:
        if km > option.within_km:
            others = [one for one in naming_it if not one.within_km] + options_reaching(km, offered)
            raise errors.OutsideTheZone([one.code for one in others], km)
    elif option.places and naming_it and option not in naming_it:
        raise errors.OutsideTheZone([one.code for one in naming_it])
    elif option not in naming_it:
        delivered = [one for one in earlier if one.status == Order.Status.DELIVERED]
        quote.address_unconfirmed = not any(one.delivery_code == option.code for one in delivered)


def _go_to_the_same_place(quote: Quote, order: Order) -> bool:
    return quote.delivery_code == order.delivery_code and quote.address == order.address and quote.pin == order.pin


def km_from_the_shop(pin: str) -> float | None:
    return locations.km_between(Shop.current().location, pin) if pin else None


def options_reaching(km: float, offered: list[DeliveryOption]) -> list[DeliveryOption]:
    return [option for option in offered if option.needs_address and option.within_km and km <= option.within_km]


def keep(order: Order) -> None:
    """As the client's own. One that was given in another way, and that no quote has, is not written over."""
    if not order.address:
        return
    client = Client.objects.filter(pk=order.conversation.client_id)
    usual = client.values_list("delivery_address", flat=True).get()
    if usual != order.address and (not usual or order.conversation.quotes.filter(address=usual).exists()):
        client.update(delivery_address=order.address)
