"""From an empty database to an answered message, with nothing but the Connect page."""

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.conftest import PATIENCE
from tests.browser.steps import PASSWORD, sign_in
from tests.fakes import claude as fake_claude
from tests.fakes import meta as fake_meta
from tests.fakes import twilio as fake_twilio
from tests.fakes.claude import Claude, says
from tests.fakes.hub import Hub
from tests.live import Server, eventually

CUSTOMER = "whatsapp:+5491155550101"
VALUES = {
    "Meta": {
        "Phone number ID": fake_meta.NUMBER,
        "WhatsApp Business Account ID": fake_meta.ACCOUNT,
        "App secret": fake_meta.SECRET,
        "Access token": fake_meta.TOKEN,
    },
    "Twilio": {
        "Account SID": fake_twilio.ACCOUNT,
        "WhatsApp number": "+1 415 555 0123",
        "Auth Token": fake_twilio.TOKEN,
    },
}


def save(card, values):
    for label, value in values.items():
        card.get_by_label(label).fill(value)
    card.get_by_role("button", name="Test and save").dblclick()


def paste_at_meta(card, meta):
    """As Meta's page does when the owner presses Verify and save."""
    address, token = card.locator("code").all_inner_texts()
    query = {"hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": "8417"}
    assert requests.get(address, query, timeout=60).text == "8417"
    meta.callback_url, meta.fields = address, []
    card.get_by_role("button", name="Look for problems").click()
    expect(card).to_contain_text("not subscribed to the field messages")


@pytest.mark.parametrize(("stand_in", "width"), [(fake_meta.Meta, 390), (fake_twilio.Twilio, 1300)])
def test_going_live(browser, tmp_path, whisper_model, stand_in, width):
    claude, provider, hub = Claude(), stand_in(), Hub("Systran/faster-whisper-small", whisper_model)
    claude.will(says("Sí, repartimos."))
    unset = {name: "" for name in [*provider.environment, "ANTHROPIC_API_KEY"] if not name.endswith("_URL")}
    with (
        Server(tmp_path / "data", claude, provider, ADMIN_PASSWORD=PASSWORD, HF_ENDPOINT=hub.url, **unset) as server,
        browser.new_context(base_url=server.url, locale="en", viewport={"width": width, "height": 800}) as context,
    ):
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto("/admin/")
        sign_in(page, "admin")
        page.get_by_role("link", name="WhatsApp", exact=True).click()
        page.get_by_label("Your password").fill(PASSWORD)
        page.keyboard.press("Enter")

        save(page.locator("#claude"), {"API key": fake_claude.KEY})
        expect(page.locator("#claude summary")).to_contain_text("Connected")

        card = page.locator(f"#{provider.name.lower()}")
        card.locator("summary").click()
        *_others, (secret_label, secret) = VALUES[provider.name].items()
        save(card, VALUES[provider.name] | {secret_label: "mistyped"})
        expect(card).to_contain_text("Nothing was saved")
        save(card, {secret_label: secret})  # the other fields have kept what was typed
        expect(card.locator("summary")).to_contain_text("Waiting for a message")
        if provider.name == "Meta":
            paste_at_meta(card, provider)
        else:
            expect(card.locator("code")).to_contain_text(f"{server.url}/webhook/whatsapp#")

        assert server.deliver(CUSTOMER, "¿Reparten en Morón?")
        expect(card).to_contain_text("WhatsApp is connected")
        expect(card.locator("summary")).to_contain_text("Connected")
        assert [record.text for record in eventually(lambda: provider.to(CUSTOMER))] == ["Sí, repartimos."]

        page.get_by_role("button", name="Fetch and use it").dblclick()
        expect(page.locator("#voice progress")).to_be_visible()
        expect(page.locator("#voice h2 .m-ok")).to_have_text("Transcribed")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert secret not in server.log.read_text()
