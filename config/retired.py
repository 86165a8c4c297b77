"""What earlier releases offered and the product no longer uses. Only common/old_names.py leads here."""

import pkgutil
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import BooleanField, Model, QuerySet
from django.db.models.expressions import RawSQL
from django.dispatch import Signal
from django.utils import translation

from commerce.for_model import results
from commerce.models import Quote
from commerce.orders import errors, quotes
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from common.events import receives
from conversations import options
from conversations.channels.base import Failure
from conversations.events import RetentionApplied
from conversations.models import Business, Conversation, Job, Message, Ticket
from conversations.outbound import delivery, outbox
from conversations.workers import jobs, wakeups
from skills_app.tools import ErrorType, ToolError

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


def outbox_rows(
    conversation: Conversation, text: str, *, business: Business, offered: Sequence[options.Option] = (), **fields: Any
) -> list[Message]:
    messages = outbox.rows(conversation, text, business=business, author=fields.get("author", ""), offered=offered)
    for message in messages:
        for name, value in fields.items():
            setattr(message, name, value)
    return messages


def release_held(conversation: Conversation) -> None:
    conversation.messages.held().requeue()


def cancel_bot_replies(conversation: Conversation) -> None:
    conversation.messages.queued_bot_replies().cancel()


def report_delivery(*, pk: int | None, sid: str | None, status: str, code: int | None = None) -> None:
    if status == Message.Status.FAILED:
        delivery.report_failure(pk=pk, sid=sid, failure=_failure(code))
    else:
        delivery.report(pk=pk, sid=sid, status=status)


def fail_message(conversation: Conversation, message: Message, code: int | None) -> None:
    delivery.fail(conversation, message, _failure(code))


def _failure(twilio_code: int | None) -> Failure:
    # By name, because only the channel may import Twilio's modules.
    failure: Failure = pkgutil.resolve_name("conversations.channels.twilio.errors:failure_for")(twilio_code)
    return failure


@transaction.atomic
def start_job(
    lane: str, function: Callable[[Job, jobs.Progress], Any], *, user: User, upload: bytes = b"", **parameters: Any
) -> Job:
    path = f"{function.__module__}.{function.__name__}"
    parameters["language"] = translation.get_language()
    job = Job.objects.create(lane=lane, function=path, parameters=parameters, upload=upload, user=user)
    wakeups.job(lane)
    return job


def create_quote(
    conversation: Conversation, *, items: list[tuple[str, int]], delivery: str, address: str, business: Business
) -> Quote:
    request = Request(items=[Wanted(sku, quantity) for sku, quantity in items], delivery=delivery, address=address)
    try:
        return quotes.create(conversation, request, business)
    except errors.UnderMinimum as error:
        shortfall = business.money(error.shortfall)
        raise ToolError(ErrorType.NOT_ALLOWED, "Under this delivery's minimum.", shortfall=shortfall) from None
    except errors.CannotQuote as error:
        raise results.refusal(error) from None


def shown(quote: Quote, amount: Decimal, business: Business) -> str:
    return quote.money(amount, business)


# conversations.hot_path, which the first release's skills import.


def select(model: type[Row], clauses: str, *params: Any) -> list[Row]:
    return list(model._default_manager.raw(f"SELECT * FROM {model._meta.db_table} WHERE {clauses}", params))


def update(model: type[Model], values: dict[str, Any], where: str, *params: Any) -> int:
    return model._base_manager.filter(RawSQL(where, params, output_field=BooleanField())).update(**values)


def values(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())
