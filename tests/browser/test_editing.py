import pytest
from model_bakery import baker
from playwright.sync_api import expect

from commerce.models import Product
from conversations.models import Business, Client, Scenario
from knowledge import documents
from knowledge.models import Document
from skills_app import guides
from skills_app.models import Guide
from tests.browser.steps import click_twice, sign_in
from tests.fakes.claude import calls, says

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def two_editors(open_as, member):
    return lambda path: [open_as(member("Editors", name), path) for name in ("ana", "beto")]


def save(page):
    with page.expect_navigation():
        page.locator("[name=_save]").click()


def test_two_editors_on_a_document(two_editors):
    document = documents.save(Document(title="Retiros", body="Por el portón."))
    first, second = two_editors(f"knowledge/document/{document.pk}/change/")
    first.fill("#id_body", "Por el portón.\n\n## Feriados\nCerrado.")
    save(first)
    second.fill("#id_body", "Por el portón azul.")
    save(second)
    expect(second.locator("#differences")).to_contain_text("Their edits are in the form, with yours.")
    assert "Feriados" in Document.objects.get().body

    second.locator("#id_body").click()
    with second.expect_event("dialog") as asked:  # on the way to Roll back, with that text still unsaved
        second.once("dialog", lambda dialog: dialog.dismiss())
        second.get_by_role("link", name="History").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"
    save(second)
    assert Document.objects.get().body == "Por el portón azul.\n\n## Feriados\nCerrado."


def test_two_editors_on_a_guide(two_editors):
    guides.sync_from_disk()
    guide = Guide.objects.get(name="menus")
    first, second = two_editors(f"skills_app/guide/{guide.pk}/change/")
    first.fill("[name=text]", f"{guide.text}\nLo de Ana.")
    first.get_by_role("button", name="Save draft").click()
    expect(first.get_by_text("Draft saved.").first).to_be_visible()
    second.get_by_role("button", name="Try in the simulator").click()
    expect(second.locator("#differences")).to_contain_text("Lo de Ana.")
    assert "Lo de Ana." in Guide.objects.get(name="menus").draft
    assert "Lo de Ana." in second.input_value("[name=text]")


def test_two_editors_on_a_product(two_editors, yerba):
    first, second = two_editors(f"commerce/product/{yerba.pk}/change/")
    first.fill("#id_stock", "35")
    first.fill("#id_prices-0-amount", "1050")
    save(first)
    second.fill("#id_name", "Yerba suave")
    save(second)
    expect(second.locator("#differences h3")).to_have_count(2)
    save(second)
    assert Product.objects.values_list("name", "stock", "prices__amount").get() == ("Yerba suave", 35, 1050)


def test_typed_text_outlives_the_sign_in(real_passwords, open_as, member):
    page = open_as(member("Editors"), "knowledge/document/add/")
    page.fill("#id_title", "Retiros")
    page.context.clear_cookies(name="sessionid")
    page.fill("#id_body", "Por el portón.")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in again in another tab").click()
    expect(page.locator("#preview input")).to_have_count(0)
    sign_in(opened.value, "editors")
    save(page)
    assert Document.objects.get().body == "Por el portón."


def test_typed_text_outlives_its_document(open_as, member):
    document = documents.save(Document(title="Retiros", body="Por el portón."))
    page = open_as(member("Editors"), f"knowledge/document/{document.pk}/change/", width=390)
    page.fill("#id_body", "Por el portón.\n\nHasta las seis.")
    documents.delete(document)
    save(page)
    expect(page.get_by_label("What you typed")).to_have_value("Por el portón.\n\nHasta las seis.")
    with page.expect_navigation():
        page.get_by_role("button", name="Save it as a new one").click()
    assert Document.objects.values_list("title", "body").get() == ("Retiros", "Por el portón.\n\nHasta las seis.")


def test_typed_text_outlives_two_step_sign_in_becoming_required(open_as, member, business):
    page = open_as(member("Editors"), "knowledge/document/add/")
    page.fill("#id_title", "Retiros")
    page.fill("#id_body", "Por el portón.")
    business(require_two_step=True)
    save(page)
    expect(page.get_by_role("link", name="Sign in again")).to_have_attribute("href", "/admin/two-step/")
    business(require_two_step=False)
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    assert Document.objects.get().body == "Por el portón."


@pytest.mark.parametrize(
    ("model", "typed"), [(Document, {"title": "Retiros", "body": "Por el portón."}), (Client, {"name": "Ana Paz"})]
)
def test_a_double_click_on_save_adds_one(open_as, member, model, typed):
    page = open_as(member("Owners"), f"{model._meta.app_label}/{model._meta.model_name}/add/")
    for name, text in typed.items():
        page.fill(f"#id_{name}", text)
    click_twice(page, page.locator("[name=_save]"))
    expect(page.locator("#result_list")).to_be_visible()
    assert model.objects.count() == 1


def test_setting_up_after_removing_the_sample(demo, open_as, member):
    page = open_as(member("Owners"), "", width=390, locale="es")
    page.get_by_role("link", name="Quitar el negocio de ejemplo").click()
    expect(page.locator("#goes")).to_contain_text("Documentos: 5")
    page.check("[value='shop.bank_details']")
    page.locator("[name=everything]").click()
    profile = page.locator(".m-row:has(a[href*='/business/']):has(.m-step)")
    expect(profile).to_contain_text("siguen siendo los del ejemplo")
    profile.get_by_role("link").click()
    page.fill("#id_name", "Lo de Marta")
    page.fill("#id_persona", "Somos una fiambrería.")
    page.fill("#id_monday", "9-5")
    save(page)
    expect(page.get_by_text("Lunes: 09:00-17:00").first).to_be_visible()
    page.goto("/admin/")
    expect(profile.locator(".m-ok")).to_be_visible()
    assert (Business.current().currency, Product.objects.count()) == ("ARS", 0)


def test_on_a_phone_save_comes_before_delete_and_add_user_fits_a_laptop(open_as, member, yerba):
    owner = member("Owners")
    page = open_as(owner, f"commerce/product/{yerba.pk}/change/", width=390)
    save_button, delete = page.locator("[name=_save]"), page.locator("#submit-row a[href*=delete]")
    expect(delete).to_be_visible()
    assert save_button.bounding_box()["y"] < delete.bounding_box()["y"]
    page = open_as(owner, "auth/user/add/", width=1280, locale="es")
    expect(page.get_by_label("Editores")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_reading_a_failed_scenario(open_as, member, claude):
    baker.make(Scenario, name="Mis datos", messages="¿Qué datos tienen?", tools_not_called="find_client")
    claude.will(lambda request: says("Ninguno todavía.") if request.results else calls("find_client"))
    page = open_as(member("Editors"), "conversations/scenario/runs/", locale="es")
    page.fill("#repeats", "1")
    page.locator("#job button").click()
    page.get_by_role("link", name="Mis datos").click()
    expect(page.locator(".m-notice.m-bad:visible")).to_have_text("Usó find_client.")
    expect(page.locator(".m-bubble")).to_have_text(["¿Qué datos tienen?", "Ninguno todavía."])
    expect(page.locator("#checks")).to_contain_text("No usa find_client.")
    page.get_by_role("link", name="Abrir el escenario").click()
    expect(page.locator("[name=tools_not_called][value=find_client]")).to_be_checked()
