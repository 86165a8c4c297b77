from commerce.models.catalogue import ColumnChoices, Price, Product, ProductChange
from commerce.models.fields import CENT
from commerce.models.payments import Account, Payment
from commerce.models.price_history import PriceBatch, PriceChange
from commerce.models.sales import Line, Order, OrderChange, OrderLine, Quote, Sale, SoldLine
from commerce.models.terms import DeliveryOption, PaymentMethod, Promotion, PromotionItem, Provider, Shop
from commerce.quantities import MOST_UNITS

__all__ = [
    "CENT",
    "MOST_UNITS",
    "Account",
    "ColumnChoices",
    "DeliveryOption",
    "Line",
    "Order",
    "OrderChange",
    "OrderLine",
    "Payment",
    "PaymentMethod",
    "Price",
    "PriceBatch",
    "PriceChange",
    "Product",
    "ProductChange",
    "Promotion",
    "PromotionItem",
    "Provider",
    "Quote",
    "Sale",
    "Shop",
    "SoldLine",
]
