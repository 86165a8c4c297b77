from conversations.models.business import Business, FixedReply, MenuItem
from conversations.models.chat import Attachment, Conversation, Message, Turn
from conversations.models.clients import Client, ClientCategory
from conversations.models.operations import Alert, ErasedMessage, Job, Marker, OptionsTemplate, Template
from conversations.models.scenarios import Scenario
from conversations.models.tickets import Reason, Ticket, TicketNote

__all__ = [
    "Alert",
    "Attachment",
    "Business",
    "Client",
    "ClientCategory",
    "Conversation",
    "ErasedMessage",
    "FixedReply",
    "Job",
    "Marker",
    "MenuItem",
    "Message",
    "OptionsTemplate",
    "Reason",
    "Scenario",
    "Template",
    "Ticket",
    "TicketNote",
    "Turn",
]
