from django.apps import AppConfig


class WhatsAppConfig(AppConfig):
    name = "whatsapp"

    def ready(self) -> None:
        """Registers the providers, so that `conversations` can use them without importing them."""
        from conversations import channels
        from whatsapp.meta.channel import Meta
        from whatsapp.twilio.channel import Twilio

        channels.register(Twilio(), Meta())
