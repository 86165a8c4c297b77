"""The ways of reaching customers. Other code gets a channel here, and knows it only as channels.base describes it."""

import functools
from typing import cast

from django.utils.module_loading import import_string

from conversations.channels.base import Channel, LiveChannel
from conversations.channels.sandbox import Sandbox
from conversations.models import Conversation

# By path, because a provider's package uses the rest of the app, which imports this module.
LIVE_CHANNEL = "conversations.channels.twilio.channel.Twilio"


def of(conversation: Conversation) -> Channel:
    return Sandbox() if conversation.sandbox else live()


@functools.cache
def live() -> LiveChannel:
    """The channel of real customers. An installation has one."""
    return cast(LiveChannel, import_string(LIVE_CHANNEL)())
