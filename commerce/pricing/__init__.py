"""All the arithmetic of a sale. Nothing here reads the database."""

from commerce.pricing.basket import DeliveryTerms, Item, Priced, price
from commerce.pricing.prices import PriceList, delivery_price, price_list, tiers

__all__ = ["DeliveryTerms", "Item", "PriceList", "Priced", "delivery_price", "price", "price_list", "tiers"]
