import pytest
from model_bakery import baker
from playwright.sync_api import expect

from conversations.models import Client, Template

pytestmark = pytest.mark.usefixtures("shop")


def test_write_a_template_record_a_consent_and_send_a_campaign(open_as, member, twilio, customer):
    client = baker.make(Client, name="Ana Paz", phone=customer.address.removeprefix("whatsapp:"))
    page = open_as(member("Owners"), "conversations/template/add/", width=390)
    page.fill("#id_name", "oferta")
    page.select_option("#id_asked_category", "MARKETING")
    page.fill("#id_body", "Hola {{1}}, hoy hay ofertas.")
    page.fill("#id_samples", "Ana")
    page.locator("[name=_save]").click()
    page.get_by_role("button", name="Submit for approval").click()
    expect(page.locator("#approval h2")).to_contain_text("Submitted")
    twilio.review()
    page.goto("/admin/conversations/template/sync/")

    page.goto(f"/admin/conversations/client/{client.pk}/change/")
    page.get_by_label("When and how they agreed").fill("En el local")
    page.get_by_role("button", name="Record their consent").click()
    expect(page.locator("#consent .m-ok")).to_be_visible()

    page.goto("/admin/outreach/campaign/add/")
    page.fill("#id_name", "Verano")
    expect(page.get_by_label("{{1}}")).to_be_hidden()
    page.select_option("#id_template", str(Template.objects.get().pk))
    page.get_by_label("{{1}}").fill("{name}")
    page.fill("#id_no_name", "vecino")
    page.locator("[name=_save]").click()
    expect(page.locator("#count")).to_have_text("People who would get it now: 1.")
    page.get_by_role("button", name="Send now").click()  # and the question is dismissed
    page.reload()
    expect(page.locator("#message .m-tag")).to_have_text("Draft")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Send now").click()
    expect(page.locator("#report b").first).to_have_text("1")
    assert customer.texts == ["Hola Ana, hoy hay ofertas."]
    page.get_by_role("link", name="Everybody: 1").click()
    expect(page.locator("#people")).to_contain_text("Ana Paz")
