import re
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning, register

TWILIO = ("TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN", "TWILIO_WHATSAPP_FROM")


@register()
def twilio_settings_are_whole(**_: Any) -> list[CheckMessage]:
    missing = [name for name in TWILIO if not getattr(settings, name)]
    if 0 < len(missing) < len(TWILIO):
        hint = "Until all three are set, only the simulator works."
        return [Warning(f"Twilio is missing {', '.join(missing)}.", hint=hint, id="conversations.W001")]
    if not missing and not re.fullmatch(r"whatsapp:\+\d{8,15}", settings.TWILIO_WHATSAPP_FROM):
        hint = "Write it like whatsapp:+14155550100."
        return [Error("TWILIO_WHATSAPP_FROM is not a WhatsApp address.", hint=hint, id="conversations.E001")]
    return []
