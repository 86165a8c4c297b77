"""Whether the business sells goods. A support desk does not, and then nothing speaks of orders."""

from commerce.models import Order, Product
from skills_app.shared_reads import shared


@shared
def are_sold() -> bool:
    """An order that is under way or unpaid counts too, so that deleting the last product strands nobody."""
    return Product.objects.exists() or (Order.objects.under_way() | Order.objects.payable()).exists()
