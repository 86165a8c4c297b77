from commerce.models.catalogue import Price, Product
from commerce.models.fields import CENT
from commerce.models.payments import Account, Payment
from commerce.models.sales import Line, Order, OrderChange, OrderLine, Quote, Sale, SoldLine
from commerce.models.terms import DeliveryOption, PaymentMethod, Promotion, PromotionItem, Provider, Shop
from commerce.quantities import MOST_UNITS

__all__ = [
    "CENT",
    "MOST_UNITS",
    "Account",
    "DeliveryOption",
    "Line",
    "Order",
    "OrderChange",
    "OrderLine",
    "Payment",
    "PaymentMethod",
    "Price",
    "Product",
    "Promotion",
    "PromotionItem",
    "Provider",
    "Quote",
    "Sale",
    "Shop",
    "SoldLine",
]
