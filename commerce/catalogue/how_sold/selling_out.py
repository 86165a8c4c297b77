"""Sold out until tomorrow, for a product or an option. It ends by itself, because it is only a time."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.models import Product, ProductOption
from common import audit
from conversations.models import Business


@transaction.atomic
def mark(thing: Product | ProductOption, *, is_sold_out: bool, user: User) -> None:
    """Tomorrow begins at midnight, or when a shift that runs past it ends."""
    business = Business.current()
    schedule = business.schedule
    thing.sold_out_until = schedule.end_of(schedule.day_of(business.now())) if is_sold_out else None
    thing.save(update_fields=["sold_out_until"])
    what = _("Sold out until tomorrow") if is_sold_out else _("On sale again")
    audit.record(user, thing if isinstance(thing, Product) else thing.group, f"{thing}: {what}")
