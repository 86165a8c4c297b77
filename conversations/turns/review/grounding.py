"""No invented price: each figure in a model's reply must have a source. docs/guarantees.md lists the blind spots."""

import re
from decimal import Decimal

from django.utils import timezone

from conversations.context import TurnContext
from conversations.models import Message
from conversations.turns import episode
from conversations.turns.review import figures, numerals
from conversations.turns.review.figures import Kind
from skills_app import registry
from skills_app.backends.base import Prompt

Known = set[tuple[Kind, Decimal]]
AMOUNTS = (Kind.MONEY, Kind.MAYBE_MONEY)


def unfounded(reply: str, ctx: TurnContext, prompt: Prompt) -> list[str]:
    """The figures and links in `reply` that nothing backs."""
    claims = [figure for figure in figures.find(reply) if figure.kind != Kind.NUMBER]
    links = figures.links(reply)
    if not claims and not links:
        return []
    messages = [*ctx.earlier, *ctx.pending]
    said = [figure for m in messages if m.inbound for figure in figures.find(m.said)]
    theirs = {(Kind.MONEY if figure.kind in AMOUNTS else figure.kind, figure.value) for figure in said}
    quantities = {figure.value for figure in said if figure.kind == Kind.NUMBER}
    known = _known(ctx, messages, theirs)
    prices = {value for kind, value in known if kind == Kind.MONEY}
    totals = {
        (price * quantity).quantize(Decimal("0.01")) for price in prices for quantity in quantities if quantity < 10**9
    }
    given = _given(ctx, prompt)
    numbers = {numerals.value(digits) for digits in re.findall(rf"{numerals.DIGITS}", given)}
    numbers |= {Decimal(digits) for digits in re.findall(r"[0-9]{1,12}", given)}

    def backed(figure: figures.Figure) -> bool:
        if figure.kind == Kind.REF:
            return figure.value in numbers
        if figure.kind not in AMOUNTS:
            return (figure.kind, figure.value) in known
        # It may be a stock level or a postcode that we gave the model, but not a number of the customer's.
        ours = figure.value in numbers and all(figure.value != one.value for one in said)
        innocent = figure.kind == Kind.MAYBE_MONEY and ours
        return innocent or figure.value in prices or figure.value in totals

    seen = {_bare(link) for link in figures.links(given)}
    missing = [figure.written for figure in claims if not backed(figure)]
    return list(dict.fromkeys(missing + [link for link in links if _bare(link) not in seen]))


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
            if figure.kind not in (Kind.NUMBER, Kind.REF) and figure.value >= 0:
                known.add((Kind.MONEY if figure.kind in AMOUNTS else figure.kind, figure.value))
    return known


def _known(ctx: TurnContext, messages: list[Message], theirs: Known) -> Known:
    conversation = ctx.conversation
    turns = conversation.turns.filter(
        last_message_id__gt=conversation.episode_after, started_at__gte=timezone.now() - episode.LENGTH
    )
    known = {(Kind(kind), Decimal(value)) for row in turns.values_list("figures", flat=True) for kind, value in row}
    ours = [m.text for m in messages if m.direction == Message.Direction.OUT and m.author != Message.Author.BOT]
    # A note often retells what the customer asked for, so their figures do not count there.
    notes = [m.text for m in messages if m.kind == Message.Kind.HANDBACK]
    return known | _allowed_by(ctx.effects.sources + ours) | (_allowed_by(notes) - theirs)


def _given(ctx: TurnContext, prompt: Prompt) -> str:
    said = [block.get("text", "") for message in prompt.messages for block in message["content"]]
    results = [registry.as_text(call) for call in ctx.calls if not call.is_error]
    return "\n".join([prompt.static, prompt.dynamic, *said, *results])


def _bare(link: str) -> str:
    host, slash, path = re.sub(r"(?i)^(https?://)?(www\.)?", "", link).partition("/")
    return (host.lower() + slash + path).rstrip("/")
