from conversations.channels.base import Channel, Sandbox
from conversations.channels.twilio.channel import Twilio
from conversations.models import Conversation


def of(conversation: Conversation) -> Channel:
    return Sandbox() if conversation.sandbox else Twilio()
