"""The catalogue's sections, for browsing."""

from django.db.models import Count, Q, QuerySet

from commerce.models import Product
from common.text import fold


def counts() -> dict[str, int]:
    """How many products each has on sale, in alphabetical order. Those with no section are under ""."""
    return _counted("section", Product.objects.filter(active=True))


def subsections(section: str) -> dict[str, int]:
    return _counted("subsection", Product.objects.filter(active=True, section=section))


def _counted(field: str, products: QuerySet[Product]) -> dict[str, int]:
    """The variants of a product count as one."""
    is_plain = Q(variant_of="")
    count = Count("pk", filter=is_plain) + Count("variant_of", distinct=True, filter=~is_plain)
    rows = products.values_list(field).annotate(count=count).order_by()
    return dict(sorted(rows, key=lambda row: (not row[0], fold(row[0]))))
