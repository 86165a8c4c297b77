import pytest
from playwright.sync_api import expect

from commerce.models import Order, Promotion
from config.demo import sample_data
from tests.browser.steps import fits
from tests.buyers import stock
from tests.live import eventually
from tests.repository import ROOT

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture(autouse=True)
def deli(shop):
    """On the real clock, which is the server's."""
    sample_data.load(ROOT / "tests/deli")
    Promotion.objects.update(ends=None)


def add(page, typed, name, quantity):
    page.get_by_label("Add a product").fill(typed)
    page.locator("#found").get_by_role("button", name=name).click()
    field = page.get_by_role("group", name=name).get_by_label("Quantity")
    expect(field).to_be_focused()
    page.keyboard.type(quantity)
    page.keyboard.press("Enter")  # which must not place the order


@pytest.mark.parametrize("width", [1400, 390])
def test_take_an_order_by_hand_correct_its_weight_print_the_day_and_record_part_of_it(open_as, agent, width):
    page = open_as(agent, "commerce/order/", width=width)
    page.get_by_role("link", name="Enter an order").click()
    page.get_by_label("Who is it for?").fill("marta")
    page.locator("#clients").get_by_role("link", name="Marta").click()
    add(page, "jamon", "Jamón cocido", "0,5")
    add(page, "malbec", "Río Manso", "1")
    add(page, "pan dulce", "Pan dulce", "2")
    page.get_by_role("group", name="Río Manso").get_by_label("Remove").click()
    page.get_by_label("Payment method").select_option("efectivo")
    expect(page.locator("#totals .m-total")).to_contain_text("$ 10.719")
    assert (Order.objects.count(), fits(page)) == (0, True)
    page.get_by_role("button", name="Place the order").click()

    page.get_by_role("link", name="Correct").click()
    weight = page.get_by_role("group", name="Jamón cocido").get_by_label("Quantity")
    weight.fill("1.250")
    expect(page.locator("#totals")).to_contain_text("could be 1250 or 1,25")
    weight.fill("0,520")
    page.get_by_role("button", name="Save and tell the customer").click()
    expect(page.locator("#contents .m-total")).to_contain_text("$ 10.953,36")
    expect(page.locator("#history")).to_contain_text("Corrected · agents")
    assert (float(stock("JAMON")), fits(page)) == (9.48, True)

    page.get_by_role("link", name="Record a payment").click()
    page.get_by_label("Amount").fill("6.000")
    page.get_by_role("button", name="Record a payment").click()
    expect(page.locator("#contents .m-total").last).to_contain_text("$ 4.953,36")

    page.goto("/admin/commerce/order/")
    page.locator("#desk").get_by_role("link", name="Today").click()
    assert fits(page)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Picking list").click()
    sheet = opened.value
    expect(sheet.locator("#picks b")).to_have_text(["2", "520 g"])
    sheet.evaluate("() => { window.print = () => document.title = 'printed' }")
    sheet.get_by_role("button", name="Print").click()
    expect(sheet).to_have_title("printed")


def test_quote_from_the_inbox_at_a_price_of_ones_own(open_as, agent, write, customer):
    write("¿Me hacés precio?")
    page = open_as(agent, f"inbox/{customer.conversation.pk}/")
    page.get_by_role("link", name="Make a quote").click()
    add(page, "malbec", "Alto Cerro", "6")
    page.get_by_label("Your own price").fill("4.500")
    page.get_by_role("button", name="Send the quote").click()
    expect(page.locator(".m-thread")).to_contain_text("$ 27.000")
    eventually(lambda: customer.received[-1].options)
    write("", **customer.tap_fields(customer.received[-1]))
    expect(page.locator("#account")).to_contain_text("owes $ 27.000")
    assert customer.conversation.state == "human"


def test_an_editor_makes_a_bundle(open_as, member):
    page = open_as(member("Editors"), "commerce/promotion/add/")
    page.locator("#id_name").fill("Merienda")
    page.locator("#id_percent").fill("10")
    page.locator("#id_kind").select_option("bundle")
    expect(page.locator("#id_percent")).to_be_hidden()
    page.locator("#id_price").fill("9.900")
    page.locator("#items-group a.add-row:visible").click()
    page.locator("#items-group .select2-selection").first.click()
    page.keyboard.type("Pan dulce")
    page.get_by_role("option", name="Pan dulce · Don Bruno").click()
    page.locator("#id_items-0-quantity").fill("2")
    page.locator("[name=_save]").click()
    expect(page.locator("#result_list")).to_contain_text("Merienda")
    offer = Promotion.objects.get(name="Merienda").as_offer()
    assert (offer.skus, offer.price, offer.percent) == ({"PAN": 2}, 9900, 0)
