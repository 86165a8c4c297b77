"""What a skill's tools.py is written with. See docs/skills.md."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Annotated, Any, NotRequired, Self, TypedDict

from pydantic import GetPydanticSchema, TypeAdapter

Json = dict[str, Any]
# An argument's JSON Schema, or a function that gives it as things are now. None leaves the argument out.
Parameter = Json | Callable[[], Json | None]
# For a stored dict that a skill made. Pydantic leaves it as it is, with any keys that the skill added.
UNCHECKED = GetPydanticSchema(lambda _type, schema_of: schema_of(Any))
HAS_THE_LAST_WORD = "Its message ends your turn."


class StoredCall(TypedDict):
    tool: str
    arguments: Json


class Option(TypedDict):
    """Something to tap under a message. With none of `call`, `say` and `ask`, the model is told which was chosen."""

    id: str
    title: str
    call: NotRequired[StoredCall]  # a tool to dispatch
    say: NotRequired[str]  # a reply to send
    ask: NotRequired[str]  # a question to put to the agent
    on_yes: NotRequired[bool]  # with no model, a typed yes chooses it
    typed_at_once: NotRequired[bool]  # typing its title chooses it only as the answer to its own message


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
        self.keeps_writes = False

    def keeping_writes(self) -> Self:
        """Raise this when what the tool has written and staged must stand although the call is refused or failed."""
        self.keeps_writes = True
        return self


class Topic(str):
    """What a message is about: a kind, such as "quote", and perhaps which one. As text it is `kind` or `kind:ref`."""

    def __new__(cls, kind: str, ref: object = "") -> Self:
        return super().__new__(cls, f"{kind}:{ref}" if ref else kind)

    @property
    def kind(self) -> str:
        return self.partition(":")[0]

    @property
    def ref(self) -> str:
        return self.partition(":")[2]


class StagedFile(TypedDict):
    """A file that belongs to the business. The message only points to it, so erasing the message leaves it."""

    path: str  # in the media storage
    url: str  # where the provider can fetch it, if there is no `path`
    content_type: str
    name: str


@dataclass(frozen=True)
class Staged:
    """A message that leaves only if its turn commits."""

    text: str
    options: Annotated[list[Option], UNCHECKED] = field(default_factory=list)
    # A Topic, or its text. Of the messages of one kind staged in a turn, only the last is sent.
    topic: str = ""
    # It reports a write that stands, so it is sent even if the turn runs again and the tool does not.
    durable: bool = False
    # Its words are the model's, so it is reviewed like a reply.
    by_model: bool = False
    # It answers a tap on the button of a `with_staff` tool, so it is sent even if a person has the chat.
    with_staff: bool = False
    # It is sent with the text as its caption. WhatsApp shows a caption only under a photo or a video.
    file: Annotated[StagedFile | None, UNCHECKED] = None
    # The model wrote it or called the tool that did, so it waits for staff where they approve the model's replies.
    needs_approval: bool = False
    # What it says that may stop being true before it leaves, in a form that the check of its topic understands.
    fact: str = ""
    # An address in its text, and a label. Where WhatsApp allows it, a button with that label takes the address's place.
    link: tuple[str, str] | None = None
    # Where WhatsApp allows it, it has a button that sends the customer's location.
    asks_for_a_location: bool = False
    # It answers a tap in fixed words. The model is asked to word the tool's result, and its reply takes this place.
    until_worded: bool = False

    @property
    def about(self) -> Topic:
        return Topic(self.topic)

    @property
    def is_editable(self) -> bool:
        """In a draft. Not a question whose buttons act, because other words would not change what they do."""
        return self.by_model and not any("call" in option for option in self.options)

    def replaces(self, earlier: "Staged") -> bool:
        same_kind = bool(self.about.kind) and self.about.kind == earlier.about.kind
        return same_kind or replace(self, needs_approval=earlier.needs_approval) == earlier


@dataclass
class Effects:
    """What tools leave on the turn, besides their results."""

    staged: list[Staged] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # texts whose amounts a reply may repeat
    notes: Json = field(default_factory=dict)  # see skills_app.notes

    @property
    def texts_to_send(self) -> list[str]:
        """Those that go out whatever the model writes."""
        return [message.text for message in self.staged if not message.until_worded]

    @property
    def awaits_wording(self) -> bool:
        return any(message.until_worded for message in self.staged)

    def add(self, other: "Effects") -> None:
        for message in other.staged:
            self.staged = [earlier for earlier in self.staged if not message.replaces(earlier)]
            self.staged.append(message)
        self.sources += other.sources
        for key, value in other.notes.items():
            if isinstance(value, list):
                self.notes[key] = self.notes.get(key, []) + value
            else:
                self.notes[key] = value


STORED_EFFECTS = TypeAdapter(Effects)  # for Write.effects


@dataclass(frozen=True)
class ActiveGuide:
    """The version of a guide that one turn uses."""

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
    """A call that was dispatched, and how it ended."""

    tool: str
    arguments: Any
    result: Json
    is_error: bool
    ms: int = 0
    replayed: bool = False
    had_last_word: bool = False  # it succeeded and staged a message after which the model has nothing to add

    @property
    def error_type(self) -> ErrorType | None:
        return ErrorType(self.result["error_type"]) if self.is_error else None


class Mode(StrEnum):
    """On whose behalf tools are being called."""

    CODE = auto()  # the router, a hook or an ordinary tap
    MODEL = auto()  # the model answers the customer, so what is staged may need staff's approval
    SUGGESTION = auto()  # the model writes for staff, and gets no tool that writes or sends a message
    TAP_WITH_STAFF = auto()  # a tap on a `with_staff` tool's button, which is answered whoever has the chat
    SILENT_HANDOFF = auto()  # code calls staff and tells the customer nothing, whoever has the chat


@dataclass(kw_only=True)
class ToolContext:
    scope: str  # whose rate limits and writes these are
    guides: dict[str, ActiveGuide]
    text: str = ""  # the messages being answered
    sandbox: bool = False  # nothing may reach a real person, stock or money
    direct: bool = False  # no model will read the result, so the tool stages its own answer
    mode: Mode = Mode.CODE
    effects: Effects = field(default_factory=Effects)
    calls: list[Outcome] = field(default_factory=list)
    unrepeated_writes: set[int] = field(default_factory=set)  # see writes.replay
    earlier_notes: Json = field(default_factory=dict)  # inside a tool, the notes that the turn had before it

    def stage(self, message: Staged) -> None:
        self.effects.add(Effects(staged=[message]))

    def vouch(self, text: str) -> None:
        """Lets the model repeat the amounts in `text`. Never pass words that came from a customer."""
        self.effects.sources.append(text)

    def fence(self) -> None:
        """Called last in a write's transaction; raises ToolError if this run may no longer write."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Parameter]
    required: list[str]
    function: Callable[..., Json]
    writes: bool
    replaces: bool
    external: bool
    essential: bool
    timeout: float
    per_minute: int
    global_per_minute: int | None
    with_staff: bool = False
    last_word: bool = False
    for_buttons: bool = False
    before: Callable[..., None] | None = None

    @property
    def schema(self) -> Json:
        """The JSON Schema of its arguments. It may read the database."""
        now = {name: parameter() if callable(parameter) else parameter for name, parameter in self.parameters.items()}
        properties = {name: schema for name, schema in now.items() if schema is not None}
        return {"type": "object", "properties": properties, "required": self.required, "additionalProperties": False}

    def as_written(self) -> Self:
        """Without the parameters that a function gives, for where there may be no database."""
        return replace(self, parameters={name: one for name, one in self.parameters.items() if not callable(one)})


