"""Facts that a tool or a hook leaves on a turn, for code that runs later in it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from skills_app.tools import Effects, ToolContext

T = TypeVar("T")


@dataclass(frozen=True)
class Note(Generic[T]):
    """One kind of fact, with its type. Declare it beside the named functions that leave and read it.

    A write stores its notes as JSON under their keys, in case its turn runs again. So a key never changes.
    """

    key: str

    def leave(self, ctx: ToolContext, value: T) -> None:
        """A list is added to the one that was left before. Any other value replaces it."""
        ctx.effects.add(Effects(notes={self.key: value}))

    def read(self, ctx: ToolContext) -> T | None:
        """What the turn has so far, whether it is asked inside a tool or outside."""
        merged = Effects(notes=dict(ctx.earlier_notes))
        merged.add(Effects(notes=ctx.effects.notes))
        return merged.notes.get(self.key)
