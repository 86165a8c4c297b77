from django.apps import AppConfig


class WhatsAppConfig(AppConfig):
    name = "whatsapp"

    def ready(self) -> None:
        """Registers the provider, so that `conversations` can use it without importing it."""
        from conversations import channels
        from whatsapp.twilio.channel import Twilio

        channels.register(Twilio())
