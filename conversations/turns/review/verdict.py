"""Reviews a model's reply in two steps. docs/guarantees.md says what each stops and what it cannot see."""

from dataclasses import dataclass, field

from conversations import prompt
from conversations.context import TurnContext
from conversations.turns.review import checker, facts, grounding
from conversations.turns.review.checker import Problem
from skills_app.backends.base import CallFailed, Prompt

THEIRS = "# Figures that only the customer gave\n{figures}. The reply must not accept them as our price or terms."


@dataclass(frozen=True)
class Verdict:
    figures: list[str] = field(default_factory=list)  # with no source, as they are written
    problems: list[Problem] = field(default_factory=list)
    unchecked: CallFailed | None = None  # why no model could read it

    @property
    def is_false(self) -> bool:
        """Then it is never sent. A promise, on the other hand, can be made true."""
        return bool(self.figures) or any(problem.kind == "untrue" for problem in self.problems)

    @property
    def promises_a_person(self) -> bool:
        return any(problem.kind == "promise" for problem in self.problems)

    @property
    def needs_correcting(self) -> bool:
        return bool(self.figures or self.problems)


def on(reply: str, ctx: TurnContext, given: Prompt, *, deadline: float) -> Verdict:
    """The checker reads even a reply whose figures are wrong, so that the one correction can mend everything."""
    if not reply.strip():
        return Verdict()
    known = facts.gather(reply, ctx, given)
    found = grounding.check(reply, known.sources)
    if not checker.is_on():  # then nothing can tell whether the customer's figure is refused or granted
        return Verdict(found.unfounded + found.theirs)

    text = known.of_the_turn
    if found.theirs:
        text += "\n\n" + THEIRS.format(figures=prompt.quoted(found.theirs))
    try:
        problems = checker.problems_in(
            reply, terms=known.terms, facts=text, language=ctx.business.language, checks=ctx.checks, deadline=deadline
        )
    except CallFailed as error:
        return Verdict(found.unfounded, unchecked=error)
    if facts.a_person_was_called(ctx):
        problems = [problem for problem in problems if problem.kind != "promise"]
    return Verdict(found.unfounded, problems)
