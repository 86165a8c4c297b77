"""Where a client's words were copied to by staff: admin's log, and documents drafted from their chat."""

from collections.abc import Iterable

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, Q, QuerySet

from common.text import one_line
from conversations.models import Client, Message, Scenario, Turn
from knowledge.models import Document

ERASED = "(erased)"
# A question becomes a document's title, or a scenario's name, cut to these lengths.
LONGEST_TITLE = 120
LONGEST_SCENARIO_NAME = 80


def drafted_documents(client: Client) -> QuerySet[Document]:
    """By their title too, because the first release kept no link, and several customers may ask in the same words."""
    titles = _wordings(client, LONGEST_TITLE)
    return Document.objects.filter(Q(drafted_from__conversation__client=client) | Q(title__in=titles)).distinct()


def scrub_what_was_drafted(client: Client) -> None:
    """Also the entries of a document or a scenario that has since been renamed or deleted."""
    scrub_log(Document, drafted_documents(client).values_list("pk", flat=True))
    for model, length in ((Document, LONGEST_TITLE), (Scenario, LONGEST_SCENARIO_NAME)):
        _entries_of(model).filter(object_repr__in=_wordings(client, length)).update(object_repr=ERASED)


def scrub_log(model: type[Model], ids: Iterable[object]) -> None:
    """An entry names what was changed, and quotes any row that was changed beside it, such as a ticket's note."""
    entries = _entries_of(model).filter(object_id__in=[str(pk) for pk in ids])
    entries.update(object_repr=ERASED)
    entries.filter(change_message__contains='"object":').update(change_message="")


def move_log(row: Model, *, to: Model) -> None:
    """When two records are merged, so that erasing the one that remains finds the entries of both."""
    _entries_of(type(row)).filter(object_id=str(row.pk)).update(object_id=str(to.pk))


def _entries_of(model: type[Model]) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))


def _wordings(client: Client, length: int) -> set[str]:
    said = [message.said for message in Message.objects.filter(conversation__client=client).inbound()]
    asked = Turn.objects.filter(conversation__client=client).values_list("unanswered_question", flat=True)
    return {one_line(text)[:length] for text in [*said, *asked] if text}
