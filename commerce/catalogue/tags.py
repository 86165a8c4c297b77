"""What one client pays for a product, as a price tag shows it."""

from dataclasses import dataclass
from decimal import Decimal

from babel.dates import get_day_names

from commerce import quantities
from commerce.catalogue import product_prices
from commerce.catalogue.how_sold import selling_hours
from commerce.models import Product, Promotion
from commerce.models.terms import Weekday
from commerce.quantities import Quantity
from common.text import join_filled
from conversations import hours, money
from conversations.models import Business
from skills_app.tools import Staged, StagedFile


@dataclass(frozen=True)
class Tag:
    price: Decimal
    volume_prices: list[tuple[Quantity, Decimal]]  # each from a quantity
    sale_price: Decimal | None  # while it has an imported one that is lower

    def notes(self, business: Business) -> list[str]:
        """For the customer to read beside the price."""
        notes = [business.say("product_on_offer", price=business.money(self.sale_price))] if self.sale_price else []
        for least, price in self.volume_prices:
            quantity = quantities.show(least, business.locale)
            notes.append(business.say("product_tier", price=business.money(price), quantity=quantity))
        return notes


def of(product: Product, category_id: int | None, business: Business) -> Tag:
    (_minimum, price), *volume_prices = product_prices.tiers(
        product, category_id=category_id, currency=business.currency
    )
    sale: Promotion | None = getattr(product, "sale", None)
    sale_price = None
    if sale and sale.runs_on(business.now().date()) and sale.is_for(category_id):
        reduced = sale.price or price * (100 - (sale.percent or 0)) / 100
        sale_price = money.rounded(reduced, business.currency) if reduced < price else None
    return Tag(price, volume_prices, sale_price)


def line(product: Product, category_id: int | None, business: Business) -> str:
    """Such as "Yerba 1 kg · Del Monte: $ 1.200 ($ 1.100 from 10; sold out)"."""
    tag = of(product, category_id, business)
    notes = tag.notes(business)
    notes += limits_in_words(product, business)
    if product.is_sold_out:
        notes.append(business.say("product_sold_out"))
    priced = f"{product.label}: {business.money(tag.price)}"
    return f"{priced} ({'; '.join(notes)})" if notes else priced


def limits_in_words(product: Product, business: Business) -> list[str]:
    """Such as "only Mon, Tue 12:00-15:00", and the notice that it needs."""
    limits = selling_hours.of(product)
    names = get_day_names("abbreviated", locale=business.reply_language)
    windows = []
    for window in limits.windows:
        days = ", ".join(names[number] for number, day in enumerate(Weekday.values) if day in window.days)
        windows.append(join_filled(" ", [days, hours.shown(window.shifts)]))
    only = [business.say("product_only", when=" / ".join(windows))] if windows else []
    return only + ([business.say("product_notice", hours=limits.notice_hours)] if limits.notice_hours else [])


def photo(product: Product, category_id: int | None, business: Business) -> Staged:
    """With its line under it."""
    content_type = "image/png" if (product.photo.name or "").endswith(".png") else "image/jpeg"
    file = StagedFile(path=product.photo.name or "", url=product.photo_url, content_type=content_type, name="")
    return Staged(line(product, category_id, business), file=file)
