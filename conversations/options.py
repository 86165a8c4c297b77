"""Options offered under a message: how they are shown, and which one a customer chose.

An option is {"id", "title"} and at most one of "call" (a tool call to dispatch), "say" (a reply) and
"ask" (a question for the agent). With "on_yes", a typed yes may stand for it when there is no model.
"""

import re
from datetime import timedelta
from typing import Any

from django.utils import timezone

from common.text import plain
from conversations.models import Business, Message
from conversations.outbound.formatting import size

Option = dict[str, Any]
QUICK_REPLIES, QUICK_REPLY_TITLE = 3, 20
LIST_ITEMS, LIST_TITLE = 10, 24
BODY, BODY_LINES, ID = 1024, 15, 200
LIFETIME = timedelta(hours=24)
COURTESY = "courtesy"  # the topic of a reply that leaves earlier questions as open as they were


def call(option_id: str, title: str, tool: str, **arguments: Any) -> Option:
    return {"id": option_id, "title": title, "call": {"tool": tool, "arguments": arguments}}


def layout(options: list[Option]) -> str:
    """`buttons`, `list` or `numbered`."""
    titles = [option["title"] for option in options]
    distinct = len({title.casefold() for title in titles}) == len(titles) and all(titles)
    if not distinct or any(size(o["id"]) > ID or o["id"] != " ".join(o["id"].split()) for o in options):
        return "numbered"
    longest = max(map(size, titles))
    if len(options) <= QUICK_REPLIES and longest <= QUICK_REPLY_TITLE:
        return "buttons"
    return "list" if len(options) <= LIST_ITEMS and longest <= LIST_TITLE else "numbered"


def body_lines(text: str) -> list[str]:
    """A template's variable may hold no line break, tab or run of spaces, so each line gets its own."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def fits_body(text: str) -> bool:
    return size(text) <= BODY and len(body_lines(text)) <= BODY_LINES


def numbered(text: str, options: list[Option], business: Business) -> str:
    lines = "\n".join(f"{number}. {option['title']}" for number, option in enumerate(options, 1))
    return f"{text}\n\n{lines}\n\n{business.say('answer_with_number')}"


def last_turn(earlier: list[Message]) -> list[Message]:
    """Our latest run of messages, not counting replies to thanks."""
    run: list[Message] = []
    for message in reversed(earlier):
        if message.direction == Message.Direction.OUT and message.topic != COURTESY:
            run.append(message)
        elif run and message.inbound:
            break
    return run[::-1]


def still_open(earlier: list[Message]) -> Message | None:
    """The latest offer, unless something was chosen from it."""
    offer = next((message for message in reversed(earlier) if message.options), None)
    chosen = {message.details.get("choice", {}).get("offer") for message in earlier}
    return offer if offer and offer.pk not in chosen else None


def resolve(message: Message, earlier: list[Message], *, episode_after: int) -> dict[str, Any] | None:
    """The option that this message chose, with `offer` (the message that had it) and perhaps `stale`."""
    tapped = message.details.get("tapped")
    if message.details.get("quotes_another_chat"):
        return {"stale": True} if tapped else None
    if message.kind not in (Message.Kind.TEXT, Message.Kind.BUTTON):
        return None
    offers = Message.objects.filter(conversation_id=message.conversation_id, pk__lt=message.pk).exclude(options=[])
    if quoted := message.details.get("quote"):
        candidates = numberable = list(offers.filter(pk=quoted["id"]))
    else:
        candidates = [m for m in reversed(earlier) if m.options and m.pk < message.pk]
        numberable = [m for m in candidates[:1] if m in last_turn(earlier)]
        if tapped:
            candidates = list(offers.filter(options__contains=[{"id": tapped}]).order_by("-pk")[:1])
    for offer in candidates:
        if tapped:
            option = next((option for option in offer.options if option["id"] == tapped), None)
        else:
            option = _typed(message.text, offer, by_number=offer in numberable)
        if option:
            aged = offer.pk <= episode_after or timezone.now() - offer.created_at > LIFETIME
            # An option that carries its own meaning needs no episode, and a call judges for itself.
            stale = aged and not {"call", "say", "ask"} & set(option)
            return {**option, "offer": offer.pk, "question": offer.text[-200:], "stale": stale}
    return {"stale": True} if tapped and candidates else None


def _typed(text: str, offer: Message, *, by_number: bool) -> Option | None:
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines or (re.search(r"[?¿]", lines[-1]) and lines[-1] not in [o["title"] for o in offer.options]):
        return None
    # Old phones send the whole message that they answer, with the title as its last line.
    above = [start for line in lines[:-1] if len(start := plain(line)[:30]) > 8]
    quotes_it = lines[0].lstrip().startswith(">") or any(start in plain(offer.text) for start in above)
    if len(lines) > 1 and not (quotes_it or plain(" ".join(lines[:-1])) == plain(offer.text)):
        return None
    said = plain(lines[-1])
    titled = [o for o in offer.options if (plain(o["title"]) == said if said else o["title"] == lines[-1].strip())]
    if len(titled) == 1:
        return dict(titled[0])
    number = re.fullmatch(r"(?:la |el )?(?:opcion |option |numero |number )?([0-9]{1,3})", said)
    if by_number and number and 1 <= int(number[1]) <= len(offer.options):
        return dict(offer.options[int(number[1]) - 1])
    return None
