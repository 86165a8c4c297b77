"""What the business sells, and how a customer's words find it."""

from commerce.catalogue.finding import Found, load, named_in, rank, search, with_sku

__all__ = ["Found", "load", "named_in", "rank", "search", "with_sku"]
