from typing import Any

from django_filters import BooleanFilter, CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from commerce.api.fields import amount
from commerce.models import Account, Charge, Order, Payment, PaymentMethod
from commerce.models.terms import ANOTHER_WAY
from commerce.payments import accounts, by_staff
from common.filters import Filters
from common.permissions import require_user
from common.serializers import Body, Record
from conversations.api.base import REAL_CLIENTS, AddressFilter, Conflict, Refusal
from conversations.models import Business


class PaymentSerializer(serializers.ModelSerializer[Payment]):
    client = serializers.IntegerField(source="account.client_id")

    class Meta:
        model = Payment
        fields = [
            "id", "order", "charge", "client", "provider", "external_id", "url", "amount", "currency", "status", "note",
            "reference", "created_at", "method", "refund_of", "is_a_dispute", "in_doubt",
        ]  # fmt: skip


class NewPaymentSerializer(Body):
    sent_back = PaymentSerializer.Meta.fields
    order = serializers.PrimaryKeyRelatedField(queryset=Order.objects.filter(conversation__sandbox=False), default=None)
    charge = serializers.PrimaryKeyRelatedField(
        queryset=Charge.objects.filter(conversation__sandbox=False), default=None, allow_null=True
    )
    client = serializers.PrimaryKeyRelatedField(queryset=REAL_CLIENTS, default=None)
    amount = amount(help_text="Negative for a refund, which takes a client.")
    method = serializers.CharField(
        max_length=40,
        allow_blank=True,
        default="",
        help_text=f"A payment method's code or {ANOTHER_WAY}. Empty: as agreed.",
    )
    refund_of = serializers.PrimaryKeyRelatedField(
        queryset=Payment.objects.all(), default=None, allow_null=True, help_text="The payment that a refund gives back."
    )
    note = serializers.CharField(max_length=200, allow_blank=True, default="")
    reference = serializers.UUIDField(default=None, help_text="Yours. Repeating it records nothing more.")

    def validate_method(self, code: str) -> str:
        codes = {one.lower(): one for one in ["", ANOTHER_WAY, *PaymentMethod.objects.values_list("code", flat=True)]}
        if code.lower() not in codes:
            raise serializers.ValidationError("No payment method has this code.")
        return codes[code.lower()]

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if sum(bool(values[name]) for name in ("order", "charge", "client")) != 1:
            raise serializers.ValidationError("Give the order, the charge, or the client for a payment on account.")
        return values


class AccountSerializer(Record[Account]):
    client = serializers.PrimaryKeyRelatedField(queryset=REAL_CLIENTS)

    class Meta:
        model = Account
        fields = ["id", "client", "currency", "opening", "opening_date", "credit_limit", "balance", "owing_since"]
        read_only_fields = ["currency", "balance", "owing_since"]

    def create(self, values: dict[str, Any]) -> Account:
        return self.update(Account.of(values["client"].pk, Business.current().currency), values)

    def update(self, account: Account, values: dict[str, Any]) -> Account:
        if values.pop("client", account.client) != account.client:
            raise serializers.ValidationError({"client": "An account cannot pass to another client."})
        accounts.edit(account, values, user=require_user(self.context["request"]))
        return account


class PaymentFilters(Filters):
    address = AddressFilter("account__client")
    status = CharFilter()


class AccountFilters(Filters):
    address = AddressFilter("client")
    owes = BooleanFilter("owing_since", lookup_expr="isnull", exclude=True)


class Payments(viewsets.ReadOnlyModelViewSet[Payment]):
    queryset = Payment.objects.filter(account__client__in=REAL_CLIENTS).select_related("account").order_by("-pk")
    serializer_class = PaymentSerializer
    filterset_class = PaymentFilters

    @extend_schema(request=NewPaymentSerializer, responses={201: PaymentSerializer, 409: Refusal})
    def create(self, request: Request) -> Response:
        """Records money that was received outside a payment provider. The customer is thanked."""
        given = NewPaymentSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        values = given.validated_data
        debt = values["order"] or values["charge"]
        account = accounts.of(debt) if debt else Account.of(values["client"].pk, Business.current().currency)
        details = {name: values[name] for name in ("method", "refund_of", "note")}
        try:
            payment = by_staff.record(
                account, values["amount"], debt=debt, user=require_user(request), key=values["reference"], **details
            )
        except by_staff.CannotRecord as error:
            raise Conflict(str(error), "not_allowed") from error
        return Response(PaymentSerializer(payment).data, status=201)

    @extend_schema(request=None, responses={200: PaymentSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def undo(self, request: Request, pk: str) -> Response:
        """For one that staff recorded by mistake."""
        payment = self.get_object()
        try:
            by_staff.undo(payment, user=require_user(request))
        except by_staff.CannotRecord as error:
            raise Conflict(str(error), "not_allowed") from error
        return Response(PaymentSerializer(payment).data)

    @extend_schema(request=None, responses={200: PaymentSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def keep(self, request: Request, pk: str) -> Response:
        """For a refund in doubt that was other money than the provider's. If it was the same, undo it."""
        refund = self.get_object()
        try:
            by_staff.settle_doubt(refund, is_the_same=False, user=require_user(request))
        except by_staff.CannotRecord as error:
            raise Conflict(str(error), "not_allowed") from error
        return Response(PaymentSerializer(refund).data)


class Accounts(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Account]):
    """A client has one from their first order, charge or opening balance. A POST sets that of a client, new or not."""

    queryset = Account.objects.filter(client__in=REAL_CLIENTS).order_by("-pk")
    serializer_class = AccountSerializer
    filterset_class = AccountFilters
