"""Everything that knows Twilio. Nothing outside this package imports it: see channels.live."""
