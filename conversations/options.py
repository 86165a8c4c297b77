"""Options offered under a message: making one, and telling which one a customer chose."""

import re
from datetime import timedelta
from typing import Any

from django.utils import timezone

from common.text import plain
from conversations.models import Business, Message, Refusal
from conversations.models.details import Choice, Layout
from skills_app import registry
from skills_app.tools import Option

__all__ = [
    "COURTESY",
    "LIFETIME",
    "Option",
    "call",
    "choice_in",
    "choice_just_offered",
    "choice_with_staff",
    "last_turn",
    "still_open",
    "stop_offers",
]

LIFETIME = timedelta(hours=24)
MESSAGES_SEARCHED = 6  # an offer further back than this no longer awaits an answer
BY_THE_MODEL = "options"  # the topic of a message whose words and options the model wrote
COURTESY = "courtesy"  # the topic of a reply that leaves earlier questions as open as they were
# "2", "la 2", "opción 2", "number 2", once it is folded.
TYPED_NUMBER = re.compile(r"(?:la |el )?(?P<named>opcion |option |opcao |numero |number )?(?P<number>[0-9]{1,3})")


def call(option_id: str, title: str, tool: str, **arguments: Any) -> Option:
    """An option that dispatches a tool when it is chosen."""
    return {"id": option_id, "title": title, "call": {"tool": tool, "arguments": arguments}}


def stop_offers(business: Business) -> Option:
    return call(Refusal.BUTTON_ID, business.say("offers_no"), "stop_offers")


def last_turn(earlier: list[Message]) -> list[Message]:
    """Our latest run of messages, not counting replies to thanks."""
    run: list[Message] = []
    for message in reversed(earlier):
        if message.direction == Message.Direction.OUT and message.topic != COURTESY:
            run.insert(0, message)
        elif run and message.inbound:
            break
    return run


def still_open(earlier: list[Message]) -> Message | None:
    """The latest offer, unless something was chosen from it."""
    offer = next((message for message in reversed(earlier) if message.options), None)
    answered = {choice.offer_id for message in earlier if (choice := message.info.choice)}
    return offer if offer and offer.pk not in answered else None


def choice_in(message: Message, earlier: list[Message], *, episode_after: int) -> Choice | None:
    """The option that this message taps or types, if any."""
    info = message.info
    if info.quotes_another_chat:
        return Choice(stale=True) if info.tapped else None
    if message.kind not in (Message.Kind.TEXT, Message.Kind.BUTTON):
        return None
    offers = _offers_it_may_answer(message, earlier)
    for offer in offers:
        if info.tapped:
            option = next((option for option in offer.options if option["id"] == info.tapped), None)
        else:
            # A number may answer any later question, so it counts only for the offer just made or quoted.
            answers_it = bool(info.quote) or (offer is offers[0] and offer in last_turn(earlier))
            option = _typed_option(message.text, offer, by_number=answers_it)
            if option and option.get("typed_at_once") and not answers_it:
                continue
        if option:
            return Choice(option, offer.pk, offer.text[-200:], stale=_is_stale(option, offer, episode_after))
    return Choice(stale=True) if info.tapped and offers else None


def choice_with_staff(message: Message, earlier: list[Message]) -> Choice | None:
    """A choice that holds while a person has the chat, such as Confirm.

    Typed words may be meant for that person, so they count only straight after options that went as numbered text.
    """
    latest = [one for one in earlier if one.direction == Message.Direction.OUT][-1:]
    numbered = [offer for offer in latest if offer.info.was_numbered]
    if not message.info.tapped and not numbered:
        return None
    choice = choice_in(message, numbered, episode_after=0)
    return choice if choice and choice.call and registry.works_with_staff(choice.call.tool) else None


def choice_just_offered(message: Message) -> Choice | None:
    """For a message that no turn has read yet: the option that it names, among those that still await an answer."""
    recent = Message.objects.filter(
        conversation_id=message.conversation_id, pk__lt=message.pk, created_at__gte=timezone.now() - LIFETIME
    )
    earlier = list(recent.exclude(status__in=Message.NOT_SEEN).order_by("-pk")[:MESSAGES_SEARCHED])[::-1]
    offer = still_open(earlier)
    return choice_in(message, [offer], episode_after=0) if offer else None


def _offers_it_may_answer(message: Message, earlier: list[Message]) -> list[Message]:
    """Newest first: the one that it quotes, else the last with the tapped id, else those of the episode."""
    info = message.info
    if not info.quote and not info.tapped:
        return [offer for offer in reversed(earlier) if offer.options and offer.pk < message.pk]
    offers = Message.objects.filter(conversation_id=message.conversation_id, pk__lt=message.pk).exclude(options=[])
    if info.quote:
        return list(offers.filter(pk=info.quote.id))
    return list(offers.filter(options__contains=[{"id": info.tapped}]).order_by("-pk")[:1])


def _is_stale(option: Option, offer: Message, episode_after: int) -> bool:
    """Only an option that the model must make sense of goes stale. The others carry their own meaning."""
    if "call" in option or "say" in option or "ask" in option:
        return False
    return offer.pk <= episode_after or timezone.now() - offer.created_at > LIFETIME


def _typed_option(text: str, offer: Message, *, by_number: bool) -> Option | None:
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines:
        return None
    *above, answer = lines
    is_a_question = bool(re.search(r"[?¿]", answer)) and answer not in [option["title"] for option in offer.options]
    if is_a_question or (above and not _repeats(offer, above)):
        return None
    titled = [option for option in offer.options if _is_title(answer, option["title"])]
    if len(titled) == 1:
        return titled[0]
    return _numbered_option(answer, offer) if by_number else None


def _numbered_option(answer: str, offer: Message) -> Option | None:
    """Only among options that were shown with numbers: under buttons, "1" may well answer "how many?"."""
    typed = TYPED_NUMBER.fullmatch(plain(answer))
    if typed is None or not 1 <= int(typed["number"]) <= len(offer.options):
        return None
    names_a_row = typed["named"] and offer.info.layout == Layout.LIST  # each row says "Option 2" under its title
    return offer.options[int(typed["number"]) - 1] if offer.info.was_numbered or names_a_row else None


def _is_title(answer: str, title: str) -> bool:
    if plain(answer):
        return plain(answer) == plain(title)
    return answer.strip() == title  # it has only emoji, which `plain` drops


def _repeats(offer: Message, lines: list[str]) -> bool:
    """Old phones send the whole message that they answer, with the chosen title as its last line."""
    if lines[0].lstrip().startswith(">") or plain(" ".join(lines)) == plain(offer.text):
        return True
    beginnings = [plain(line)[:30] for line in lines]
    return any(len(beginning) > 8 and beginning in plain(offer.text) for beginning in beginnings)
