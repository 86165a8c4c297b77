"""What the turns of an episode keep for the later ones, which see the messages but not the tools' results."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from conversations.context import TurnContext
from skills_app.notes import Note

T = TypeVar("T")
_KEPT = Note[list[tuple[str, Any]]]("kept")


@dataclass(frozen=True)
class Memory(Generic[T]):
    """One kind of thing to keep. It is stored as JSON under its key, so keep an id and look its price up again."""

    key: str

    def keep(self, ctx: TurnContext, values: list[T]) -> None:
        _KEPT.leave(ctx, [(self.key, value) for value in values])

    def recall(self, ctx: TurnContext) -> list[T]:
        """Each value once: this turn's first, and then those of each turn before it."""
        turns = [of_this_turn(ctx), *(turn.memory for turn in ctx.earlier_turns)]
        found: list[T] = []
        for memory in turns:
            found += [value for value in memory.get(self.key, []) if value not in found]
        return found


def of_this_turn(ctx: TurnContext) -> dict[str, list[Any]]:
    """As Turn.memory stores it."""
    memory: dict[str, list[Any]] = {}
    for key, value in _KEPT.read(ctx) or []:
        if value not in memory.setdefault(key, []):
            memory[key].append(value)
    return memory
