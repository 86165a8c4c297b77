"""What can be connected: what each service needs, how it is tested, and what follows from connecting it."""

import contextlib
from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from commerce.models import Provider, Shop
from commerce.payments import providers
from commerce.payments.providers.base import ProviderError
from common import credentials
from common.credentials import Needed
from common.diagnosis import Doubt, SetupProblem
from config import environment
from conversations import channels
from conversations.channels.base import Instructions, LiveChannel
from conversations.models import Credential
from conversations.templating import approved_templates

SOON = timedelta(seconds=5)  # once every worker has the new values


class Part:
    """One card of the Connect page."""

    key: str  # in its address
    title: StrOrPromise
    needs: tuple[Needed, ...]

    @property
    def names(self) -> list[str]:
        return [needed.name for needed in self.needs]

    def is_connected(self) -> bool:
        return all(credentials.get(name) for name in self.names)

    def obstacle(self) -> str:
        """Why it cannot be connected from the page, if it cannot."""
        return ""

    def instructions(self) -> Instructions:
        raise NotImplementedError

    def test(self) -> None:
        """Makes a real call with the values in force. Raises SetupProblem."""
        raise NotImplementedError

    def save(self, values: Mapping[str, str]) -> None:
        """Stores values that have passed the test. The caller has a transaction."""
        Credential.put(values)

    def remove(self) -> bool:
        """Deletes its saved values, and returns whether there were any."""
        return bool(Credential.objects.filter(name__in=self.names).delete()[0])


class WhatsApp(Part):
    def __init__(self, channel: LiveChannel) -> None:
        self.channel = channel
        self.key = channel.provider.lower()
        self.title = channel.provider
        self.needs = channel.needs

    def is_connected(self) -> bool:
        return self.channel is channels.live() and self.channel.is_connected()

    def obstacle(self) -> str:
        live = channels.live()
        if live is self.channel or not live.is_set_in_the_environment():
            return ""
        problem = _("%(provider)s is set in the server's environment. Remove it there to use another provider.")
        return problem % {"provider": live.provider}

    def instructions(self) -> Instructions:
        return self.channel.instructions()

    def test(self) -> None:
        self.channel.connect()

    def save(self, values: Mapping[str, str]) -> None:
        """Forgets any other provider. Messages from before a new one was connected are not ours to answer."""
        saved = set(Credential.objects.values_list("name", flat=True))
        is_new = not (saved & set(self.names) or self.channel.is_set_in_the_environment())
        for other in channels.providers():
            if other is not self.channel:
                Credential.objects.filter(name__in=[needed.name for needed in other.needs]).delete()
        made_up = {name: value for name, value in self.channel.generated().items() if name not in saved}
        Credential.put({**made_up, **values})
        self.channel.start_recovery(afresh=is_new)
        approved_templates.sync_if_connected.run_within(SOON)


class Claude(Part):
    key = "claude"
    title = "Claude"
    needs = (Needed("ANTHROPIC_API_KEY", gettext_lazy("API key"), gettext_lazy("It begins with sk-ant-.")),)

    def obstacle(self) -> str:
        if settings.AGENT_BACKEND in ("", "messages_api"):
            return ""
        return _("AGENT_BACKEND is set in the server's environment. Remove it there to use a key.")

    def instructions(self) -> Instructions:
        steps = [
            _("Make an account at platform.claude.com, and buy some credit under Billing."),
            _("Create a key under API keys. The test makes one small request, which is billed."),
        ]
        return Instructions(steps, [], {})

    def test(self) -> None:
        from config.operations import diagnosis  # here, because the SDKs that it loads take 70 MB

        with contextlib.suppress(Doubt):
            diagnosis.claude()


class Payments(Part):
    provider: Provider

    def obstacle(self) -> str:
        return providers.missing_package(self.provider)

    def test(self) -> None:
        try:
            providers.named(self.provider).check_credentials()
        except ProviderError as error:
            raise SetupProblem(f"{self.title}: {error}") from error

    def save(self, values: Mapping[str, str]) -> None:
        """The first time, it takes the place of bank transfer. After that, the sales settings have the last word."""
        shop = Shop.current()
        if shop.provider == Provider.TRANSFER and not Credential.objects.filter(name__in=self.names).exists():
            Shop.objects.update_or_create(pk=1, defaults={"provider": self.provider})
        Credential.put(values)

    def remove(self) -> bool:
        """Customers are then given the bank details, and not a link that cannot be made."""
        if was_saved := super().remove():
            Shop.objects.filter(provider=self.provider).update(provider=Provider.TRANSFER)
        return was_saved

    def webhook(self) -> dict[str, str]:
        return {_("Webhook address"): f"{settings.PUBLIC_BASE_URL}/webhook/{self.provider}"}


class MercadoPago(Payments):
    key = provider = Provider.MERCADOPAGO
    title = "Mercado Pago"
    needs = (
        Needed("MERCADOPAGO_ACCESS_TOKEN", "Access Token", gettext_lazy("Under Production credentials.")),
        Needed("MERCADOPAGO_WEBHOOK_SECRET", gettext_lazy("Secret signature"), gettext_lazy("Under Webhooks.")),
    )

    def instructions(self) -> Instructions:
        steps = [
            _("In Your integrations, on Mercado Pago's site for developers, create an application for Checkout Pro."),
            _("Under Webhooks, paste the address below for production, and tick the events of orders."),
        ]
        return Instructions(steps, [], self.webhook())


class Stripe(Payments):
    key = provider = Provider.STRIPE
    title = "Stripe"
    needs = (
        Needed("STRIPE_SECRET_KEY", gettext_lazy("Secret key"), gettext_lazy("Under Developers › API keys.")),
        Needed(
            "STRIPE_WEBHOOK_SECRET",
            gettext_lazy("Signing secret"),
            gettext_lazy("On the webhook's page. It begins with whsec_."),
            pattern="whsec_[!-~]+",
        ),
    )

    def instructions(self) -> Instructions:
        step = _(
            "In Stripe's dashboard, under Developers › Webhooks, add the address below for the events "
            "checkout.session.*, charge.refunded and charge.dispute.*."
        )
        return Instructions([step], [], self.webhook())


class Alerts(Part):
    key = "alerts"
    title = "Telegram, Slack, email…"
    needs = (
        Needed(
            "HANDOFF_NOTIFY_URLS",
            gettext_lazy("Addresses for alerts"),
            gettext_lazy("Separate several with commas. They replace all that were saved, and each gets a test alert."),
            pattern=r"(?s)\w+://.+",
            tidy=lambda typed: "\n".join(environment.urls(typed)),
        ),
    )

    def instructions(self) -> Instructions:
        steps = [
            _("The quickest is the ntfy app. Subscribe to a topic with a name that nobody could guess: ntfys://TOPIC."),
            _("For Telegram, make a bot with @BotFather, and write to it once: tgram://TOKEN/CHAT_ID."),
            _("For email, Slack and other services, appriseit.com shows how to write the address."),
        ]
        return Instructions(steps, [], {})

    def test(self) -> None:
        from config.operations import diagnosis  # as for Claude

        diagnosis.alert_urls(send=True)


def sections() -> dict[str, tuple[str, list[Part]]]:
    """Returns each section's title and parts, by the id that it has on the page."""
    by_name = sorted(channels.providers(), key=lambda channel: channel.provider)
    return {
        "whatsapp": ("WhatsApp", [WhatsApp(channel) for channel in by_name]),
        "model": (_("The agent's model"), [Claude()]),
        "payments": (_("Payment links"), [MercadoPago(), Stripe()]),
        "notifying": (_("Alerts to staff"), [Alerts()]),
    }
