"""What every backend takes and gives."""

import time
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Generic, Protocol, TypeVar

from django.conf import settings
from pydantic import BaseModel

from skills_app.costs import Usage
from skills_app.tools import Json, ToolContext

MAX_ITERATIONS = 8
SHARE_FOR_CHECKS = 0.25  # of a turn's time, which the agent may not use
AnyAnswer = TypeVar("AnyAnswer", bound=BaseModel)
Context = TypeVar("Context", bound=ToolContext, contravariant=True)


@dataclass(frozen=True)
class Prompt:
    static: str  # byte-identical for every customer, and cached
    dynamic: str
    messages: list[Json]  # in the Messages API's shape, ending with the user's


@dataclass(frozen=True)
class Question(Generic[AnyAnswer]):
    """For a model with no tools."""

    answer: type[AnyAnswer]
    instructions: str  # cached
    facts: str
    subject: str  # the text to be judged, which goes last and by itself


def seconds_for_checks() -> float:
    return float(settings.TURN_SECONDS * SHARE_FOR_CHECKS)


@dataclass
class Budget:
    """One turn's allowance, shared by every run of a backend in it."""

    deadline: float = field(default_factory=lambda: time.monotonic() + settings.TURN_SECONDS - seconds_for_checks())
    usage: Usage = field(default_factory=Usage)
    rate_limit_waits: int = 0

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def iterations(self) -> int:
        return MAX_ITERATIONS - self.usage.model_calls


class ModelFailure(StrEnum):
    OUTAGE = "outage"  # the provider's fault, or the account's
    REJECTED = "rejected"  # this request's fault, unless other conversations get it too: no credit looks the same
    RATE_LIMITED = "rate_limited"  # for longer than the turn could wait
    REFUSAL = "refusal"
    CAP = "iteration_cap"
    DEADLINE = "deadline"
    INCOMPLETE = "incomplete"


class CallFailed(Exception):
    def __init__(self, failure: ModelFailure, cause: str = "", status: int | None = None) -> None:
        self.failure = failure
        self.cause = cause
        self.status = status  # of the API's answer, if that was final


@dataclass(frozen=True)
class Result:
    text: str = ""
    failure: ModelFailure | None = None
    cause: str = ""  # of a failure, in the provider's own words


class Backend(Protocol[Context]):
    def run(self, prompt: Prompt, ctx: Context, budget: Budget) -> Result: ...
