"""Everything that knows Twilio. Other apps reach it only through `conversations.channels.live()`."""
