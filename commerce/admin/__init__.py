from commerce.admin.catalogue import PriceInline, ProductAdmin
from commerce.admin.charges import ChargeAdmin
from commerce.admin.money import AccountAdmin, PaymentAdmin
from commerce.admin.options import OptionGroupAdmin, SellingHoursAdmin
from commerce.admin.orders import OrderAdmin, OrderForm, QuoteAdmin
from commerce.admin.terms import DeliveryOptionAdmin, PaymentMethodAdmin, PromotionAdmin, ShopAdmin, ShopForm
from common.csv_files import download

__all__ = [
    "AccountAdmin",
    "ChargeAdmin",
    "DeliveryOptionAdmin",
    "OptionGroupAdmin",
    "OrderAdmin",
    "OrderForm",
    "PaymentAdmin",
    "PaymentMethodAdmin",
    "PriceInline",
    "ProductAdmin",
    "PromotionAdmin",
    "QuoteAdmin",
    "SellingHoursAdmin",
    "ShopAdmin",
    "ShopForm",
    "download",
]
