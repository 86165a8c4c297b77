"""The shapes of what Meta posts. Nearly every field may be missing."""

from datetime import UTC, datetime
from typing import Any

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, model_validator

from common.text import clean


class Payload(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, posted: Any) -> Any:
        """A null counts as missing, and text loses the characters that Postgres cannot store."""
        if not isinstance(posted, dict):
            return posted
        given = {name: value for name, value in posted.items() if value is not None}
        return {name: clean(value).strip() if isinstance(value, str) else value for name, value in given.items()}


class Timed(Payload):
    timestamp: str = ""  # Unix seconds

    @property
    def at(self) -> datetime:
        """Now, if its time is missing or in the future."""
        now = timezone.now()
        is_past = self.timestamp.isdecimal() and 0 < float(self.timestamp) < now.timestamp()
        return datetime.fromtimestamp(int(self.timestamp), UTC) if is_past else now


class Text(Payload):
    body: str = ""


class File(Payload):
    id: str = ""
    mime_type: str = ""
    caption: str = ""
    filename: str = ""


class Reply(Payload):
    id: str = ""
    title: str = ""


class Interactive(Payload):
    button_reply: Reply | None = None
    list_reply: Reply | None = None


class TemplateButton(Payload):
    payload: str = ""
    text: str = ""


class Place(Payload):
    latitude: float | None = None
    longitude: float | None = None
    name: str = ""
    address: str = ""


class CardField(Payload):
    """A card's name, its company, or one of its phones or emails."""

    formatted_name: str = ""
    company: str = ""
    phone: str = ""
    wa_id: str = ""
    email: str = ""


class Card(Payload):
    name: CardField = CardField()
    org: CardField = CardField()
    phones: list[CardField] = []
    emails: list[CardField] = []


class Reaction(Payload):
    message_id: str = ""
    emoji: str = ""


class CartLine(Payload):
    product_retailer_id: str = ""
    quantity: str = "1"


class Cart(Payload):
    text: str = ""
    product_items: list[CartLine] = []


class Context(Payload):
    id: str = ""
    forwarded: bool = False
    frequently_forwarded: bool = False


class Referral(Payload):
    headline: str = ""
    body: str = ""
    source_url: str = ""


class System(Payload):
    type: str = ""
    wa_id: str = ""
    new_wa_id: str = ""
    user_id: str = ""
    previous_user_id: str = ""


class Revision(Payload):
    """An edit, or with no `message` a deletion."""

    original_message_id: str = ""
    message: "Content | None" = None


class Content(Payload):
    """What a customer's message holds: an object that is named after its `type`."""

    type: str = ""
    text: Text = Text()
    image: File | None = None
    video: File | None = None
    document: File | None = None
    audio: File | None = None
    sticker: File | None = None
    interactive: Interactive = Interactive()
    button: TemplateButton | None = None
    location: Place | None = None
    contacts: list[Card] = []
    reaction: Reaction = Reaction()
    order: Cart = Cart()
    edit: Revision | None = None
    revoke: Revision | None = None
    system: System = System()
    context: Context = Context()
    referral: Referral = Referral()

    @property
    def file(self) -> File | None:
        return self.image or self.video or self.document or self.audio or self.sticker


class Envelope(Timed):
    """Who sent a message. It is read apart from the content, so that odd content does not lose the message."""

    id: str = Field(min_length=1, max_length=200)
    phone: str = Field("", alias="from")
    from_user_id: str = ""
    group_id: str = ""


class Profile(Payload):
    name: str = ""


class Contact(Payload):
    wa_id: str = ""
    user_id: str = ""
    profile: Profile = Profile()


class Error(Payload):
    code: int = Field(ge=0, lt=2**31)


class Status(Timed):
    id: str = Field(min_length=1, max_length=200)
    status: str
    biz_opaque_callback_data: str = ""
    errors: list[Error] = []


class Preference(Timed):
    wa_id: str = ""
    user_id: str = ""
    category: str = ""
    value: str = ""


class Metadata(Payload):
    phone_number_id: str = ""


class Update(Payload):
    """Each row of its lists is read by itself, so that one which is odd does not lose the others."""

    metadata: Metadata = Metadata()
    contacts: list[Any] = []
    messages: list[Any] = []
    statuses: list[Any] = []
    user_preferences: list[Any] = []
    # About a template.
    message_template_id: str = ""
    event: str = ""
    reason: str = ""
    new_category: str = ""


class Change(Payload):
    field: str
    value: Update


class Entry(Payload):
    id: str = ""
    changes: list[Any] = []


class Batch(Payload):
    object: str = ""
    entry: list[Any] = []
