"""The part of a conversation that the model sees."""

import json
from datetime import timedelta

from django.utils import timezone

from conversations import hot_path
from conversations.models import Conversation, Message
from skills_app.tools import Json

MOST_MESSAGES = 40
LENGTH = timedelta(hours=24)
RESTART_AFTER_MESSAGES = 4
RESTART_AFTER_SILENCE = timedelta(hours=1)
Kind = Message.Kind


def load(conversation: Conversation) -> tuple[list[Message], list[Message], int]:
    """The earlier messages and the pending ones, oldest first, and the id of the newest message of any kind."""
    clauses = "conversation_id = %s AND (pending OR id > %s) ORDER BY id DESC LIMIT %s"
    latest = hot_path.select(Message, clauses, conversation.pk, conversation.episode_after, MOST_MESSAGES * 2)
    seen = [message for message in latest if message.pending or _is_seen(message)][:MOST_MESSAGES][::-1]
    newest = max([conversation.episode_after, *(message.pk for message in latest)])
    return [m for m in seen if not m.pending], [m for m in seen if m.pending], newest


def _is_seen(message: Message) -> bool:
    private = message.direction == Message.Direction.NOTE and message.kind != Kind.HANDBACK
    return not private and message.status not in Message.NOT_SEEN and timezone.now() - message.created_at <= LENGTH


def has_gone_quiet(earlier: list[Message], greeting: Message) -> bool:
    return (
        len(earlier) > RESTART_AFTER_MESSAGES and greeting.created_at - earlier[-1].created_at >= RESTART_AFTER_SILENCE
    )


def transcript(earlier: list[Message], pending: list[Message], media: dict[int, list[Json]]) -> list[Json]:
    """Plain text with no tool calls or thinking, so that nothing in it is bound to an older prompt."""
    turns: list[Json] = []
    for message in [*earlier, *pending]:
        if message.direction == Message.Direction.NOTE:
            continue
        role = "user" if message.inbound else "assistant"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        shown = media.get(message.pk, [])
        turns[-1]["content"] += [*shown, {"type": "text", "text": describe(message, shown=bool(shown))}]
    if turns[0]["role"] == "assistant":
        turns.insert(0, {"role": "user", "content": [{"type": "text", "text": "[Earlier messages are not shown.]"}]})
    return turns


def describe(message: Message, *, shown: bool = False) -> str:
    details, notes = message.details, []
    if message.author == Message.Author.STAFF:
        notes.append("written by a member of staff")
    if message.options:
        notes.append("options shown: " + ", ".join(f"{o['title']} (id {o['id']})" for o in message.options))
    if choice := details.get("choice"):
        stale = "an option that no longer applies"
        notes.append(
            stale if choice["stale"] else f"chose option id {choice['id']}: {choice.get('ask') or choice['title']}"
        )
    elif tapped := details.get("tapped"):
        notes.append(f"tapped a button with id {tapped}")
    if quote := details.get("quote"):
        notes.append(f"in reply to {json.dumps(quote['text'], ensure_ascii=False)}")
    if location := details.get("location"):
        notes.append(f"location: {location['coordinates']} {location['place']}".strip())
    if details.get("forwarded"):
        notes.append("forwarded")
    if details.get("transcript"):
        notes.append("automatic transcript of a voice note, which may have errors")
    elif message.kind == Kind.CONTACT:
        notes.append(f"contact card: {details.get('contact') or 'unreadable'}")
    elif message.kind == Kind.MEDIA:
        notes.append("file above" if shown else "a file or voice note that you cannot open")
    elif message.kind in (Kind.REACTION, Kind.STICKER, Kind.UNSUPPORTED):
        notes.append(str(message.kind))
    return "\n".join([*(f"[{note}]" for note in notes), message.said]).strip() or "[empty]"
