"""The part of a conversation that the model sees."""

import json
from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from common.text import join_filled
from conversations.context import TurnContext, current_business, scope_of
from conversations.memory import Memory
from conversations.models import Conversation, Message, Turn
from skills_app import guides, registry
from skills_app.tools import Json

MOST_MESSAGES = 40
MOST_TURNS = 20
LENGTH = timedelta(hours=24)
NOTICES_SEEN_FOR = timedelta(days=14)  # people answer an offer or a reminder days later
RESTART_AFTER_MESSAGES = 4
RESTART_AFTER_SILENCE = timedelta(hours=1)
Kind = Message.Kind
_ENDS_AFTER_A_SILENCE = Memory[bool]("ends_after_a_silence")


def load(conversation: Conversation) -> TurnContext:
    """Reads the episode's messages, turns and guides, and returns the context in which a turn would run now."""
    earlier, pending, newest_id = _messages(conversation)
    # An episode keeps the guides that it began with, so that publishing one cannot change a chat halfway.
    episode_has_begun = any(message.inbound for message in earlier)
    pinned = conversation.guide_versions if episode_has_begun else None
    return TurnContext(
        scope=scope_of(conversation.pk),
        guides=guides.active(pinned=pinned, drafts=conversation.use_drafts),
        sandbox=conversation.sandbox,
        conversation=conversation,
        business=current_business().speaking(conversation.language),
        earlier=earlier,
        earlier_turns=_turns(conversation) if earlier else [],
        pending=pending,
        last_message_id=newest_id,
        lease=conversation.lease,
    )


def _messages(conversation: Conversation) -> tuple[list[Message], list[Message], int]:
    """The earlier messages and the pending ones, oldest first, and the id of the newest message of any kind."""
    # Twice as many as are shown, because notes and messages that never left are dropped.
    latest = Message.objects.latest_for_turn(conversation, most=MOST_MESSAGES * 2)
    newest_id = max([conversation.episode_after, *(message.pk for message in latest)])
    shown = [message for message in latest if message.pending or _is_seen(message)][:MOST_MESSAGES]
    shown.reverse()
    earlier = [message for message in shown if not message.pending]
    pending = [message for message in shown if message.pending]
    return earlier, pending, newest_id


def _turns(conversation: Conversation) -> list[Turn]:
    """Newest first, with only what a later turn needs of them."""
    since = timezone.now() - LENGTH
    found = conversation.turns.filter(last_message_id__gt=conversation.episode_after, started_at__gte=since)
    return list(found.only("conversation", "model", "figures", "memory", "passages").order_by("-pk")[:MOST_TURNS])


def _is_seen(message: Message) -> bool:
    private = message.direction == Message.Direction.NOTE and message.kind != Kind.HANDBACK
    seen_for = NOTICES_SEEN_FOR if message.may_be_answered_late else LENGTH
    return not private and message.status not in Message.NOT_SEEN and timezone.now() - message.created_at <= seen_for


def has_gone_quiet(earlier: list[Message], greeting: Message) -> bool:
    if earlier and earlier[-1].may_be_answered_late:  # the greeting answers it, so the agent must go on seeing it
        return False
    return (
        len(earlier) > RESTART_AFTER_MESSAGES and greeting.created_at - earlier[-1].created_at >= RESTART_AFTER_SILENCE
    )


def end_after_a_silence(ctx: TurnContext) -> None:
    """For when the customer has what they came for. The model goes on seeing the chat while they keep writing."""
    _ENDS_AFTER_A_SILENCE.keep(ctx, [True])


def ended_by_silence(ctx: TurnContext) -> Message | None:
    """Their last message of the episode, if it was to end after a silence and they now write after one."""
    last = next((message for message in reversed(ctx.earlier) if message.inbound), None)
    if last is None or not ctx.pending or not _ENDS_AFTER_A_SILENCE.recall(ctx):
        return None
    was_silent = ctx.pending[0].created_at - last.created_at >= RESTART_AFTER_SILENCE
    return last if was_silent and not registry.anything_unfinished(ctx) else None


