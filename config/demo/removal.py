"""What removing the sample business takes away, and what it leaves."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet
from django.utils.text import capfirst

from commerce.models import (
    DeliveryOption,
    OptionGroup,
    PaymentMethod,
    Product,
    ProductOption,
    Promotion,
    PromotionItem,
    SellingHours,
)
from conversations.models import Client, ClientCategory, FixedReply, Job, MenuItem, Scenario, Ticket, TicketKind
from escalations.models import SavedReply
from knowledge.models import Document, SynonymGroup


@dataclass(frozen=True)
class Rows:
    """Of one model."""

    going: QuerySet[Any]

    @property
    def label(self) -> str:
        return str(capfirst(self.going.model._meta.verbose_name_plural))

    @property
    def staying(self) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.going.model._default_manager.exclude(pk__in=self.going)
        return rows


@dataclass(frozen=True)
class Setting:
    """One that still has the sample's value."""

    row: Model
    name: str

    @property
    def key(self) -> str:
        return f"{self.row._meta.model_name}.{self.name}"

    @property
    def label(self) -> str:
        return str(capfirst(self.row._meta.get_field(self.name).verbose_name))  # type: ignore[union-attr]

    @property
    def value(self) -> Any:
        return getattr(self.row, self.name)

    @property
    def default(self) -> Any:
        return getattr(type(self.row)(), self.name)

    def reset(self) -> None:
        setattr(self.row, self.name, self.default)
        self.row.save(update_fields=[self.name])


def rows(*, synonyms: list[str], category_ids: list[int]) -> list[Rows]:
    """In the order in which they can be deleted. The arguments are the sample's own.

    A product in one of the owner's offers stays, or a bundle would be sold at its price with a part missing. So
    does one that an option of theirs stands for.
    """
    in_own_offers = PromotionItem.objects.filter(promotion__sample=False).values("product")
    in_own_options = ProductOption.objects.filter(group__sample=False).exclude(product=None).values("product")
    products = Product.objects.filter(sample=True).exclude(pk__in=in_own_offers).exclude(pk__in=in_own_options)
    own_products = Product.objects.exclude(pk__in=products)
    unused_categories = (
        ClientCategory.objects.filter(pk__in=category_ids)
        .exclude(client__in=Client.objects.exclude(conversation__sandbox=True))
        .exclude(price__product__in=own_products)
        .filter(campaign=None)
    )
    real_tickets = Ticket.objects.filter(conversation__sandbox=False)
    plain_models: list[type[Model]] = [DeliveryOption, PaymentMethod, MenuItem, FixedReply, SavedReply, Scenario]
    return [
        Rows(Document.objects.filter(sample=True)),
        Rows(Promotion.objects.filter(sample=True)),
        Rows(OptionGroup.objects.filter(sample=True)),
        Rows(SellingHours.objects.filter(sample=True)),
        Rows(products),
        *(Rows(model._default_manager.filter(sample=True)) for model in plain_models),
        Rows(TicketKind.objects.filter(sample=True).exclude(code__in=real_tickets.values("kind"))),
        # By their words too, because the first release left an edited group marked as the sample's.
        Rows(SynonymGroup.objects.filter(sample=True, words__in=synonyms)),
        Rows(unused_categories),
    ]


def test_clients() -> QuerySet[Client]:
    """The made-up history's, and the simulator's."""
    return Client.objects.filter(conversation__sandbox=True)


def scenario_results() -> QuerySet[Job]:
    return Job.objects.filter(lane=Job.Lane.SCENARIOS)
