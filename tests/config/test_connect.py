"""The Connect page's rules. tests/browser/test_connect.py goes live with it."""

import json
import logging

import pytest
from django.contrib.admin.models import LogEntry

from commerce.models import Shop
from common import credentials
from config.backoffice import checklist
from config.runtime import reloading
from conversations import channels
from conversations.models import Client, Credential
from skills_app import backends
from tests.customers import later
from tests.fakes import claude as fake_claude
from tests.fakes import meta as fake_meta
from tests.fakes import payments as fake_payments
from tests.fakes import twilio as fake_twilio
from tests.fakes.http import Response
from tests.on_meta import MetaCustomer

pytestmark = pytest.mark.usefixtures("shop")
PAGE = "/admin/connect/"
META = {
    "META_PHONE_NUMBER_ID": fake_meta.NUMBER,
    "META_ACCOUNT_ID": fake_meta.ACCOUNT,
    "META_ACCESS_TOKEN": fake_meta.TOKEN,
    "META_APP_SECRET": fake_meta.SECRET,
}
TWILIO = {
    "TWILIO_ACCOUNT_SID": fake_twilio.ACCOUNT,
    "TWILIO_AUTH_TOKEN": fake_twilio.TOKEN,
    "TWILIO_WHATSAPP_FROM": "+1 (415) 555-0123",
}
SAVED = "The test worked"


@pytest.fixture(autouse=True)
def nothing_in_the_environment(shop, meta, settings, monkeypatch):
    for name in [*TWILIO, "ANTHROPIC_API_KEY", "HANDOFF_NOTIFY_URLS"]:
        setattr(settings, name, "")
    monkeypatch.setattr(reloading, "REACHES_ALL_IN_SECONDS", 0)


@pytest.fixture
def save(owner):
    """Call it with a part's key and its values. It returns what the page then shows."""
    owner.post(PAGE, {"password": "correct horse 9"})
    return lambda key, **values: owner.post(f"{PAGE}{key}/save/", values).text


@pytest.mark.parametrize("group", ["Agents", "Editors"])
def test_only_owners_may_use_it(member, signed_in, group):
    browser = signed_in(member(group))
    answers = [browser.post(PAGE, {"password": "correct horse 9"})]
    answers += [browser.get(PAGE + path) for path in ("", "arrival/", "diagnose/", "voice/")]
    answers += [browser.post(PAGE + path) for path in ("claude/save/", "claude/remove/", "voice/fetch/")]
    assert {answer.status_code for answer in answers} == {403}


def test_the_password_is_confirmed_and_lasts_an_hour(owner):
    key = {"ANTHROPIC_API_KEY": fake_claude.KEY}
    assert "That is not your password" in owner.post(PAGE, {"password": "wrong"}).text
    assert "Test and save" not in owner.get(PAGE).text
    assert "Nothing was changed" in owner.post(f"{PAGE}claude/save/", key).text
    assert "Test and save" in owner.post(PAGE, {"password": "correct horse 9"}, follow=True).text
    with later(minutes=61):
        assert "Nothing was changed" in owner.post(f"{PAGE}claude/save/", key).text
    assert not Credential.objects.exists()


def test_secrets_are_encrypted_and_never_shown_or_logged(save, owner, meta, settings):
    shown = save("meta", **META) + save("claude", ANTHROPIC_API_KEY=fake_claude.KEY)
    assert (shown.count(SAVED), meta.is_subscribed, backends.configured()) == (2, True, "messages_api")
    secrets = [fake_meta.TOKEN, fake_meta.SECRET, fake_claude.KEY]
    formatter = logging.getLogger().handlers[0].formatter
    everywhere = [
        shown,
        owner.get(PAGE).text,
        json.dumps(list(Credential.objects.values_list("value"))),
        json.dumps(list(LogEntry.objects.values_list("change_message"))),
        formatter.format(logging.makeLogRecord({"msg": " ".join(secrets), "levelname": "ERROR"})),
    ]
    assert [secret for secret in secrets if secret in "".join(everywhere)] == []
    assert LogEntry.objects.count() == 2


