"""Checks and stores a whole option group. The API, business.yaml and the import all come here."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from commerce.catalogue.how_sold.belonging import require_goods
from commerce.models import OptionGroup, Product, ProductOption
from common.text import plain


@dataclass(frozen=True)
class WholeGroup:
    """As it will be once it is saved."""

    group: OptionGroup
    products: list[Product]
    options: list[ProductOption]  # unsaved, and in their order

    def check(self) -> None:
        """Raises ValidationError."""
        require_goods(self.products, self.group.section)
        self.group.clean()
        self.group.check_options(self.options)

    @transaction.atomic
    def save(self) -> OptionGroup:
        """An option whose code the group already has stays the same record."""
        group = self.group
        group.save()
        group.products.set(self.products)
        stored = {option.code.lower(): option for option in ProductOption.objects.filter(group=group)}
        for position, given in enumerate(self.options):
            option = stored.pop(given.code.lower(), None) or ProductOption(group=group)
            option.position = position
            option.code, option.name, option.price, option.product = given.code, given.name, given.price, given.product
            option.save()
        ProductOption.objects.filter(pk__in=[option.pk for option in stored.values()]).delete()
        return group


def known(groups: Iterable[OptionGroup], name: str, skus: Iterable[str], section: str) -> OptionGroup | None:
    """The group that a file means. Several may have one name, so it must also share a product or the section."""
    wanted = {sku.upper() for sku in skus}

    def shared(group: OptionGroup) -> int:
        has_the_section = bool(section) and plain(group.section) == plain(section)
        return has_the_section + sum(product.sku.upper() in wanted for product in group.products.all())

    named = [group for group in groups if group.name.casefold() == name.casefold() and shared(group)]
    return max(named, key=shared, default=None)
