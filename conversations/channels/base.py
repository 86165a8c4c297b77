"""The border of a channel. A provider's fields, error codes and SDK stay behind it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from django.core.checks import CheckMessage
from django.urls import URLPattern
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from common import credentials
from common.diagnosis import Check
from conversations.models import Attachment, Message, Template


@dataclass(frozen=True)
class Limits:
    """What one message can carry. Lengths are in UTF-16 units. The defaults are those of WhatsApp through Twilio."""

    text: int = 1600
    buttons: int = 3
    button_title: int = 20
    list_rows: int = 10
    list_title: int = 24
    option_id: int = 200
    options_text: int = 1024  # of the text above buttons or a list
    options_lines: int = 40  # each is a variable of a template, which holds 100
    caption: int = 1000
    template: int = 1024  # with its variables filled in


DEFAULT_LIMITS = Limits()


class FailureReason(StrEnum):
    WINDOW_CLOSED = "window_closed"
    OPTED_OUT = "opted_out"
    STOPPED_MARKETING = "stopped_marketing"  # inside WhatsApp, where other messages still reach them
    TRY_LATER = "try_later"  # the provider is busy, and nothing left
    LIMIT_REACHED = "limit_reached"  # WhatsApp's, for a moment or for the day
    ACCOUNT_CAPPED = "account_capped"  # the provider lets our account send no more for hours
    UNAVAILABLE = "unavailable"  # it cannot be reached or refuses our account, so no message can leave
    UNCONFIRMED = "unconfirmed"  # we never learned whether it left
    REFUSED = "refused"  # for any other cause, which only the channel can explain


@dataclass(frozen=True)
class SendFailure:
    reason: FailureReason
    code: int | None = None  # the provider's own. It is stored and shown, and only its channel interprets it.


class Receipt(NamedTuple):
    """The provider has the message."""

    sid: str | None
    status: str  # a Message.Status
    failure: SendFailure | None = None  # why, when that is `failed`


class InboundFile(NamedTuple):
    url: str  # where the channel can download it
    content_type: str
    name: str = ""


class Listed(NamedTuple):
    """A message in the provider's own list, a customer's or ours."""

    inbound: bool
    address: str  # the customer's
    text: str
    at: datetime
    receipt: Receipt
    files: tuple[InboundFile, ...] = ()


class Instructions(NamedTuple):
    before: list[str]  # steps to take before there are any values to give
    after: list[str]  # steps that point the provider at our webhook
    to_paste: dict[str, str]  # the values that those steps need, by their labels


class SendFailed(Exception):
    """The message did not leave."""

    def __init__(self, failure: SendFailure) -> None:
        super().__init__(failure)
        self.failure = failure


class OutcomeUnknown(Exception):
    """The provider may or may not have the message. With `may_still_arrive`, it may be working on the request yet."""

    def __init__(self, cause: str = "", *, may_still_arrive: bool = False) -> None:
        super().__init__(cause)
        self.may_still_arrive = may_still_arrive


class DownloadFailed(Exception):
    def __init__(self, status: Attachment.Status = Attachment.Status.FAILED) -> None:
        super().__init__(status)
        self.status = status


class ChannelUnavailable(Exception):
    """Its message tells staff why."""


class TemplateRefused(ChannelUnavailable):
    """The provider would not take it as it is."""


class Channel(ABC):
    """What a conversation needs. A method with a default is one that a channel may be unable to do."""

    limits = DEFAULT_LIMITS
    can_find = True  # whether `find` works. If not, only a status can show that a send with no answer has left.
    can_ask_for_a_location = False  # with a button that sends theirs

    @abstractmethod
    def send(self, message: Message, last_check: Callable[[], None] = lambda: None) -> Receipt:
        """Raises SendFailed or OutcomeUnknown.

        Call `last_check` immediately before each request that would send it, with no other network call between the
        two. It raises if the message must no longer go.
        """

    @abstractmethod
    def explain(self, code: int | None) -> str:
        """Why a message failed, for staff."""

    def find(self, message: Message) -> Receipt | None:
        """Whether the last attempt reached the provider after all. Raises OutcomeUnknown if it cannot tell yet."""
        raise OutcomeUnknown

    def look_up(self, message: Message) -> Receipt | None:
        """What has become of one that the provider accepted. None if it cannot say."""
        return None

    def window_closed(self) -> SendFailure:
        """What the provider would say of free text after the 24 hours. We stop such a message without asking."""
        return SendFailure(FailureReason.WINDOW_CLOSED)

    def show_typing(self, message: Message) -> None:
        """Shows the sender of `message` that an answer is on its way. It never waits and never raises."""

    def download(self, url: str, *, most_bytes: int) -> bytes:
        """A file that a customer sent. Raises DownloadFailed."""
        raise DownloadFailed


class LiveChannel(Channel):
    """A channel with a provider behind it, which has to be set up and can miss things."""

    provider: str  # its name, for staff
    needs: tuple[credentials.Needed, ...]
    causes: Mapping[int, StrOrPromise]  # what its error codes mean, for staff
    fee_per_message = Decimal(0)  # its own, in USD and in either direction, on top of what Meta bills

    def is_connected(self) -> bool:
        """Whether all of its settings are there."""
        return all(credentials.get(needed.name) for needed in self.needs)

    def is_set_in_the_environment(self) -> bool:
        return all(credentials.is_in_the_environment(needed.name) for needed in self.needs)

    def explain(self, code: int | None) -> str:
        provider = {"provider": self.provider}
        if code is None:
            unconfirmed = _(
                "%(provider)s did not confirm it. It may not have left, and it is not sent again by itself."
            )
            return unconfirmed % provider
        cause = self.causes.get(code) or _("%(provider)s could not deliver it.") % provider
        return f"{cause} ({code})"

    def generated(self) -> dict[str, str]:
        """Returns new values for the settings that the Connect page makes up, and does not ask for."""
        return {}

    @abstractmethod
    def connect(self) -> None:
        """Tests its settings with real calls, and prepares the account. Raises SetupProblem."""

    @abstractmethod
    def heard_at(self) -> datetime | None:
        """When a customer's message last came through its webhook."""

    @abstractmethod
    def routes(self) -> list[URLPattern]:
        """Its webhooks. They call receiving.inbound.receive and sending.delivery."""

    @abstractmethod
    def webhook_url(self) -> str:
        """What the owner pastes into the provider's console."""

    @abstractmethod
    def instructions(self) -> Instructions:
        """What the Connect page tells an owner to do at the provider."""

    def webhook_problem(self) -> str:
        """Why the provider's requests are being refused, if they are."""
        return ""

    def account_problem(self) -> str:
        """Why this account cannot serve customers, as `probe` last found. It makes no call."""
        return ""

    def settings_problems(self) -> list[CheckMessage]:
        return []

    def account_checks(self) -> dict[str, Check]:
        """For `doctor` and the Connect page, by name. They may call the provider, and must not need the database."""
        return {}

    def warm_up(self) -> None:
        """Loads what the first send would. It runs before the workers fork, so it must open no connection."""

    def probe(self) -> None:
        """A cheap call. Raises ChannelUnavailable if nothing could be sent now, or OutcomeUnknown if it is unclear."""

    def fetch_templates(self) -> list[Template]:
        """The business's own templates, unsaved. Raises ChannelUnavailable."""
        return []

    def create_template(self, template: Template) -> str:
        """Gives the provider's id for it. Raises ChannelUnavailable."""
        raise ChannelUnavailable(self.provider)

    def submit_template(self, template: Template) -> str:
        """Asks WhatsApp to approve one that was created, and gives its status. Raises ChannelUnavailable."""
        raise ChannelUnavailable(self.provider)

    def delete_template(self, template: Template) -> None:
        """Raises ChannelUnavailable."""

    def start_recovery(self, *, afresh: bool = False) -> None:
        """Marks the moment from which missed messages are ours to answer: the first start, or `afresh` now."""

    def listed_since(self, backup_time: datetime) -> list[Listed] | None:
        """Returns the messages that a backup of that time may lack, up to where recovery starts, oldest first.

        Returns None if the provider keeps no list. Raises ChannelUnavailable.
        """
        return None

    def recover_missed(self) -> timedelta | None:
        """Receives the messages that never reached the webhook. Returns how soon to look again, if that is early."""
        return None
