import importlib.util

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from commerce.models import Provider
from commerce.payments.providers.base import PaymentProvider
from common import credentials

# Imported when used, because each SDK is an extra.
CLASSES: dict[str, str] = {
    Provider.TRANSFER: "commerce.payments.providers.base.Transfer",
    Provider.MERCADOPAGO: "commerce.payments.providers.mercadopago.MercadoPago",
    Provider.STRIPE: "commerce.payments.providers.stripe.Stripe",
}
NEEDS: dict[str, list[str]] = {
    Provider.MERCADOPAGO: ["MERCADOPAGO_ACCESS_TOKEN", "MERCADOPAGO_WEBHOOK_SECRET"],
    Provider.STRIPE: ["STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET"],
}


def named(name: str) -> PaymentProvider:
    provider: PaymentProvider = import_string(CLASSES[name])()
    return provider


def problem(name: str) -> str:
    """What is missing before this provider can be used, or nothing."""
    if missing := [setting for setting in NEEDS.get(name, []) if not credentials.get(setting)]:
        return _("Give %(names)s first, in Settings › Connect.") % {"names": ", ".join(missing)}
    return missing_package(name)


def missing_package(name: str) -> str:
    if name in NEEDS and not importlib.util.find_spec(name):
        return _("Install the %(name)s package on the server first.") % {"name": name}
    return ""
