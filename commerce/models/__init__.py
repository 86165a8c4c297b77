from commerce.models.catalogue import ColumnChoices, Price, Product, ProductChange
from commerce.models.charges import Charge
from commerce.models.fields import CENT
from commerce.models.lines import Line, OrderLine, SoldLine
from commerce.models.options import OptionGroup, ProductOption
from commerce.models.payments import Account, Debt, Payment
from commerce.models.price_history import PriceBatch, PriceChange
from commerce.models.sales import Order, OrderChange, Quote, Sale
from commerce.models.selling_hours import SellingHours
from commerce.models.terms import DeliveryOption, PaymentMethod, Promotion, PromotionItem, Provider, Shop
from commerce.quantities import MOST_UNITS

__all__ = [
    "CENT",
    "MOST_UNITS",
    "Account",
    "Charge",
    "ColumnChoices",
    "Debt",
    "DeliveryOption",
    "Line",
    "OptionGroup",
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
    "ProductOption",
    "Promotion",
    "PromotionItem",
    "Provider",
    "Quote",
    "Sale",
    "SellingHours",
    "Shop",
    "SoldLine",
]
