import io

import pdfplumber
import pytest
from playwright.sync_api import expect

from commerce.models import OptionGroup, Order, Product
from commerce.orders import by_staff, changes
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from config.demo import sample_data
from conversations.models import Client
from tests.browser.steps import fits
from tests.live import eventually

COUNT_BEEPS = """() => {
  window.beeps = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (...given) { window.beeps++; start.apply(this, given); };
}"""


@pytest.fixture(autouse=True)
def pizzeria(shop):
    """On the real clock, which is the server's."""
    sample_data.load(sample_data.SAMPLES["pizzeria"])


@pytest.fixture
def neighbour(pizzeria):
    return Client.objects.create(phone="+5491155550101", name="Vecina de Bulnes")


@pytest.fixture
def enter(neighbour, agent):
    pizza = Wanted("PZ-MUZ-G", 1, options=(("huevo", 1),), note="bien cocida")
    return lambda: by_staff.enter_order(neighbour, Request(items=[pizza], delivery="retiro", by_staff=True), user=agent)


def test_a_new_or_changed_order_rings_and_a_double_tap_moves_it_one_step(open_as, agent, enter):
    page = open_as(agent, "kitchen/", width=1024)
    page.evaluate(COUNT_BEEPS)
    page.get_by_text("There are no open orders").click()
    expect(page.locator("#silent")).to_be_hidden()
    order = enter()
    card = page.get_by_role("article", name=str(order))
    expect(card).to_contain_text("Extras: Huevo")
    assert page.evaluate("beeps") == 3

    methods = []
    page.on("request", lambda request: methods.append(request.method))
    page.evaluate("() => { performance.now = () => 0; }")  # so that no time passes between the two taps
    card.get_by_role("button", name="Being prepared").click()
    card.get_by_role("button", name="Ready for pickup").click()

    changes.correct(Request.like(order, by_staff=True).but(note="Sin sal"), user=agent, seen_version=1)
    expect(card).to_contain_text("Sin sal")
    assert (Order.objects.get().status, methods.count("POST")) == ("preparing", 1)
    assert (page.evaluate("beeps"), fits(page)) == (6, True)


def test_a_ticket_prints_as_one_page_that_is_80_mm_wide(open_as, agent, enter):
    page = open_as(agent, f"kitchen/{enter().ref}/ticket/")
    with pdfplumber.open(io.BytesIO(page.pdf(prefer_css_page_size=True))) as printed:
        [sheet] = printed.pages
        assert (round(sheet.width / 72 * 25.4), "bien cocida" in sheet.extract_text()) == (80, True)


def test_a_double_tap_leaves_a_product_sold_out(open_as, agent):
    page = open_as(agent, "sales/sold-out/", width=390)
    row = page.get_by_role("group", name="Fainá")
    row.get_by_role("button").dblclick(delay=100)
    expect(row.get_by_role("button")).to_have_text("Sell it again")
    assert (Product.objects.get(sku="FAI").is_sold_out, fits(page)) == (True, True)


def test_on_a_phone_a_group_is_edited_and_then_picked_from_on_the_desk(open_as, member, neighbour):
    owner = member("Owners")
    page = open_as(owner, "commerce/optiongroup/add/", width=390)
    page.locator("#id_name").fill("Salsas")
    page.locator("#id_section").select_option("Para acompañar")
    page.locator("#id_least").fill("1")
    page.locator("#id_options-0-name").fill("Chimichurri")
    page.locator("#id_options-0-price").fill("300")
    page.get_by_role("button", name="Save", exact=True).dblclick()
    eventually(OptionGroup.objects.filter(name="Salsas").exists)
    page = open_as(
        owner, f"commerce/optiongroup/{OptionGroup.objects.get(name='Mitades').pk}/change/", width=340, locale="es"
    )
    page.locator("#id_options-0-name").click()  # which waits for anything that covers it
    field = page.locator("#id_options-0-code").bounding_box()
    assert field["x"] + field["width"] < 340 - 16  # inside the page's margin

    page = open_as(owner, f"sales/order/{neighbour.pk}/", width=390)
    page.get_by_label("Add a product").fill("faina")
    page.locator("#found").get_by_role("button", name="Fainá").click()
    expect(page.locator("#totals")).to_contain_text("needs 1 from “Salsas”")
    page.get_by_label("Chimichurri").check()
    expect(page.locator("#totals .m-total")).to_contain_text("$ 1.700")
    assert (fits(page), OptionGroup.objects.filter(name="Salsas").count()) == (True, 1)