def skill_tool(
    parameters: Mapping[str, Parameter] | None = None,
    *,
    writes: bool = False,
    replaces: bool = False,
    external: bool = False,
    essential: bool = False,
    with_staff: bool = False,
    last_word: bool = False,
    for_buttons: bool = False,
    before: Callable[..., None] | None = None,
    timeout: float = 10,
    per_minute: int = 20,
    global_per_minute: int | None = None,
) -> Callable[[Callable[..., Json]], Tool]:
    """Turns `function(ctx, **arguments) -> dict` into a tool. Its docstring is what the model reads.

    parameters: a Parameter for each argument. Those with no default in the function are required.
    writes: an identical call in the same turn returns the first result instead of running again.
    replaces: each write undoes the one before, so only the latest is replayed.
    external: it calls the network, so it runs outside a transaction and must be safe to repeat.
    essential: no limit, breaker or switch can stop it.
    with_staff: a tap on its button runs it even while a person has the chat.
    last_word: when it stages a message, the turn may end without the model reading its result.
    for_buttons: only a button or a hook can call it, and the model is not told of it.
    before: called first with the same arguments, outside the transaction and the timeout. It may wait on a network.
    """

    def decorate(function: Callable[..., Json]) -> Tool:
        arguments = list(inspect.signature(function).parameters.values())[1:]
        if {argument.name for argument in arguments} != set(parameters or {}):
            raise TypeError(f"{function.__name__}: its arguments after ctx must be the keys of `parameters`")
        if not function.__doc__:
            raise TypeError(f"{function.__name__}: a tool needs a docstring, which the model reads")
        description = " ".join(function.__doc__.split())
        return Tool(
            name=function.__name__,
            description=f"{description} {HAS_THE_LAST_WORD}" if last_word else description,
            parameters=parameters or {},
            required=[argument.name for argument in arguments if argument.default is argument.empty],
            function=function,
            writes=writes,
            replaces=replaces,
            external=external,
            essential=essential,
            with_staff=with_staff,
            last_word=last_word,
            for_buttons=for_buttons,
            before=before,
            timeout=timeout,
            per_minute=per_minute,
            global_per_minute=global_per_minute,
        )

    return decorate


def text_parameter(description: str, most: int, *, nullable: bool = False) -> Json:
    """The schema of a text argument of at most `most` characters."""
    if nullable:
        return {"description": description, "anyOf": [{"type": "string", "maxLength": most}, {"type": "null"}]}
    return {"description": description, "type": "string", "minLength": 1, "maxLength": most}
