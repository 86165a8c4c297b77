"""No invented price: each figure in a model's reply must have a source. docs/guarantees.md lists the blind spots."""

import re
from dataclasses import dataclass
from decimal import Decimal

from django.utils import timezone

from conversations.context import TurnContext
from conversations.models import Message
from conversations.turns import episode
from conversations.turns.review import figures, numerals
from conversations.turns.review.figures import Figure, Kind
from skills_app import registry
from skills_app.backends.base import Prompt

Known = set[tuple[Kind, Decimal]]
AMOUNTS = (Kind.MONEY, Kind.MAYBE_MONEY)


LARGEST_QUANTITY = 10**9


@dataclass(frozen=True)
class Evidence:
    known: Known  # the figures of the catalogue, quotes, orders, passages and staff
    amounts: set[Decimal]  # the known prices, alone or times a quantity that the customer named
    numbers_given: set[Decimal | None]  # every number that the model was shown
    customers_numbers: set[Decimal]

    def backs(self, figure: Figure) -> bool:
        if figure.kind == Kind.REF:
            return figure.value in self.numbers_given
        if figure.kind not in AMOUNTS:
            return (figure.kind, figure.value) in self.known
        if figure.value in self.amounts:
            return True
        # It may be a stock level or a postcode that we gave the model, but not a number of the customer's.
        from_us = figure.value in self.numbers_given and figure.value not in self.customers_numbers
        return figure.kind == Kind.MAYBE_MONEY and from_us


def unfounded(reply: str, ctx: TurnContext, prompt: Prompt) -> list[str]:
    """The figures and links in `reply` that nothing backs, each once."""
    claims = [figure for figure in figures.find(reply) if figure.kind != Kind.NUMBER]
    links = figures.links(reply)
    if not claims and not links:
        return []
    given = _text_given(ctx, prompt)
    evidence = _evidence(ctx, given)
    links_given = {_bare(link) for link in figures.links(given)}
    missing = [figure.written for figure in claims if not evidence.backs(figure)]
    missing += [link for link in links if _bare(link) not in links_given]
    return list(dict.fromkeys(missing))


def _evidence(ctx: TurnContext, given: str) -> Evidence:
    messages = [*ctx.earlier, *ctx.pending]
    customers = [figure for message in messages if message.inbound for figure in figures.find(message.said)]
    known = _known(ctx, messages, {_as_known(figure) for figure in customers})

    prices = {value for kind, value in known if kind == Kind.MONEY}
    quantities = {each.value for each in customers if each.kind == Kind.NUMBER and each.value < LARGEST_QUANTITY}
    totals = {(price * quantity).quantize(Decimal("0.01")) for price in prices for quantity in quantities}

    # Read whole and in parts, so that "1015,1016" gives both references.
    numbers = {numerals.value(digits) for digits in re.findall(numerals.DIGITS, given)}
    numbers |= {Decimal(digits) for digits in re.findall(r"[0-9]{1,12}", given)}
    return Evidence(known, prices | totals, numbers, {figure.value for figure in customers})


def _as_known(figure: Figure) -> tuple[Kind, Decimal]:
    return (Kind.MONEY if figure.kind in AMOUNTS else figure.kind, figure.value)


def stored(sources: list[str]) -> list[list[str]]:
    """What these sources allow, to keep on the turn for the rest of the episode."""
    return sorted([kind.value, str(value)] for kind, value in _allowed_by(sources))


def _allowed_by(sources: list[str]) -> Known:
    known: Known = set()
    for source in sources:
        # A price table often names its currency only once, in its header.
        cells = re.findall(rf"(?<=\|)\s*({numerals.DIGITS})\s*(?=\|)", source)
        known |= {(Kind.MONEY, value) for cell in cells if (value := numerals.value(cell)) is not None}
        for figure in figures.find(source):
            if figure.kind not in (Kind.NUMBER, Kind.REF) and figure.value != figures.UNREADABLE:
                known.add(_as_known(figure))
    return known


def _known(ctx: TurnContext, messages: list[Message], customers: Known) -> Known:
    """From this episode's earlier turns, this turn's tools, and what staff or the product itself wrote."""
    conversation = ctx.conversation
    turns = conversation.turns.filter(
        last_message_id__gt=conversation.episode_after, started_at__gte=timezone.now() - episode.LENGTH
    )
    known = {(Kind(kind), Decimal(value)) for row in turns.values_list("figures", flat=True) for kind, value in row}
    sent = [message for message in messages if message.direction == Message.Direction.OUT]
    known |= _allowed_by(ctx.effects.sources)
    known |= _allowed_by([message.text for message in sent if message.author != Message.Author.BOT])
    # A note often retells what the customer asked for, so their figures do not count there.
    notes = [message.text for message in messages if message.kind == Message.Kind.HANDBACK]
    return known | (_allowed_by(notes) - customers)


def _text_given(ctx: TurnContext, prompt: Prompt) -> str:
    said = [block.get("text", "") for message in prompt.messages for block in message["content"]]
    results = [registry.as_text(call) for call in ctx.calls if not call.is_error]
    return "\n".join([prompt.static, prompt.dynamic, *said, *results])


def _bare(link: str) -> str:
    """The same for links that differ only in https://, www., the host's case or a final slash."""
    host, slash, path = re.sub(r"(?i)^(https?://)?(www\.)?", "", link).partition("/")
    return (host.lower() + slash + path).rstrip("/")
