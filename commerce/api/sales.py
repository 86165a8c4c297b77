import contextlib
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request as HttpRequest
from rest_framework.response import Response

from commerce.api.fields import QuantityField, amount
from commerce.models import CENT, Order, OrderChange, Quote
from commerce.models.lines import LONGEST_NOTE
from commerce.models.options import MOST_PICKS
from commerce.orders import by_staff, changes, errors, lifecycle
from commerce.orders.estimates import MOST_LINES, Request
from commerce.orders.items import Wanted
from commerce.payments.by_staff import confirm_transfer
from commerce.pricing.picks import Asked
from common.permissions import require_user
from common.serializers import Body
from conversations.api.base import IDEMPOTENCY_KEY, AddressAndStatusFilters, Conflict, Refusal, idempotency_key
from conversations.models import Client, Conversation
from conversations.outbound.from_staff import ReplyRefused

TERMS = [
    "lines", "savings", "payment_code", "payment_adjustment", "delivery_code", "delivery_price", "delivery_fee",
    "address", "delivery_date", "delivery_slot", "note", "total", "currency", "created_at",
    "pin", "address_unconfirmed", "due_at", "pays_with", "change", "deposit",
]  # fmt: skip


class PickSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    name = serializers.CharField()
    group = serializers.CharField()
    quantity = serializers.IntegerField(help_text="For each unit of the line.")
    price = amount()


class LineSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(
        help_text="It tells the line from the others. It follows from `sku`, `options` and `note`."
    )
    sku = serializers.CharField()
    name = serializers.CharField()
    brand = serializers.CharField()
    unit = serializers.CharField()
    quantity = QuantityField()
    asked = QuantityField(help_text="What the customer asked for. It differs from `quantity` once that is a weight.")
    options = PickSerializer(source="picks", many=True)
    note = serializers.CharField()
    unit_price = amount(help_text="With its options.")
    total = amount()


class SavingSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    amount = amount()


class ChangeSerializer(serializers.ModelSerializer[OrderChange]):
    class Meta:
        model = OrderChange
        fields = ["kind", "author", "before", "after", "created_at"]


class QuoteSerializer(serializers.ModelSerializer[Quote]):
    lines = LineSerializer(many=True)
    savings = SavingSerializer(many=True)
    change = amount(allow_null=True)

    class Meta:
        model = Quote
        fields = ["ref", "conversation", "status", *TERMS, "expires_at", "ended_by_a_restore", "amends"]


class OrderSerializer(serializers.ModelSerializer[Order]):
    client = serializers.IntegerField(source="conversation.client_id")
    lines = LineSerializer(many=True)
    savings = SavingSerializer(many=True)
    change = amount(allow_null=True)
    due = amount()
    changes = ChangeSerializer(many=True)

    class Meta:
        model = Order
        fields = [
            "ref", "conversation", "quote", "client", "status", *TERMS, "amount_paid", "due", "paid_at", "version",
            "changes", "left_at", "carrier", "tracking",
        ]  # fmt: skip


class AskedOptionSerializer(Body):
    sent_back = list(PickSerializer().fields)
    code = serializers.CharField(max_length=100)
    quantity = serializers.IntegerField(min_value=1, max_value=MOST_PICKS, required=False)


class ItemSerializer(Body):
    sent_back = list(LineSerializer().fields)
    sku = serializers.CharField(max_length=64)
    quantity = QuantityField()
    unit_price = serializers.DecimalField(12, 2, min_value=Decimal(0), required=False, allow_null=True)
    options = AskedOptionSerializer(many=True, max_length=MOST_PICKS, required=False)  # type: ignore[call-arg]
    note = serializers.CharField(max_length=LONGEST_NOTE, required=False, allow_blank=True)

    def validate_options(self, options: list[dict[str, Any]]) -> Asked:
        if not all("code" in option for option in options):  # a PATCH would let it be left out
            raise serializers.ValidationError("Each option needs a code.")
        return tuple((option["code"], option.get("quantity", 1)) for option in options)


class SaleSerializer(Body):
    """What may be asked for. Its values have the names of a Request's fields."""

    items = ItemSerializer(many=True, min_length=1, max_length=MOST_LINES)  # type: ignore[call-arg]
    delivery = serializers.CharField(max_length=100)
    delivery_fee = serializers.DecimalField(
        12, 2, min_value=Decimal(0), required=False, allow_null=True, help_text="In place of the option's price."
    )
    address = serializers.CharField(max_length=300, required=False, allow_blank=True)
    payment = serializers.CharField(max_length=100, required=False, allow_blank=True)
    pays_with = serializers.DecimalField(
        12, 2, min_value=CENT, required=False, allow_null=True, help_text="The cash that they will hand over."
    )
    date = serializers.DateField(source="day", required=False, allow_null=True)
    slot = serializers.CharField(max_length=60, required=False, allow_blank=True)
    note = serializers.CharField(max_length=500, required=False, allow_blank=True)

    def validate_items(self, items: list[dict[str, Any]]) -> list[Wanted]:
        if not all({"sku", "quantity"} <= set(item) for item in items):  # a PATCH would let them be left out
            raise serializers.ValidationError("Each item needs a sku and a quantity.")
        return [Wanted(**item) for item in items]


