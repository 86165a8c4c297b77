import contextlib
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.translation import gettext as _
from django_filters import CharFilter, ChoiceFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from commerce import charges
from commerce.api.fields import amount
from commerce.models import Charge
from common import audit
from common.filters import Filters
from common.permissions import require_user
from common.serializers import Body, Record
from conversations.api.base import AddressFilter, ClientField, Conflict, Refusal
from conversations.models import Business


class ChargeSerializer(Record[Charge]):
    client = ClientField()
    reference = serializers.CharField(max_length=60, allow_blank=True, required=False)
    due = amount(read_only=True, help_text="What is left to pay.")
    amount = amount(source="total")
    status = serializers.ChoiceField(Charge.STATUSES, read_only=True)
    has_pdf = serializers.SerializerMethodField()

    class Meta:
        model = Charge
        fields = [
            "id", "client", "reference", "concept", "amount", "currency", "due_on", "due", "status", "has_pdf",
            "paid_at", "voided_at", "created_at",
        ]  # fmt: skip
        read_only_fields = ["currency", "paid_at", "voided_at", "created_at"]

    def get_has_pdf(self, charge: Charge) -> bool:
        return bool(charge.pdf)

    def validate_amount(self, total: Any) -> Any:
        charges.check_amount(total, getattr(self.instance, "currency", "") or Business.current().currency)
        return total

    def update(self, charge: Charge, values: dict[str, Any]) -> Charge:
        if values.pop("client", charge.conversation.client) != charge.conversation.client:
            raise serializers.ValidationError({"client": "A charge cannot pass to another client. Void it."})
        if values.pop("reference", charge.reference).upper() != charge.reference.upper():
            raise serializers.ValidationError({"reference": "It cannot be changed. Void the charge."})
        with _as_a_conflict("not_allowed"):
            charges.edit(charge, values)
        audit.record(require_user(self.context["request"]), charge, f"{_('Changed')}: {', '.join(values)}")
        return charge


class PdfSerializer(Body):
    file = serializers.FileField(validators=[charges.check_pdf])


class ChargeFilters(Filters):
    address = AddressFilter("conversation__client")
    reference = CharFilter(lookup_expr="iexact")
    status = ChoiceFilter(choices=[(status, status) for status in Charge.STATUSES], method="with_status")

    def with_status(self, rows: Any, _name: str, status: str) -> QuerySet[Charge]:
        found: QuerySet[Charge] = rows.with_status(status)
        return found


class Charges(mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Charge]):
    queryset = Charge.objects.filter(conversation__sandbox=False).select_related("conversation")
    serializer_class = ChargeSerializer
    filterset_class = ChargeFilters

    @extend_schema(responses={200: ChargeSerializer, 201: ChargeSerializer, 409: Refusal})
    def create(self, request: Request) -> Response:
        """With the reference, the client and the amount of one that exists, it answers with that one."""
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        values = dict(given.validated_data)
        with _as_a_conflict("conflict"):
            charge, is_new = charges.create_charge(values.pop("client"), values.pop("total"), **values)
        if is_new:
            audit.record(require_user(request), charge, _("Created"))
        return Response(self.get_serializer(charge).data, status=201 if is_new else 200)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def void(self, request: Request, pk: str) -> Response:
        """What was paid of it becomes the client's credit."""
        charge = self.get_object()
        charges.void(charge)
        audit.record(require_user(request), charge, _("Voided"))
        return Response(self.get_serializer(charge).data)

    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    @action(detail=True, parser_classes=[MultiPartParser])
    def pdf(self, request: Request, pk: str) -> FileResponse:
        return charges.download(self.get_object())

    @extend_schema(request=PdfSerializer, responses=ChargeSerializer)
    @pdf.mapping.put
    def put_pdf(self, request: Request, pk: str) -> Response:
        """The one route that takes a form, with the file, in place of JSON."""
        charge = self.get_object()
        given = PdfSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        charges.set_pdf(charge, given.validated_data["file"])
        return Response(self.get_serializer(charge).data)


@contextlib.contextmanager
def _as_a_conflict(reason: str) -> Iterator[None]:
    try:
        yield
    except charges.ChargeRefused as refusal:
        raise Conflict(str(refusal), reason) from refusal
    except ValidationError as error:
        raise serializers.ValidationError(serializers.as_serializer_error(error)) from error
