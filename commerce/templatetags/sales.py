from decimal import Decimal

from django import template
from django.template import Context

from commerce import goods
from conversations import money
from conversations.models import Business

register = template.Library()


@register.simple_tag
def sells_goods() -> bool:
    return goods.are_sold()


@register.simple_tag(takes_context=True)
def amount(context: Context, value: Decimal, currency: str, *, signed: bool = True) -> str:
    """As the business's customers read it."""
    page = context.render_context.dicts[0]  # it lasts for the whole page, so the business is read once
    if "locale" not in page:
        page["locale"] = Business.current().locale
    return money.show(value if signed else abs(value), currency, str(page["locale"]))
