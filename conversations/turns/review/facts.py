"""Gathers what a reply is reviewed against: figures for the first step, and text for the checker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from common.text import join_filled
from conversations import options, prompt
from conversations.context import TurnContext
from conversations.evidence import Evidence
from conversations.memory import Memory
from conversations.models import Conversation, Message, Turn
from conversations.tickets import notices
from conversations.turns import episode, handoffs
from conversations.turns.review import grounding
from conversations.turns.review.figures import Figure, FigureKind
from knowledge import findings
from skills_app import registry
from skills_app.backends.base import Prompt

RECENT_MESSAGES = 6
MOST_FROM_EARLIER = 5  # passages, and texts that tools vouched for
LONGEST_VOUCHED = 2000
_VOUCHED = Memory[str]("vouched")


@dataclass(frozen=True)
class Facts:
    sources: grounding.Sources
    terms: str  # the business's, which are the same for every customer
    of_the_turn: str


def gather(reply: str, ctx: TurnContext, given: Prompt) -> Facts:
    """Skills are asked for their evidence now, so a price or an order that has just changed counts as it is."""
    messages = [*ctx.earlier, *ctx.pending]
    evidence = Evidence()
    records = []
    for from_a_skill in registry.evidence(ctx, f"{reply}\n{ctx.text}"):
        evidence.add(from_a_skill)
        records += from_a_skill.described()
    earlier_passages = findings.still_published([one for turn in ctx.earlier_turns for one in turn.passages])
    passages = [passage["text"] for passage in [*findings.passages_shown(ctx), *earlier_passages]]
    trusted = grounding.figures_in([*passages, ctx.business.persona, *ctx.effects.sources, *_ours(messages)])
    trusted += [
        Figure(FigureKind(kind), Decimal(value), value) for turn in ctx.earlier_turns for kind, value in turn.figures
    ]
    evidence.add(grounding.as_evidence(trusted))

    calls = [f"{call.tool}({prompt.quoted(call.arguments)}) → {registry.as_text(call)}" for call in ctx.calls]
    shown = "\n".join([given.dynamic, *calls])
    from_earlier = [[one["heading"], one["text"]] for one in earlier_passages if _not_in(shown, [one["text"]])]
    sections = {
        "What the assistant was shown when this turn began": [given.dynamic],
        "Its tool calls in this turn": calls,
        "What tools vouched for": _not_in(shown, [*ctx.effects.sources, *_VOUCHED.recall(ctx)[:MOST_FROM_EARLIER]]),
        "Passages from earlier in the chat": [prompt.quoted(one) for one in from_earlier[:MOST_FROM_EARLIER]],
        "The records now, which outrank all of the above": [*_not_in(shown, records), _who_was_called(ctx)],
        "The chat, oldest first": lines_of(ctx, _that_matter(messages)),
    }
    sources = grounding.Sources(
        evidence,
        shown="\n".join([given.static, given.dynamic, *(registry.as_text(call) for call in ctx.calls), *records]),
        we_said="\n".join([*passages, *ctx.effects.sources, *(one.text for one in messages if not one.inbound)]),
        customer_said=tuple(message.said for message in reversed(messages) if message.inbound),
    )
    text = "\n\n".join("\n".join([f"# {heading}", *lines]) for heading, lines in sections.items() if lines)
    return Facts(sources, _terms(ctx), text)


def lines_of(ctx: TurnContext, messages: Sequence[Message]) -> list[str]:
    """Each one is quoted after its speaker, so that no text can pass for somebody else's line, or for a heading."""
    lines = []
    for message in messages:
        text = message.said if message.info.tapped else episode.describe(message)
        speaker = _speaker(ctx.earlier_turns, message)
        if speaker == "system" and (aside := message.info.aside):  # the model may have written that part
            lines.append(f"assistant: {prompt.quoted(aside)}")
            text = text.replace(aside, "", 1).strip()
        lines.append(f"{speaker}: {prompt.quoted(text)}")
    return lines


def a_person_was_called(ctx: TurnContext) -> bool:
    return ctx.conversation.state != Conversation.State.BOT or handoffs.handed_off(ctx)


def keep_what_was_vouched_for(ctx: TurnContext) -> list[list[str]]:
    """Keeps its words for the checker of later turns, and returns its figures, for Turn.figures."""
    _VOUCHED.keep(ctx, [text[:LONGEST_VOUCHED] for text in ctx.effects.sources])
    found = {
        (FigureKind.MONEY if one.is_amount else one.kind, one.value)
        for one in grounding.figures_in(ctx.effects.sources)
    }
    return sorted([kind.value, str(value)] for kind, value in found)


def _terms(ctx: TurnContext) -> str:
    """Without the list of documents, which is long and states no fact."""
    business = ctx.business
    skills = {name: guide for name, guide in ctx.guides.items() if name != "knowledge"}
    return join_filled("\n\n", [f"# The business: {business.name}", business.persona, prompt.terms(business, skills)])


def _ours(messages: list[Message]) -> Iterator[str]:
    """What the business itself put in the chat. A quote that staff sent is left out: it counts only while open.

    So is the notice of a ticket, whose subject may have the customer's figures. Its skill vouches for staff's notes.
    """
    for message in messages:
        info = message.info
        is_ours = message.author in (Message.Author.STAFF, Message.Author.SYSTEM)
        if is_ours and not message.options and notices.ref_in(message) is None:
            yield message.text
        if info.choice and info.choice.reply:
            yield info.choice.reply
        if info.ad:
            yield join_filled("\n", [info.ad.headline, info.ad.body])


def _that_matter(messages: list[Message]) -> list[Message]:
    """The recent ones, any that came from an ad, and each of staff's along with the one that it answers."""
    return [
        message
        for place, message in enumerate(messages)
        if message.pending
        or message.info.ad
        or place >= len(messages) - RECENT_MESSAGES
        or any(one.author == Message.Author.STAFF for one in messages[place : place + 2])
    ]


def _speaker(earlier_turns: list[Turn], message: Message) -> str:
    if message.direction == Message.Direction.NOTE:
        return "staff, in a note for the assistant"
    if message.author != Message.Author.BOT:
        return str(message.author)
    without_a_model = [None, *(turn.pk for turn in earlier_turns if not turn.model)]
    is_by_code = message.topic not in ("", options.BY_THE_MODEL) or message.turn_id in without_a_model
    return "system" if is_by_code else "assistant"


def _who_was_called(ctx: TurnContext) -> str:
    return "A person has been called into this chat." if a_person_was_called(ctx) else "No handoff is open."


def _not_in(shown: str, texts: list[str]) -> list[str]:
    """Those that `shown` does not already have: as they are, as a JSON object with more keys, or inside a string."""
    forms = {text: (text.removesuffix("}"), prompt.quoted(text)[1:-1]) for text in texts}
    return [text for text, ways in forms.items() if not any(way in shown for way in ways)]