class NewQuoteSerializer(SaleSerializer):
    sent_back = QuoteSerializer.Meta.fields
    conversation = serializers.PrimaryKeyRelatedField(queryset=Conversation.objects.filter(sandbox=False))


class NewOrderSerializer(SaleSerializer):
    sent_back = OrderSerializer.Meta.fields
    client = serializers.PrimaryKeyRelatedField(queryset=Client.objects.exclude(conversation__sandbox=True))


class OrderUpdateSerializer(SaleSerializer):
    sent_back = OrderSerializer.Meta.fields
    status = serializers.ChoiceField(Order.Status.choices)
    carrier = serializers.CharField(max_length=60, allow_blank=True)
    tracking = serializers.CharField(max_length=300, allow_blank=True, help_text="A number or a link.")
    version = serializers.IntegerField(help_text="If given, any change is refused when the order has a newer one.")


@contextlib.contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except errors.CannotQuote as error:
        raise serializers.ValidationError({"detail": str(error), "reason": "cannot_sell"}) from error
    except errors.OutOfStock as error:
        raise Conflict(f"There is not enough {error} in stock.", "out_of_stock") from error
    except errors.ChangedMeanwhile as error:
        raise Conflict(str(error), "conflict") from error
    except errors.NotAllowed as error:
        raise Conflict(str(error), "not_allowed") from error
    except ReplyRefused as error:
        raise Conflict(str(error), error.reason) from error


def _values(serializer: type[SaleSerializer], request: HttpRequest, *, partial: bool = False) -> dict[str, Any]:
    given = serializer(data=request.data, partial=partial)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


class Quotes(viewsets.ReadOnlyModelViewSet[Quote]):
    queryset = Quote.objects.filter(conversation__sandbox=False).prefetch_related("lines").order_by("-pk")
    serializer_class = QuoteSerializer
    filterset_class = AddressAndStatusFilters

    @extend_schema(
        request=NewQuoteSerializer, responses={201: QuoteSerializer, 409: Refusal}, parameters=[IDEMPOTENCY_KEY]
    )
    def create(self, request: HttpRequest) -> Response:
        """Sends its summary, with the buttons. Like a reply, that takes the chat."""
        user = require_user(request, "conversations.change_conversation")
        values = _values(NewQuoteSerializer, request)
        conversation = values.pop("conversation")
        with refusals():
            quote = by_staff.send_quote(
                conversation.pk, Request(**values, by_staff=True), user=user, key=idempotency_key(request)
            )
        return Response(QuoteSerializer(quote).data, status=201)


class Orders(viewsets.ReadOnlyModelViewSet[Order]):
    queryset = (
        Order.objects.filter(conversation__sandbox=False)
        .select_related("conversation")
        .prefetch_related("lines", "changes")
        .order_by("-pk")
    )
    serializer_class = OrderSerializer
    filterset_class = AddressAndStatusFilters

    @extend_schema(
        request=NewOrderSerializer, responses={201: OrderSerializer, 409: Refusal}, parameters=[IDEMPOTENCY_KEY]
    )
    def create(self, request: HttpRequest) -> Response:
        """An order that was agreed outside the chat."""
        values = _values(NewOrderSerializer, request)
        client = values.pop("client")
        wanted = Request(**values, by_staff=True)
        with refusals():
            order = by_staff.enter_order(client, wanted, user=require_user(request), key=idempotency_key(request))
        return Response(OrderSerializer(order).data, status=201)

    @extend_schema(request=OrderUpdateSerializer, responses={200: OrderSerializer, 409: Refusal})
    @transaction.atomic
    def partial_update(self, request: HttpRequest, pk: str) -> Response:
        """Corrects it, and then moves it. What is left out stays as it is. The customer is told of each."""
        user = require_user(request)
        order = self.get_object()
        values = _values(OrderUpdateSerializer, request, partial=True)
        status = values.pop("status", None)
        version = values.pop("version", None)
        parcel = {name: values.pop(name) for name in ("carrier", "tracking") if name in values}
        with refusals():
            Conversation.lock_for(order)
            order.refresh_from_db()
            if status and status != order.status and version not in (None, order.version):
                raise errors.ChangedMeanwhile(order)
            if values:
                wanted = Request.like(order, by_staff=True).but(**values)
                changes.correct(wanted, user=user, seen_version=order.version if version is None else version)
            if parcel:
                lifecycle.track(order, **{"carrier": order.carrier, "tracking": order.tracking, **parcel}, user=user)
            if status:
                lifecycle.move(order, status, user=user)
        return Response(OrderSerializer(self.get_object()).data)

    @extend_schema(request=OrderUpdateSerializer(partial=True), responses={200: OrderSerializer, 409: Refusal})
    def update(self, request: HttpRequest, pk: str) -> Response:
        """The same as PATCH."""
        response: Response = self.partial_update(request, pk)
        return response

    @extend_schema(request=None, responses={200: OrderSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def paid(self, request: HttpRequest, pk: str) -> Response:
        """Records that a transfer of all that was left to pay arrived. The customer is thanked, once."""
        order = self.get_object()
        confirm_transfer(order, user=require_user(request))
        return Response(OrderSerializer(order).data)
