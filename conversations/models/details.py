"""What a message holds besides its text. Message.details stores it as JSON, under these fields' names."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import TypeAdapter, model_validator

from skills_app.tools import UNCHECKED, Call, Option

LONGEST_AD_FIELD = 600


class Layout(StrEnum):
    """How a message's options are shown."""

    BUTTONS = "buttons"
    LIST = "list"
    NUMBERED = "numbered"


@dataclass(frozen=True)
class Location:
    coordinates: str  # "latitude,longitude", or empty
    place: str


@dataclass(frozen=True)
class Ad:
    """The advertisement or post that a customer tapped to write to us."""

    headline: str
    body: str
    url: str

    @classmethod
    def of(cls, headline: str, body: str, url: str) -> Self | None:
        """None if all are empty. Staff are shown the address as a link, so only one on the web is kept."""
        url = url if url.startswith(("https://", "http://")) else ""
        parts = [part[:LONGEST_AD_FIELD] for part in (headline, body, url)]
        return cls(*parts) if any(parts) else None


@dataclass(frozen=True)
class Quoted:
    """The earlier message that this one replies to, or whose button was tapped."""

    id: int
    kind: str
    text: str


@dataclass(frozen=True)
class Link:
    """An address in a message of ours, which a channel may show as a button."""

    url: str
    label: str


@dataclass(frozen=True)
class FilledTemplate:
    sid: str
    variables: dict[str, str]


@dataclass(frozen=True)
class StandIn:
    """The template that may go for a message of ours, if the 24-hour window keeps the message itself waiting."""

    purpose: str  # a Template.Purpose
    variables: dict[str, str]
    says_it_all: bool = False  # the template then takes the message's place. Otherwise the message goes on waiting.
    text: str = ""  # the message's own, once the template has taken its place


@dataclass(frozen=True)
class Perishable:
    """Of a message that is dropped, and not held, if it cannot go soon. Nobody is called if it fails."""

    until: str  # an ISO time
    sender_waits_out_limits: bool = False  # at a limit it fails at once, and whoever made it makes another later

    def has_expired(self, now: datetime) -> bool:
        return now >= datetime.fromisoformat(self.until)


@dataclass(frozen=True)
class Choice:
    """The option that a customer tapped or typed."""

    option: Annotated[Option | None, UNCHECKED] = None  # None when it could not be found again
    offer_id: int | None = None  # the message that offered it
    question: str = ""  # the end of that message's text
    stale: bool = False  # it no longer applies

    @property
    def option_id(self) -> str:
        return self.option["id"] if self.option else ""

    @property
    def call(self) -> Call | None:
        return Call(**self.option["call"]) if self.option and "call" in self.option else None

    @property
    def reply(self) -> str | None:
        """A fixed answer that the option carries."""
        return self.option.get("say") if self.option else None

    @property
    def question_for_agent(self) -> str:
        return self.option.get("ask", "") if self.option else ""

    def stored(self) -> dict[str, Any]:
        """A choice is stored flat: the option's own keys, with ours beside them."""
        if self.option is None:
            return {"stale": self.stale}
        return {**self.option, "offer": self.offer_id, "question": self.question, "stale": self.stale}

    @model_validator(mode="before")
    @staticmethod
    def _unflatten(stored: dict[str, Any]) -> dict[str, Any]:
        option = {key: value for key, value in stored.items() if key not in ("offer", "question", "stale")}
        return {**stored, "option": option or None, "offer_id": stored.get("offer")}


@dataclass(frozen=True)
class Details:
    # From the channel, about a customer's message.
    tapped: str = ""  # the id of the button or the list row
    replied_to: str = ""  # the provider's id of the message that it quotes
    location: Location | None = None
    forwarded: bool = False
    is_an_edit: bool = False  # its text replaces that of the message which it quotes
    ad: Ad | None = None
    # An Intent that its words do not give: the provider took it as an opt-out or an opt-in, it taps a template's stop
    # button, or it is "other" because it only looks like a command.
    consent: str = ""
    form: dict[str, str] = field(default_factory=dict)  # the provider's own fields; only its channel reads them

    # What we worked out about it.
    recovered: bool = False  # it was fetched later, so it may be older than messages with a lower id
    quote: Quoted | None = None
    quotes_another_chat: bool = False
    was_edited: bool = False  # a later message has its new text
    was_deleted: bool = False  # by the customer. Staff can still read it, and the model cannot.
    choice: Choice | None = None
    transcript: str = ""  # of a voice note
    not_transcribed: bool = False  # it failed, or the note is too long or has no speech
    contact: str = ""  # the name and numbers on a contact card

    # About a message of ours.
    layout: str = ""  # a Layout, when it has options
    fell_back_to_numbers: bool = False  # the provider refused that layout, so the options left as numbered text
    link: Link | None = None
    asks_for_a_location: bool = False
    template: FilledTemplate | None = None
    stand_in: StandIn | None = None
    perishable: Perishable | None = None
    fact: str = ""  # what it says that may stop being true, for its topic's check in outbound/truth.py
    aside: str = ""  # the part of its text that was joined to it, and goes by itself if the rest cannot
    file_name: str = ""  # of a file that a tool sent
    retried: bool = False  # it failed, and a copy was sent
    request_digest: str = ""  # of all that was sent with its idempotency key, which may be several messages

    @property
    def has_buttons(self) -> bool:
        """Or a list."""
        return bool(self.layout) and not self.was_numbered

    @property
    def was_numbered(self) -> bool:
        return self.layout == Layout.NUMBERED or self.fell_back_to_numbers

    def stored(self) -> dict[str, Any]:
        """Without the fields that are empty."""
        filled = {name for name, value in vars(self).items() if value}
        stored: dict[str, Any] = STORED_DETAILS.dump_python(self, include=filled)
        return stored | ({"choice": self.choice.stored()} if self.choice else {})


STORED_DETAILS = TypeAdapter(Details)
