"""Make-believe customers, for the simulator and for scenarios."""

from django.db import transaction

from conversations.models import Client, Conversation, Message
from conversations.models.details import Details
from conversations.receiving import inbound


@transaction.atomic
def create(*, channel: str, address: str, name: str, drafts: bool = False) -> Conversation:
    client = Client.objects.create(profile_name=name)
    return Conversation.objects.create(client=client, channel=channel, address=address, sandbox=True, use_drafts=drafts)


@transaction.atomic
def write(conversation: Conversation, text: str, *, tapped: str = "", offer: Message | None = None) -> None:
    """As the customer, typing or tapping an option of `offer`."""
    details = Details(tapped=tapped, replied_to=offer.sid or "") if offer else Details()
    kind = Message.Kind.BUTTON if offer else Message.Kind.TEXT
    message = inbound.Inbound(address=conversation.address, text=text, kind=kind, details=details)
    inbound.add(Conversation.lock(conversation.pk), message)
