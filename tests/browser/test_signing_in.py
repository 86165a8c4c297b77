import base64

import pytest
from django_otp.oath import totp
from playwright.sync_api import expect
from rest_framework.authtoken.models import Token

from tests.browser.steps import PASSWORD, click_twice, sign_in

pytestmark = pytest.mark.usefixtures("shop")


def test_setting_up_and_signing_in_with_double_taps(real_passwords, open_as, agent, business):
    business(require_two_step=True)
    page = open_as(agent, "inbox/", width=390)
    page.get_by_label("Your password").fill(PASSWORD)
    click_twice(page, page.get_by_role("button", name="Go on"))
    key = base64.b32decode(page.inner_text("#key").replace(" ", ""))
    page.fill("[name=code]", f"{totp(key):06}")
    click_twice(page, page.get_by_role("button", name="Switch on"))
    expect(page.locator("#codes li")).to_have_count(10)
    page.get_by_role("button", name="I have kept them").click()
    expect(page).to_have_url("/admin/")

    page.context.clear_cookies()
    page.goto("/admin/inbox/")
    page.get_by_text("Have you forgotten your password?").click()
    expect(page.get_by_text("mostrador changepassword")).to_be_visible()
    sign_in(page, "agents")
    page.fill("[name=code]", "no lo tengo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("That code is wrong")
    page.fill("[name=code]", f"{totp(key, drift=1):06}")  # the next one, because each works once
    click_twice(page, page.get_by_role("button", name="Go on"))
    expect(page.locator("#rows")).to_be_visible()


def test_a_new_api_key_survives_a_double_click_fits_a_phone_and_is_copied(open_as, member):
    owner = member("Owners")
    page = open_as(owner, "authtoken/tokenproxy/add/", width=320)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.select_option("#id_user", str(owner.pk))
    click_twice(page, page.locator("[name=_save]"))
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()").strip() == Token.objects.get().key
    assert page.locator("#key").evaluate("key => key.scrollWidth <= key.clientWidth")
