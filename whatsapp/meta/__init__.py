"""Everything that knows Meta's Cloud API. Other apps reach it only through `conversations.channels`."""
