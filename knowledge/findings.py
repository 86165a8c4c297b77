"""What the searches of one turn found. The turn's record, a handoff's summary and the Gaps page are made from it."""

from knowledge.models import Passage
from knowledge.search import Found, Hit, ShownPassage
from skills_app.notes import Note
from skills_app.tools import Outcome, ToolContext

_PASSAGES = Note[list[ShownPassage]]("passages")
_SEARCH_MISSED = Note[bool]("gap")
_MESSAGE_MISSED = Note[bool]("unmatched")
_HAS_ONE_TERM = Note[bool]("one_term")
_ANSWERED_ELSEWHERE = Note[bool]("answered_elsewhere")


def record_search(ctx: ToolContext, found: Found) -> None:
    """For a search that the agent chose to make."""
    _record_passages(ctx, found.hits)
    _SEARCH_MISSED.leave(ctx, found.is_gap)


def record_lookup(ctx: ToolContext, found: Found) -> None:
    """For the search that is always made for the customer's message."""
    _record_passages(ctx, found.best())
    _MESSAGE_MISSED.leave(ctx, found.is_gap)
    _HAS_ONE_TERM.leave(ctx, found.terms == 1)


def record_reading(ctx: ToolContext, hits: list[Hit]) -> None:
    """For a document that the agent chose from the list. It found what it was after, whatever the searches did."""
    _record_passages(ctx, hits)
    _SEARCH_MISSED.leave(ctx, False)


def record_answered_elsewhere(ctx: ToolContext) -> None:
    """For another skill that has put the answer in the prompt, so that the message is no gap in the documents."""
    _ANSWERED_ELSEWHERE.leave(ctx, True)


def still_published(passages: list[ShownPassage]) -> list[ShownPassage]:
    """Those of an earlier turn that nobody has edited or withdrawn since, each once."""
    by_text = {passage["text"]: passage for passage in passages}
    if not by_text:
        return []
    names = {passage["document"] for passage in passages}
    current = Passage.objects.filter(document__name__in=names, text__in=list(by_text)).values_list("text", flat=True)
    return [by_text[text] for text in set(current)]


def passages_shown(ctx: ToolContext) -> list[ShownPassage]:
    """Each one once, in the order in which they were first found."""
    by_text = {passage["text"]: passage for passage in _PASSAGES.read(ctx) or []}
    return list(by_text.values())


def strong_passages_in(search: Outcome) -> list[ShownPassage]:
    """The results of a knowledge_search call, best first, unless even the best is weak."""
    return [] if search.is_error or search.result.get("weak") else search.result["results"]


def found_no_answer(ctx: ToolContext, *, used_other_tools: bool, is_a_question: bool = False) -> bool:
    """The agent's own last search decides. With none, a message that matched nothing and needed no tool is a gap.

    One unknown word is a gap only in a question: "Do you deliver?" is one, and a name or a street is not.
    """
    search_missed = _SEARCH_MISSED.read(ctx)
    if search_missed is not None:
        return search_missed
    if _HAS_ONE_TERM.read(ctx) and not is_a_question:
        return False
    return bool(_MESSAGE_MISSED.read(ctx)) and not used_other_tools and not _ANSWERED_ELSEWHERE.read(ctx)


def _record_passages(ctx: ToolContext, hits: list[Hit]) -> None:
    _PASSAGES.leave(ctx, [hit.as_json() for hit in hits])
