"""Delivery options, payment methods and offers. load_business reads its files with these serializers too."""

from collections import Counter
from typing import Any

from django.db import transaction
from django_filters import CharFilter
from rest_framework import serializers, viewsets

from commerce import quantities
from commerce.api.fields import MOST_SKUS, QuantityField, with_values
from commerce.models import DeliveryOption, PaymentMethod, Product, Promotion, PromotionItem
from common.filters import Filters
from common.serializers import Record
from common.text import plain
from conversations.models import ClientCategory


class CategoriesField(serializers.ListField):
    """Client categories by name, in any case and with or without accents."""

    child = serializers.CharField(max_length=60)

    def to_internal_value(self, data: Any) -> list[int]:
        known = {plain(name): pk for pk, name in ClientCategory.objects.values_list("pk", "name")}
        names = super().to_internal_value(data)
        if unknown := [name for name in names if plain(name) not in known]:
            raise serializers.ValidationError(f"There is no client category called {unknown[0]}.")
        return [known[plain(name)] for name in names]

    def to_representation(self, ids: Any) -> list[str]:
        return list(ClientCategory.objects.filter(pk__in=ids).values_list("name", flat=True))


class OwnersSerializer(Record[Any]):
    def save(self, **values: Any) -> Any:
        """What was edited is the owner's, and stays when the sample business is removed."""
        return super().save(**{"sample": False, **values})


class DeliveryOptionSerializer(OwnersSerializer):
    class Meta:
        model = DeliveryOption
        fields = [
            "id", "code", "name", "price", "free_from", "minimum", "needs_address", "places", "days", "slots", "cutoff",
            "notice_days", "minutes", "within_km", "pickup_address",
        ]  # fmt: skip

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        with_values(self.instance or DeliveryOption(), values)
        return values


class PaymentMethodSerializer(OwnersSerializer):
    categories = CategoriesField(source="category_ids", required=False)

    class Meta:
        model = PaymentMethod
        fields = ["id", "code", "name", "percent", "timing", "pickup_only", "categories"]


class PromotionSerializer(OwnersSerializer):
    skus = serializers.ListField(child=serializers.CharField(max_length=64), max_length=MOST_SKUS, required=False)
    quantities = serializers.DictField(
        child=QuantityField(), required=False, help_text="By SKU, for a bundle. Otherwise each SKU counts as one."
    )
    from_quantity = QuantityField(required=False, allow_null=True)
    categories = CategoriesField(source="category_ids", required=False)

    class Meta:
        model = Promotion
        fields = [
            "id", "name", "kind", "skus", "quantities", "section", "whole_order", "percent", "from_quantity", "buy",
            "pay", "price", "starts", "ends", "categories", "active",
        ]  # fmt: skip

    def to_representation(self, promotion: Promotion) -> dict[str, Any]:
        shown: dict[str, Any] = super().to_representation(promotion)
        amounts = {
            item.product.sku: quantities.as_json(item.quantity) for item in promotion.items.all() if item.product
        }
        return shown | {"skus": list(amounts), "quantities": amounts if promotion.kind == Promotion.Kind.BUNDLE else {}}

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        promotion: Promotion = self.instance or Promotion()
        names_its_goods = bool({"skus", "quantities", "section"} & set(values))
        items = self._items(values.pop("skus", None), values.pop("quantities", None))
        if self.instance is None or names_its_goods:
            is_percent = values.get("kind", promotion.kind) == Promotion.Kind.PERCENT
            values.setdefault("whole_order", is_percent and not items and not values.get("section", promotion.section))
        with_values(promotion, values).check_items(items)
        return values | {"items": items}

    @transaction.atomic
    def save(self, **values: Any) -> Promotion:
        items = self.validated_data.pop("items")
        promotion: Promotion = super().save(**values)
        PromotionItem.objects.filter(promotion=promotion).delete()
        PromotionItem.objects.bulk_create(
            PromotionItem(promotion=promotion, product=item.product, quantity=item.quantity) for item in items
        )
        return promotion

    def _items(self, skus: list[str] | None, amounts: dict[str, Any] | None) -> list[PromotionItem]:
        """Those that it has, unless either is given. A SKU that is listed twice is a quantity of two."""
        if skus is None and not amounts:
            return list(self.instance.items.all()) if self.instance else []
        wanted: dict[str, Any] = dict(Counter(sku.upper() for sku in skus or []))
        wanted |= {sku.upper(): quantity for sku, quantity in (amounts or {}).items()}
        products = Product.objects.by_sku(wanted)
        if unknown := [sku for sku in wanted if sku not in products]:
            raise serializers.ValidationError({"skus": f"No product has the SKU {unknown[0]}."})
        return [PromotionItem(product=products[sku], quantity=quantity) for sku, quantity in wanted.items()]


class CodeFilters(Filters):
    code = CharFilter(lookup_expr="iexact")


class DeliveryOptions(viewsets.ModelViewSet[DeliveryOption]):
    queryset = DeliveryOption.objects.order_by("-pk")
    serializer_class = DeliveryOptionSerializer
    filterset_class = CodeFilters


class PaymentMethods(viewsets.ModelViewSet[PaymentMethod]):
    queryset = PaymentMethod.objects.order_by("-pk")
    serializer_class = PaymentMethodSerializer
    filterset_class = CodeFilters


class Promotions(viewsets.ModelViewSet[Promotion]):
    queryset = Promotion.objects.with_items().order_by("-pk")
    serializer_class = PromotionSerializer
