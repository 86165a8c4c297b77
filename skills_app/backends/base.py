"""What every backend takes and gives."""

import time
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol, TypeVar

from skills_app.costs import Usage
from skills_app.tools import Json, ToolContext

MAX_ITERATIONS = 8
DEADLINE_SECONDS = 30.0
Context = TypeVar("Context", bound=ToolContext, contravariant=True)


@dataclass(frozen=True)
class Prompt:
    static: str  # byte-identical for every customer, and cached
    dynamic: str
    messages: list[Json]  # in the Messages API's shape, ending with the user's


@dataclass
class Budget:
    """One turn's allowance, shared by every run of a backend in it."""

    deadline: float = field(default_factory=lambda: time.monotonic() + DEADLINE_SECONDS)
    usage: Usage = field(default_factory=Usage)
    rate_limit_waits: int = 0

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def iterations(self) -> int:
        return MAX_ITERATIONS - self.usage.model_calls


class Failure(StrEnum):
    OUTAGE = "outage"  # the provider's fault, or the account's
    REJECTED = "rejected"  # this request's fault, unless other conversations get it too: no credit looks the same
    RATE_LIMITED = "rate_limited"  # for longer than the turn could wait
    REFUSAL = "refusal"
    CAP = "iteration_cap"
    DEADLINE = "deadline"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True)
class Result:
    text: str = ""
    failure: Failure | None = None
    cause: str = ""  # of a failure, in the provider's own words


class Backend(Protocol[Context]):
    def run(self, prompt: Prompt, ctx: Context, budget: Budget) -> Result: ...
