"""A product's sizes and colours, in few words."""

from commerce import quantities
from commerce.catalogue import tags
from commerce.catalogue.listing import Listed
from commerce.models import Product
from conversations.context import TurnContext
from skills_app.tools import Json

MOST = 40  # that are in stock, and as many that are not


def of(ctx: TurnContext, listed: Listed) -> Json:
    """Those in stock, by SKU, and the names of the rest. The one that was found is never cut from either list."""
    in_stock, sold_out = (
        _some([one for one in listed.variants if one.is_sold_out == is_out], listed.product) for is_out in (False, True)
    )
    usual = tags.of(listed.product, ctx.client.category_id, ctx.business)
    optional = {
        "sold_out_variants": [variant.variant or variant.name for variant in sold_out],
        "variants_not_shown": len(listed.variants) - len(in_stock) - len(sold_out),
    }
    described = {variant.sku: _described(ctx, variant, usual) for variant in in_stock}
    return {"variants": described, **{name: value for name, value in optional.items() if value}}


def _some(variants: list[Product], found: Product) -> list[Product]:
    return [found, *variants[: MOST - 1]] if found in variants[MOST:] else variants[:MOST]


def _described(ctx: TurnContext, variant: Product, usual: tags.Tag) -> str:
    """With its price only where that is not the one of the product that was found."""
    parts = [variant.variant or variant.name]
    tag = tags.of(variant, ctx.client.category_id, ctx.business)
    if tag != usual:
        parts += [ctx.business.money(tag.price), *tag.notes(ctx.business)]
    if variant.stock is not None:
        parts.append(f"{quantities.as_json(variant.stock)} in stock")
    return "; ".join(parts)
