"""Runs every check on a model's reply. docs/guarantees.md says what they stop and what they cannot see."""

from dataclasses import dataclass, field

from conversations.context import TurnContext
from conversations.evidence import Event
from conversations.memory import Memory
from conversations.models import Conversation
from conversations.turns import handoffs
from conversations.turns.review import amounts, claims, discounts, promises, references, sources
from conversations.turns.review.reading import figures
from conversations.turns.review.reading.figures import Kind
from skills_app import loader, registry
from skills_app.backends.base import Prompt

# An installed skill may look up orders in another system, and of those our database knows nothing.
_OUTSIDE_TOOLS = Memory[str]("outside_tools")


@dataclass(frozen=True)
class Verdict:
    figures: list[str] = field(default_factory=list)  # amounts, discounts, references and links, as written
    claims: list[Event] = field(default_factory=list)
    promises_a_person: bool = False  # and none was called

    @property
    def is_false(self) -> bool:
        """Then it is never sent. A promise, on the other hand, can be made true."""
        return bool(self.figures or self.claims)

    @property
    def needs_correcting(self) -> bool:
        return self.is_false or self.promises_a_person


def on(reply: str, ctx: TurnContext, prompt: Prompt) -> Verdict:
    _OUTSIDE_TOOLS.keep(ctx, [call.tool for call in ctx.calls if not call.is_error and loader.is_outside(call.tool)])
    nobody_was_called = ctx.conversation.state == Conversation.State.BOT and not handoffs.handed_off(ctx)
    promises_a_person = nobody_was_called and promises.a_person(reply)
    claimed = claims.find(reply)
    has_figures = any(figure.kind != Kind.NUMBER for figure in figures.find(reply))
    if not (claimed or has_figures or figures.links(reply)):  # as with most replies, which then cost no query
        return Verdict(promises_a_person=promises_a_person)

    scene = sources.scene(reply, ctx)
    given = _text_given(ctx, prompt)
    right, wrong = amounts.check(scene)
    wrong = [one for one in wrong if not references.is_some_other_number(one.figure, given, scene.customer_said)]
    wrong += discounts.check(scene, right)
    unfounded = [mention.figure.written for mention in wrong] + references.check(reply, given)

    if _OUTSIDE_TOOLS.recall(ctx) and not scene.evidence.awaits_confirmation:
        our_refs = {happened.ref for happened in scene.evidence.happened}
        claimed = [claim for claim in claimed if our_refs.intersection(claim.refs)]
    return Verdict(list(dict.fromkeys(unfounded)), claims.check(claimed, scene.evidence, right), promises_a_person)


def _text_given(ctx: TurnContext, prompt: Prompt) -> str:
    said = [block.get("text", "") for message in prompt.messages for block in message["content"]]
    results = [registry.as_text(call) for call in ctx.calls if not call.is_error]
    return "\n".join([prompt.static, prompt.dynamic, *said, *results])
