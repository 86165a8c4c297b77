"""Everything that knows Twilio. Nothing outside this package imports it: see channels.live."""

from common import old_names

old_names.keep_for(__name__)
