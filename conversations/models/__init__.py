from conversations.models.business import Business, FixedReply, MenuItem
from conversations.models.chat import Attachment, Message
from conversations.models.clients import Alias, Client, ClientCategory
from conversations.models.consents import Consent, Refusal
from conversations.models.conversation import AbsorbedChat, Conversation, Label, Reason
from conversations.models.credentials import Credential
from conversations.models.drafted_documents import DraftedDocument
from conversations.models.drafts import Draft
from conversations.models.notifications import Notification
from conversations.models.operations import Alert, ErasedMessage, Incident, Job, Marker, OptionsTemplate
from conversations.models.scenarios import Scenario
from conversations.models.templates import Template
from conversations.models.tickets import Ticket, TicketKind, TicketNote
from conversations.models.turns import Turn

__all__ = [
    "AbsorbedChat",
    "Alert",
    "Alias",
    "Attachment",
    "Business",
    "Client",
    "ClientCategory",
    "Consent",
    "Conversation",
    "Credential",
    "Draft",
    "DraftedDocument",
    "ErasedMessage",
    "FixedReply",
    "Incident",
    "Job",
    "Label",
    "Marker",
    "MenuItem",
    "Message",
    "Notification",
    "OptionsTemplate",
    "Reason",
    "Refusal",
    "Scenario",
    "Template",
    "Ticket",
    "TicketKind",
    "TicketNote",
    "Turn",
]
