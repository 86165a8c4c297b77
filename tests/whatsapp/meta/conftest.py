import pytest

from tests.on_meta import MetaCustomer


@pytest.fixture(autouse=True)
def on_meta(meta, settings):
    settings.TWILIO_ACCOUNT_SID = settings.TWILIO_AUTH_TOKEN = settings.TWILIO_WHATSAPP_FROM = ""
    for name, value in meta.environment.items():
        setattr(settings, name, value)


@pytest.fixture
def customer(meta):
    return MetaCustomer(meta)


@pytest.fixture
def other(meta):
    return MetaCustomer(meta)
