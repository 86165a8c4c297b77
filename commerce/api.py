from typing import Any

from django.db import transaction
from django_filters import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.validators import UniqueValidator

from commerce import orders, payments
from commerce.models import Line, Order, Payment, Price, Product, Quote
from common.filters import Filters
from conversations.api import AddressAndStatusFilters, AddressFilter, CategoryField, Conflict, Refusal


def _amount(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(max_digits=20, decimal_places=2, read_only=True, **options)


class PriceSerializer(serializers.ModelSerializer[Price]):
    category = CategoryField(default=None)

    class Meta:
        model = Price
        fields = ["category", "from_quantity", "amount"]


class ProductSerializer(serializers.ModelSerializer[Product]):
    sku = serializers.CharField(max_length=64, validators=[UniqueValidator(Product.objects.all(), lookup="iexact")])
    prices = PriceSerializer(many=True, required=False)

    class Meta:
        model = Product
        fields = ["id", "sku", "name", "brand", "unit", "price", "minimum", "stock", "active", "prices", "updated_at"]

    def validate_prices(self, prices: list[dict[str, Any]]) -> list[dict[str, Any]]:
        tiers = {(price.get("category"), price.get("from_quantity", 1)) for price in prices}
        if len(tiers) < len(prices):
            raise serializers.ValidationError("Two prices have the same category and quantity.")
        if any("amount" not in price for price in prices):
            raise serializers.ValidationError("Each price needs an amount.")
        return prices

    @transaction.atomic
    def save(self, **kwargs: Any) -> Product:
        """`prices`, when given, replaces them all. Fields that were not sent, stock above all, are not written."""
        values = {**self.validated_data, "sample": False}
        prices = values.pop("prices", None)
        product = self.instance or Product()
        for field, value in values.items():
            setattr(product, field, value)
        product.save(update_fields=[*values, "updated_at"] if product.pk else None)
        if prices is not None:
            product.prices.all().delete()
            Price.objects.bulk_create(Price(product=product, **price) for price in prices)
        self.instance = product
        return product


class LineSerializer(serializers.ModelSerializer[Line]):
    class Meta:
        model = Line
        fields = ["sku", "name", "quantity", "unit_price", "total"]


class QuoteSerializer(serializers.ModelSerializer[Quote]):
    lines = LineSerializer(many=True)

    class Meta:
        model = Quote
        fields = [
            "ref", "conversation", "status", "lines", "delivery_code", "delivery_price", "address", "total", "currency",
            "created_at", "expires_at",
        ]  # fmt: skip


class OrderSerializer(serializers.ModelSerializer[Order]):
    client = serializers.IntegerField(source="conversation.client_id", read_only=True)
    lines = LineSerializer(source="quote.lines", many=True, read_only=True)
    delivery_code = serializers.CharField(source="quote.delivery_code", read_only=True)
    delivery_price = _amount(source="quote.delivery_price")
    address = serializers.CharField(source="quote.address", read_only=True)
    total = _amount()
    currency = serializers.CharField(source="quote.currency", read_only=True)

    class Meta:
        model = Order
        read_only_fields = ["ref", "conversation", "quote", "created_at", "paid_at"]
        fields = [
            *read_only_fields,
            "client",
            "status",
            "lines",
            "delivery_code",
            "delivery_price",
            "address",
            "total",
            "currency",
        ]


class PaymentSerializer(serializers.ModelSerializer[Payment]):
    class Meta:
        model = Payment
        fields = ["id", "order", "provider", "external_id", "url", "amount", "currency", "status", "created_at"]


class ProductFilters(Filters):
    sku = CharFilter(lookup_expr="iexact")


class PaymentFilters(Filters):
    address = AddressFilter("order__conversation__client")
    status = CharFilter()


class Products(viewsets.ModelViewSet[Product]):
    queryset = Product.objects.prefetch_related("prices__category").order_by("-pk")
    serializer_class = ProductSerializer
    filterset_class = ProductFilters


class Quotes(viewsets.ReadOnlyModelViewSet[Quote]):
    queryset = Quote.objects.filter(conversation__sandbox=False).prefetch_related("lines").order_by("-pk")
    serializer_class = QuoteSerializer
    filterset_class = AddressAndStatusFilters


class Orders(mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Order]):
    queryset = (
        Order.objects.filter(conversation__sandbox=False)
        .select_related("quote", "conversation")
        .prefetch_related("quote__lines")
        .order_by("-pk")
    )
    serializer_class = OrderSerializer
    filterset_class = AddressAndStatusFilters

    def perform_update(self, serializer: Any) -> None:
        try:
            if "status" in serializer.validated_data:
                orders.move(serializer.instance, serializer.validated_data["status"])
        except orders.NotAllowed as refusal:
            raise Conflict(str(refusal), "not_allowed") from refusal

    @extend_schema(request=None, responses={200: OrderSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def paid(self, request: Request, pk: str) -> Response:
        """Records that a transfer arrived. The customer is thanked, once."""
        order = self.get_object()
        payments.confirm_transfer(order)
        return Response(OrderSerializer(order).data)


class Payments(viewsets.ReadOnlyModelViewSet[Payment]):
    queryset = Payment.objects.filter(order__conversation__sandbox=False).order_by("-pk")
    serializer_class = PaymentSerializer
    filterset_class = PaymentFilters
