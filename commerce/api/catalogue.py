from typing import Any

from django.db import transaction
from django_filters import CharFilter
from rest_framework import serializers, viewsets
from rest_framework.validators import UniqueValidator

from commerce.api.fields import QuantityField, with_values
from commerce.catalogue import price_history
from commerce.models import Price, PriceBatch, Product
from common.filters import Filters
from common.permissions import require_user
from common.serializers import Record
from conversations.api.base import CategoryField


class PriceSerializer(Record[Price]):
    category = CategoryField(default=None)

    class Meta:
        model = Price
        fields = ["category", "from_quantity", "amount"]


class ProductSerializer(Record[Product]):
    sku = serializers.CharField(max_length=64, validators=[UniqueValidator(Product.objects.all(), lookup="iexact")])
    step = QuantityField(required=False)
    minimum = QuantityField(required=False)
    stock = QuantityField(least=0, required=False, allow_null=True)
    prices = PriceSerializer(many=True, required=False)

    class Meta:
        model = Product
        fields = [
            "id", "sku", "name", "brand", "section", "unit", "price", "step", "minimum", "stock", "active", "prices",
            "subsection", "description", "other_names", "barcode", "photo_url", "variant_of", "variant",
            "sold_out_until", "updated_at",
        ]  # fmt: skip

    def validate_prices(self, prices: list[dict[str, Any]]) -> list[dict[str, Any]]:
        tiers = {(price.get("category"), price.get("from_quantity", 1)) for price in prices}
        if len(tiers) < len(prices):
            raise serializers.ValidationError("Two prices have the same category and quantity.")
        if any("amount" not in price for price in prices):
            raise serializers.ValidationError("Each price needs an amount.")
        return prices

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        product = self.instance or Product()
        if self.instance and "step" in values:
            values.setdefault("minimum", product.minimum_with_step(values["step"]))
        with_values(product, {name: value for name, value in values.items() if name != "prices"})
        return values

    @transaction.atomic
    def save(self, **kwargs: Any) -> Product:
        """`prices`, when given, replaces them all. Fields that were not sent, stock above all, are not written."""
        values = {**self.validated_data, "sample": False}
        prices = values.pop("prices", None)
        product = self.instance or Product()
        known = [product.pk] if product.pk else []
        list(Product.objects.filter(pk__in=known).select_for_update(no_key=True))
        before = price_history.snapshot(known)
        for field, value in values.items():
            setattr(product, field, value)
        product.save(update_fields=[*values, "updated_at"] if product.pk else None)
        if prices is not None:
            product.prices.all().delete()
            Price.objects.bulk_create(Price(product=product, **price) for price in prices)
        user = require_user(self.context["request"])
        price_history.record(before, price_history.snapshot(known), PriceBatch.Source.API, user=user)
        self.instance = product
        return product


class ProductFilters(Filters):
    sku = CharFilter(lookup_expr="iexact")


class Products(viewsets.ModelViewSet[Product]):
    queryset = Product.objects.prefetch_related("prices__category").order_by("-pk")
    serializer_class = ProductSerializer
    filterset_class = ProductFilters
