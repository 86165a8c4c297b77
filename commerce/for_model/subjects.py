"""The things that a reply may give a figure for, each with the words that it may call them by."""

from commerce import quantities
from commerce.models import DeliveryOption, PaymentMethod, Product, SoldLine
from commerce.pricing.offers import Offer
from common.text import words
from conversations.evidence import Sort, Subject

SALE = Subject(Sort.SALE)
DELIVERY = "envio enviar enviarlo flete reparto entrega mandar mandarlo mandartelo delivery shipping frete"
MINIMUM = "minimo minima minimum"
FROM = "desde partir superar superas superando supera mayor llegar llegas menos from over above least reach under"
FREE = "gratis gratuito cargo bonificado bonificamos pasando superando free"
BUNDLE = "combo promo promocion oferta pack kit bundle deal"
# Other words for the usual ways of paying.
PAYMENT_WORDS = [
    "efectivo contado cash dinheiro",
    "credito credit tarjeta card cartao",
    "debito debit",
    "transferencia transferir transfer",
]


def product(product: Product | SoldLine) -> Subject:
    name = f"{product.name} {product.brand} {product.section} {product.unit}"
    if isinstance(product, Product):
        name += f" {product.subsection} {product.other_names}"
    return Subject(Sort.PRODUCT, name, product.sku.upper(), is_measured=bool(quantities.measure_of(product.unit)))


def delivery(option: DeliveryOption) -> Subject:
    return Subject(Sort.DELIVERY, _delivery_name(option), option.code)


def minimum(option: DeliveryOption) -> Subject:
    name = f"{_delivery_name(option)} {MINIMUM} pedido compra order"
    return Subject(Sort.THRESHOLD, name, option.code, only_with=MINIMUM)


def least_delivered(option: DeliveryOption) -> Subject:
    """Its minimum again, as in "enviamos desde $ 25.000"."""
    return Subject(Sort.THRESHOLD, _delivery_name(option), f"{option.code} from", only_with=FROM)


def free_from(option: DeliveryOption) -> Subject:
    return Subject(Sort.THRESHOLD, _delivery_name(option), f"{option.code} free", only_with=FREE)


def payment_method(method: PaymentMethod) -> Subject:
    own = f"{method.name} {method.code}"
    others = [group for group in PAYMENT_WORDS if group.split()[0] in words(own)]
    return Subject(Sort.PAYMENT_METHOD, " ".join([own, *others]), method.code)


def bundle(offer: Offer, parts: list[Product]) -> Subject:
    """It is meant only where it is called a bundle, or by a word of its own. Otherwise "el fernet" would name it."""
    of_parts = " ".join(product(part).name for part in parts)
    own_words = [word for word in words(offer.name) if word not in words(of_parts) and len(word) > 3]
    return Subject(
        Sort.BUNDLE, f"{offer.name} {BUNDLE} {of_parts}", str(offer.id), only_with=" ".join([BUNDLE, *own_words])
    )


def offer(offer: Offer) -> Subject:
    return Subject(Sort.OFFER, f"{offer.name} {offer.section}", str(offer.id))


def _delivery_name(option: DeliveryOption) -> str:
    generic = "retiro retirar pickup" if option.is_pickup else DELIVERY
    return " ".join([option.name, generic, *option.places])
