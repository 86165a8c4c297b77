"""What earlier releases offered and the product no longer uses. Only common/old_names.py leads here."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import BooleanField, Model, QuerySet
from django.db.models.expressions import RawSQL
from django.dispatch import Signal

from commerce.models import Quote
from commerce.orders import for_model, quotes
from common.events import receives
from conversations import options
from conversations.events import RetentionApplied
from conversations.models import Business, Conversation, Message, Ticket

Row = TypeVar("Row", bound=Model)
expired = Signal()  # with `before`


@receives(RetentionApplied)
def _send_expired(event: RetentionApplied) -> None:
    expired.send(sender=Business, before=event.before)


def open_tickets(conversation: Conversation) -> QuerySet[Ticket]:
    return conversation.tickets.open()


def visible_to(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.visible_to(user)


def latest_messages(conversation: Conversation, count: int = 30) -> tuple[list[Message], bool]:
    return conversation.messages.last_page(count)


def resolve_option(message: Message, earlier: list[Message], *, episode_after: int) -> dict[str, Any] | None:
    choice = options.choice_in(message, earlier, episode_after=episode_after)
    return choice.stored() if choice else None


def create_quote(
    conversation: Conversation, *, items: list[tuple[str, int]], delivery: str, address: str, business: Business
) -> Quote:
    try:
        return quotes.create(conversation, items=items, delivery=delivery, address=address, business=business)
    except quotes.CannotQuote as error:
        raise for_model.refusal(error) from None


# conversations.hot_path, which the first release's skills import.


def select(model: type[Row], clauses: str, *params: Any) -> list[Row]:
    return list(model._default_manager.raw(f"SELECT * FROM {model._meta.db_table} WHERE {clauses}", params))


def update(model: type[Model], values: dict[str, Any], where: str, *params: Any) -> int:
    return model._base_manager.filter(RawSQL(where, params, output_field=BooleanField())).update(**values)


def values(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())
