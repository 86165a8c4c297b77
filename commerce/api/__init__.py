from commerce.api.catalogue import PriceSerializer, Products, ProductSerializer
from commerce.api.charges import Charges
from commerce.api.money import Accounts, Payments, PaymentSerializer
from commerce.api.options import OptionGroups, SellingHoursRecords
from commerce.api.sales import LineSerializer, Orders, OrderSerializer, Quotes, QuoteSerializer
from commerce.api.terms import DeliveryOptions, PaymentMethods, Promotions

__all__ = [
    "Accounts",
    "Charges",
    "DeliveryOptions",
    "LineSerializer",
    "OptionGroups",
    "OrderSerializer",
    "Orders",
    "PaymentMethods",
    "PaymentSerializer",
    "Payments",
    "PriceSerializer",
    "ProductSerializer",
    "Products",
    "Promotions",
    "QuoteSerializer",
    "Quotes",
    "SellingHoursRecords",
]
