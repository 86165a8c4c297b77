"""What the business sells, and how a customer's words find it."""

from commerce.catalogue.finding import FoundProducts, each_family_once, load, named_in, rank, search, with_sku

__all__ = ["FoundProducts", "each_family_once", "load", "named_in", "rank", "search", "with_sku"]
