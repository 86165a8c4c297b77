"""What a skill's tools.py is written with. See docs/skills.md."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

Json = dict[str, Any]


class ErrorType(StrEnum):
    BAD_ARGUMENTS = "bad_arguments"
    UNKNOWN_TOOL = "unknown_tool"
    NOT_FOUND = "not_found"
    NOT_ALLOWED = "not_allowed"
    RATE_LIMITED = "rate_limited"
    TIMEOUT = "timeout"
    CIRCUIT_OPEN = "circuit_open"
    TOOL_FAILURE = "tool_failure"


class ToolError(Exception):
    """A failure for the model to read. The message should say what to try next."""

    def __init__(self, error_type: ErrorType, message: str, **details: Any) -> None:
        super().__init__(message)
        self.error_type = ErrorType(error_type)
        self.result: Json = {"error_type": self.error_type.value, "message": message, **details}


@dataclass(frozen=True)
class Staged:
    """A message that leaves only if its turn commits."""

    text: str
    options: list[Json] = field(default_factory=list)
    # `kind` or `kind:ref`. Of the messages of one kind staged in a turn, only the last is sent.
    topic: str = ""
    # It reports a write that stands, so it is sent even if the turn runs again and the tool does not.
    durable: bool = False
    # Its words are the model's, so it is reviewed like a reply.
    by_model: bool = False


@dataclass
class Effects:
    """What tools leave on the turn, besides their results."""

    staged: list[Staged] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    notes: Json = field(default_factory=dict)

    def add(self, other: "Effects") -> None:
        for message in other.staged:
            kind = message.topic.partition(":")[0]
            self.staged = [m for m in self.staged if m != message and (not kind or m.topic.partition(":")[0] != kind)]
            self.staged.append(message)
        self.sources += other.sources
        for key, value in other.notes.items():
            self.notes[key] = self.notes.get(key, []) + value if isinstance(value, list) else value


@dataclass(frozen=True)
class ActiveGuide:
    description: str
    body: str
    version_id: int | None  # None for a draft
    label: str


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    tool: str
    arguments: Any
    result: Json
    is_error: bool
    ms: int = 0
    replayed: bool = False


@dataclass(kw_only=True)
class ToolContext:
    scope: str  # whose rate limits and writes these are
    guides: dict[str, ActiveGuide]
    text: str = ""  # the messages being answered
    sandbox: bool = False  # nothing may reach a real person, stock or money
    direct: bool = False  # no model will read the result, so the tool stages its own answer
    effects: Effects = field(default_factory=Effects)
    calls: list[Outcome] = field(default_factory=list)
    noted: Json = field(default_factory=dict)  # inside a tool, the notes that the turn had before it

    def stage(self, message: Staged) -> None:
        self.effects.add(Effects(staged=[message]))

    def vouch(self, text: str) -> None:
        """Lets the model repeat the amounts in `text`. Never pass words that came from a customer."""
        self.effects.sources.append(text)

    def note(self, key: str, value: Any) -> None:
        """Leaves a fact for whoever commits the turn. Lists under one key are joined."""
        self.effects.add(Effects(notes={key: value}))

    def fence(self) -> None:
        """Called last in a write's transaction; raises ToolError if this run may no longer write."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Json
    function: Callable[..., Json]
    writes: bool
    replaces: bool
    external: bool
    essential: bool
    timeout: float
    per_minute: int
    global_per_minute: int | None


def skill_tool(
    parameters: dict[str, Json] | None = None,
    *,
    writes: bool = False,
    replaces: bool = False,
    external: bool = False,
    essential: bool = False,
    timeout: float = 10,
    per_minute: int = 20,
    global_per_minute: int | None = None,
) -> Callable[[Callable[..., Json]], Tool]:
    """Turns `function(ctx, **arguments) -> dict` into a tool. Its docstring is what the model reads.

    parameters: a JSON Schema for each argument. Those with no default in the function are required.
    writes: an identical call in the same turn returns the first result instead of running again.
    replaces: each write undoes the one before, so only the latest is replayed.
    external: it calls the network, so it runs outside a transaction and must be safe to repeat.
    essential: no limit, breaker or switch can stop it.
    """

    def decorate(function: Callable[..., Json]) -> Tool:
        arguments = list(inspect.signature(function).parameters.values())[1:]
        if {argument.name for argument in arguments} != set(parameters or {}):
            raise TypeError(f"{function.__name__}: its arguments after ctx must be the keys of `parameters`")
        if not function.__doc__:
            raise TypeError(f"{function.__name__}: a tool needs a docstring, which the model reads")
        schema = {
            "type": "object",
            "properties": parameters or {},
            "required": [argument.name for argument in arguments if argument.default is argument.empty],
            "additionalProperties": False,
        }
        return Tool(
            name=function.__name__,
            description=" ".join(function.__doc__.split()),
            schema=schema,
            function=function,
            writes=writes,
            replaces=replaces,
            external=external,
            essential=essential,
            timeout=timeout,
            per_minute=per_minute,
            global_per_minute=global_per_minute,
        )

    return decorate


def text_parameter(description: str, most: int, *, nullable: bool = False) -> Json:
    if nullable:
        return {"description": description, "anyOf": [{"type": "string", "maxLength": most}, {"type": "null"}]}
    return {"description": description, "type": "string", "minLength": 1, "maxLength": most}
