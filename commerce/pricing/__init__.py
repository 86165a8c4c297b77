"""All the arithmetic of a sale. Nothing here reads the database."""

from commerce.pricing.basket import DeliveryTerms, Item, Priced, PriceList, price

__all__ = ["DeliveryTerms", "Item", "PriceList", "Priced", "price"]
