"""All the arithmetic of a sale. Nothing here reads the database."""

from commerce.pricing.basket import DeliveryTerms, Item, Priced, price
from commerce.pricing.prices import delivery_price, tiers, unit_price

__all__ = ["DeliveryTerms", "Item", "Priced", "delivery_price", "price", "tiers", "unit_price"]
