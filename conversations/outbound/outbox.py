"""Puts messages in the outbox, the only way out. The caller holds the conversation's lock."""

from collections.abc import Sequence

from django.db import transaction

from common.text import clean, clean_line
from conversations import channels, transitions
from conversations.models import Attachment, Business, Conversation, Message, Turn
from conversations.models.details import Details, Layout, Link
from conversations.options import Option
from conversations.outbound import formatting, joining, layout
from skills_app.tools import Staged, StagedFile


def rows(
    conversation: Conversation,
    text: str,
    *,
    business: Business,
    author: str,
    offered: Sequence[Option] = (),
    topic: str = "",
    turn: Turn | None = None,
    unprompted: bool = False,
    fact: str = "",
) -> list[Message]:
    """The unsaved messages that carry `text`, with the options under the last."""
    text = clean(text).strip()
    business = business.speaking(conversation.language)
    options: list[Option] = [{**option, "title": clean_line(option["title"])} for option in offered]
    limits = channels.of(conversation).limits
    shown_as = layout.layout_for(options, limits) if options else None
    if shown_as == Layout.NUMBERED:
        text = layout.numbered(text, options, business)
    if shown_as in (Layout.BUTTONS, Layout.LIST):
        ahead, above_the_options = layout.split_for_options(text, limits)
        texts = [*formatting.pieces(ahead, limits.text), above_the_options or business.say("pick_one")]
    else:
        texts = formatting.pieces(text, limits.text)
    messages = [
        Message(
            conversation=conversation,
            direction=Message.Direction.OUT,
            status=Message.Status.QUEUED,
            author=author,
            text=piece,
            topic=topic,
            turn=turn,
            unprompted=unprompted,
            details=Details(fact=fact).stored(),
        )
        for piece in texts
    ]
    if shown_as:
        messages[-1].options = options
        messages[-1].details |= Details(layout=shown_as).stored()
    return messages


def rows_of_a_turn(
    conversation: Conversation, by_author: Sequence[tuple[str, Staged]], *, business: Business, turn: Turn
) -> list[Message]:
    """The unsaved messages that carry what a turn staged, joined wherever one can hold two."""
    messages = []
    for author, staged in by_author:
        messages += _staged_rows(conversation, staged, business=business, author=author, turn=turn)
    return joining.joined(messages, channels.of(conversation).limits)


def _staged_rows(
    conversation: Conversation, staged: Staged, *, business: Business, author: str, turn: Turn
) -> list[Message]:
    if staged.file:
        return [_file_row(conversation, staged.file, staged.text, author=author, turn=turn)]
    messages = rows(
        conversation,
        staged.text,
        business=business,
        author=author,
        offered=staged.options,
        topic=staged.topic,
        fact=staged.fact,
        turn=turn,
    )
    link = Link(*staged.link) if staged.link else None
    for last in messages[-1:]:
        last.details |= Details(link=link, asks_for_a_location=staged.asks_for_a_location).stored()
    return messages


def _file_row(conversation: Conversation, file: StagedFile, caption: str, *, author: str, turn: Turn) -> Message:
    message = Message(
        conversation=conversation,
        direction=Message.Direction.OUT,
        status=Message.Status.QUEUED,
        author=author,
        kind=Message.Kind.MEDIA,
        text=clean(caption)[: channels.of(conversation).limits.caption],
        details=Details(file_name=file["name"]).stored(),
        turn=turn,
    )
    message.unsaved_attachment = Attachment(
        file=file["path"],
        url="" if file["path"] else file["url"],
        content_type=file["content_type"],
        name=file["name"],
        status=Attachment.Status.STORED if file["path"] else Attachment.Status.LINKED,
        shared=True,
    )
    return message


def store(messages: list[Message]) -> None:
    Message.objects.bulk_create(messages)
    for message in messages:
        if attachment := message.unsaved_attachment:
            attachment.message = message
            attachment.save()


def put(conversation: Conversation, messages: list[Message]) -> list[Message]:
    store(messages)
    transitions.message_queued(conversation, messages[-1])
    return messages


def put_its_aside(conversation: Conversation, unsent: Message) -> None:
    """Queues by itself any text that was only joined to a message that will not arrive."""
    if aside := unsent.info.aside:
        alone = rows(conversation, aside, business=Business.current(), author=unsent.author, turn=unsent.turn)
        put(conversation, alone)


@transaction.atomic
def notify(
    conversation_id: int,
    text: str,
    *,
    topic: str,
    author: str = Message.Author.SYSTEM,
    offered: Sequence[Option] = (),
    details: Details | None = None,
    fact: str = "",
) -> None:
    """News that the customer did not just ask for. It waits for the window, and replaces held news on its topic.

    `details` may give it a stand-in, or make it perishable.
    """
    conversation = Conversation.lock(conversation_id)
    conversation.messages.held().filter(topic=topic).cancel()
    news = rows(
        conversation,
        text,
        business=Business.current(),
        author=author,
        offered=offered,
        topic=topic,
        unprompted=True,
        fact=fact,
    )
    if details:
        news[-1].details |= details.stored()
    put(conversation, news)