@pytest.mark.parametrize(
    ("key", "good", "mistake", "reason"),
    [
        ("meta", META, {"META_ACCESS_TOKEN": "mistyped-token"}, "Malformed access token [secret] (190)"),
        ("meta", META, {"META_APP_SECRET": "mistyped-secret"}, "Check the app secret. Meta: Invalid appsecret_proof"),
        ("meta", META, {"META_ACCOUNT_ID": "123"}, "Check the account ID"),
        ("meta", META, {"META_PHONE_NUMBER_ID": "+54 9 11 5555"}, "That does not look right"),
        ("meta", META, {"META_ACCESS_TOKEN": "dos\nlíneas"}, "That does not look right"),
        ("twilio", TWILIO, {"TWILIO_AUTH_TOKEN": "mistyped-token"}, "Twilio: Refused by the stand-in"),
        ("twilio", TWILIO, {"TWILIO_WHATSAPP_FROM": "+14155550999"}, "not a WhatsApp sender of this account"),
        ("claude", {"ANTHROPIC_API_KEY": fake_claude.KEY}, {"ANTHROPIC_API_KEY": "mistyped-key"}, "answered: 401"),
    ],
)
def test_a_mistake_gets_the_providers_reason_and_replaces_nothing(save, claude, key, good, mistake, reason):
    assert SAVED in save(key, **good)
    before = {name: credentials.get(name) for name in good}
    assert reason in save(key, **good | mistake)
    Credential.load()
    assert {name: credentials.get(name) for name in good} == before
    claude.refused.clear()


def test_an_empty_secret_keeps_the_saved_one_and_the_verify_token_stays(save):
    assert "required" in save("meta", META_PHONE_NUMBER_ID=fake_meta.NUMBER)
    save("meta", **META)
    token = credentials.get("META_VERIFY_TOKEN")
    again = save("meta", **META | {"META_ACCESS_TOKEN": "", "META_APP_SECRET": ""})
    assert SAVED in again and len(token) == 32 and token in again


def test_a_value_in_the_environment_wins_and_shows_as_set_there(save, owner, settings):
    save("meta", **META)
    settings.META_APP_SECRET = "from-the-environment"
    page = owner.get(PAGE).text
    assert 'name="META_APP_SECRET"' not in page and "<code>META_APP_SECRET</code>" in page
    assert "Check the app secret" in save("meta", **META)


def test_a_provider_in_the_environment_is_not_replaced_from_the_page(save, settings, twilio):
    for name, value in twilio.environment.items():
        setattr(settings, name, value)
    assert "Remove it there" in save("meta", **META)
    assert channels.live().provider == "Twilio"


def test_changing_provider_keeps_the_chat_and_waits_for_a_message_through_the_new_one(save, customer, meta):
    save("twilio", **TWILIO)
    assert customer.ask("Hola") and checklist.heard_at()
    save("meta", **META)
    assert checklist.heard_at() is None
    assert not Credential.objects.filter(name__startswith="TWILIO").exists()
    assert MetaCustomer(meta, customer.address).ask("Hola otra vez") and checklist.heard_at()
    assert (Client.objects.count(), customer.conversation.messages.inbound().count()) == (1, 2)


def test_after_a_restore_on_another_machine_it_says_which_to_enter_again(save, owner, settings, member, signed_in):
    save("meta", **META)
    token = credentials.get("META_VERIFY_TOKEN")
    settings.SECRET_KEY = "that of another machine"
    browser = signed_in(member("Owners", "Marta"))
    page = browser.post(PAGE, {"password": "correct horse 9"}, follow=True).text
    assert "Enter again: Access token, App secret." in page and "An owner must enter them again" in page
    assert (channels.live().provider, channels.live().is_connected()) == ("Meta", False)
    assert SAVED in browser.post(f"{PAGE}meta/save/", META).text
    assert (Credential.to_enter_again(), credentials.get("META_VERIFY_TOKEN")) == ([], token)


def test_each_alert_address_gets_a_test_and_a_refusal_is_explained(save, alerts):
    address = f"json://127.0.0.1:{alerts.port}/"
    alerts.responses = [Response(b"", 403)]
    assert "403" in save("alerts", HANDOFF_NOTIFY_URLS=address)
    alerts.reset()
    assert SAVED in save("alerts", HANDOFF_NOTIFY_URLS=f"{address}a, {address}b")
    assert [request.path for request in alerts.requests] == ["/a", "/b"]


@pytest.mark.parametrize(
    ("gateway", "names"),
    [
        (fake_payments.Stripe, ["STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET"]),
        (fake_payments.MercadoPago, ["MERCADOPAGO_ACCESS_TOKEN", "MERCADOPAGO_WEBHOOK_SECRET"]),
    ],
)
def test_a_payment_provider_is_tested_and_chosen_and_can_be_disconnected(save, owner, settings, gateway, names):
    key, secret = names
    setattr(settings, f"{gateway.name.upper()}_API_BASE_URL", gateway().url)
    assert "Invalid key" in save(gateway.name, **{key: "mistyped-key", secret: "whsec_1"})
    assert SAVED in save(gateway.name, **{key: fake_payments.KEY, secret: "whsec_1"})
    assert Shop.current().provider == gateway.name
    owner.post(f"{PAGE}{gateway.name}/remove/")
    assert (credentials.get(key), Shop.current().provider) == ("", "transfer")