def transcript(earlier: list[Message], pending: list[Message], media: dict[int, list[Json]]) -> list[Json]:
    """In the Messages API's shape. It has no tool calls or thinking, so nothing in it is bound to an older prompt."""
    entries: list[Json] = []
    # A quoted file goes with the message that quotes it when its own is not shown, or is ours: only the user's turns
    # may hold files.
    theirs = {message.pk for message in [*earlier, *pending] if message.inbound}
    quoted_files = {pk: files for pk, files in media.items() if pk not in theirs}
    for message in [*earlier, *pending]:
        if message.direction == Message.Direction.NOTE:
            continue
        role = "user" if message.inbound else "assistant"
        if not entries or entries[-1]["role"] != role:
            entries.append({"role": role, "content": []})
        if message.pending and (quote := message.info.quote) and quote.id in quoted_files:
            caption = {"type": "text", "text": "[the file above is the one that their next message replies to]"}
            entries[-1]["content"] += [*quoted_files.pop(quote.id), caption]
        files = media.get(message.pk, []) if message.inbound and not message.info.was_deleted else []
        entries[-1]["content"] += [*files, {"type": "text", "text": describe(message, shown=bool(files))}]
    if entries[0]["role"] == "assistant":  # the API wants the user to speak first
        entries.insert(0, {"role": "user", "content": [{"type": "text", "text": "[Earlier messages are not shown.]"}]})
    return entries


def describe(message: Message, *, shown: bool = False) -> str:
    """Its words, under remarks in square brackets. `shown` says that its files are given to the model too."""
    remarks = [f"[{remark}]" for remark in _remarks(message, shown)]
    return "\n".join([*remarks, message.said]).strip() or "[empty]"


def _remarks(message: Message, shown: bool) -> Iterator[str]:
    info = message.info
    if info.was_deleted:
        yield "they deleted this message"
        return
    if info.was_edited:
        yield "they later edited this message"
    if message.author == Message.Author.STAFF:
        yield "written by a member of staff"
    elif message.may_be_answered_late:
        yield f"we sent this unasked on {message.created_at:%Y-%m-%d}; check that it still holds before you repeat it"
    if message.options:
        yield "options shown: " + ", ".join(f"{option['title']} (id {option['id']})" for option in message.options)

    choice = info.choice
    if choice and choice.option and not choice.stale:
        yield f"chose option id {choice.option_id}: {choice.question_for_agent or choice.option['title']}"
    elif choice:
        yield "an option that no longer applies"
    elif info.tapped:
        yield f"tapped a button with id {info.tapped}"

    if info.is_an_edit:
        yield "they edited an earlier message, and this text replaces it"
    elif info.quote:
        what = "an earlier photo or file " if info.quote.kind == Kind.MEDIA else ""
        yield f"in reply to {what}{json.dumps(info.quote.text, ensure_ascii=False)}"
    if info.ad:
        ad = join_filled(": ", [info.ad.headline, info.ad.body]) or info.ad.url
        yield f"they came from our ad {json.dumps(ad, ensure_ascii=False)}"
    if info.location:
        yield f"location: {info.location.coordinates} {info.location.place}".strip()
    if info.forwarded:
        yield "forwarded"

    if info.transcript:
        yield "automatic transcript of a voice note, which may have errors"
    elif message.kind == Kind.CONTACT:
        yield f"contact card: {info.contact or 'unreadable'}"
    elif message.kind == Kind.MEDIA and not message.inbound:
        yield f"we sent a photo or a file {info.file_name}".strip()
    elif message.kind == Kind.MEDIA:
        yield "file above" if shown else "a file or voice note that you cannot see"
    elif message.kind in (Kind.REACTION, Kind.STICKER, Kind.UNSUPPORTED):
        yield str(message.kind)
