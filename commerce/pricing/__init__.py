"""All the arithmetic of a sale."""

from commerce.pricing.prices import delivery_price, tiers, unit_price

__all__ = ["delivery_price", "tiers", "unit_price"]
