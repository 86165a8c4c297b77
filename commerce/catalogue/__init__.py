"""What the business sells, and how a customer's words find it."""

from commerce.catalogue.finding import Found, search

__all__ = ["Found", "search"]
