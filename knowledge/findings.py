"""What the searches of one turn found. The turn's record, a handoff's summary and the Gaps page are made from it."""

from knowledge.search import Found, Hit, ShownPassage
from skills_app.notes import Note
from skills_app.tools import Outcome, ToolContext

_PASSAGES = Note[list[ShownPassage]]("passages")
_SEARCH_MISSED = Note[bool]("gap")
_MESSAGE_MISSED = Note[bool]("unmatched")


def record_search(ctx: ToolContext, found: Found) -> None:
    """For a search that the agent chose to make."""
    _record_passages(ctx, found.hits)
    _SEARCH_MISSED.leave(ctx, found.is_gap)


def record_lookup(ctx: ToolContext, found: Found) -> None:
    """For the search that is always made for the customer's message. One unknown word is too little to be a gap."""
    _record_passages(ctx, found.best())
    _MESSAGE_MISSED.leave(ctx, found.is_gap and found.terms > 1)


def passages_shown(ctx: ToolContext) -> list[ShownPassage]:
    """Each one once, in the order in which they were first found."""
    by_text = {passage["text"]: passage for passage in _PASSAGES.read(ctx) or []}
    return list(by_text.values())


def passages_in(search: Outcome) -> list[ShownPassage]:
    """The results of a knowledge_search call, best first."""
    return [] if search.is_error else search.result["results"]


def found_no_answer(ctx: ToolContext, *, used_other_tools: bool) -> bool:
    """The agent's own last search decides. With none, a message that matched nothing and needed no tool is a gap."""
    search_missed = _SEARCH_MISSED.read(ctx)
    if search_missed is not None:
        return search_missed
    return bool(_MESSAGE_MISSED.read(ctx)) and not used_other_tools


def _record_passages(ctx: ToolContext, hits: list[Hit]) -> None:
    for hit in hits:
        ctx.vouch(f"{hit.heading}\n{hit.text}")
    _PASSAGES.leave(ctx, [hit.as_json() for hit in hits])
