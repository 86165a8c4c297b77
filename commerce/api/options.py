"""Option groups and selling hours. load_business reads its files with these serializers too."""

import copy
from typing import Any

from rest_framework import viewsets

from commerce.api.fields import ProductsField, SkuField, with_values
from commerce.api.terms import OwnersSerializer
from commerce.catalogue.how_sold.belonging import require_goods
from commerce.catalogue.how_sold.option_editing import WholeGroup
from commerce.models import OptionGroup, ProductOption, SellingHours
from commerce.models.options import MOST_OPTIONS
from common.serializers import Record


class OptionSerializer(Record[ProductOption]):
    sku = SkuField(source="product", required=False, allow_null=True, help_text="Of the product that it stands for.")

    class Meta:
        model = ProductOption
        fields = ["code", "name", "price", "sku", "sold_out_until"]
        read_only_fields = ["sold_out_until"]

    def validate(self, values: dict[str, Any]) -> Any:
        return with_values(ProductOption(), values)


class OptionGroupSerializer(OwnersSerializer):
    skus = ProductsField(source="products", required=False)
    options = OptionSerializer(many=True, max_length=MOST_OPTIONS)  # type: ignore[call-arg]

    class Meta:
        model = OptionGroup
        fields = ["id", "name", "skus", "section", "least", "most", "repeats", "free", "pricing", "options"]

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        """`skus` and `options`, when given, replace them all."""
        group: OptionGroup = copy.copy(self.instance or OptionGroup())
        products = values.pop("products") if "products" in values else list(group.products.all() if group.pk else [])
        options = values.pop("options") if "options" in values else list(group.options.all())
        for name, value in values.items():
            setattr(group, name, value)
        whole = WholeGroup(group, products, options)
        whole.check()
        return {"whole": whole}

    def save(self, *, sample: bool = False, **values: Any) -> OptionGroup:
        whole: WholeGroup = self.validated_data["whole"]
        whole.group.sample = sample
        self.instance = OptionGroups.queryset.get(pk=whole.save().pk)
        return whole.group


class OptionGroups(viewsets.ModelViewSet[OptionGroup]):
    queryset = OptionGroup.objects.prefetch_related("products", "options__product").order_by("-pk")
    serializer_class = OptionGroupSerializer


class SellingHoursSerializer(OwnersSerializer):
    skus = ProductsField(source="products", required=False)

    class Meta:
        model = SellingHours
        fields = ["id", "name", "skus", "section", "days", "hours", "notice_hours"]

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        own = {name: value for name, value in values.items() if name != "products"}
        changed = with_values(self.instance or SellingHours(), own)
        require_goods(values.get("products", self.instance.products.all() if self.instance else []), changed.section)
        return values


class SellingHoursRecords(viewsets.ModelViewSet[SellingHours]):
    queryset = SellingHours.objects.prefetch_related("products").order_by("-pk")
    serializer_class = SellingHoursSerializer
