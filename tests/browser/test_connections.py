import time

import pytest
from playwright.sync_api import expect

from connections.models import Connection, ConnectionTool
from conversations.models import Client
from tests.browser.steps import choose_the_client
from tests.fakes.claude import calls, says
from tests.fakes.http import Response
from tests.outside_system import BOOK, SECRET, System

pytestmark = pytest.mark.usefixtures("shop")


def test_an_owner_makes_a_tool_tries_it_and_the_running_agent_has_it(open_as, member, write, customer, claude):
    system = System()
    system.will(Response({"status": "en camino", "driver": "555"}))
    write("Hola", ProfileName="Rosa")
    page = open_as(member("Owners"), "connections/connection/add/")
    for name, text in {"name": "correo", "description": "Envíos", "url": system.url, "password": SECRET}.items():
        page.locator(f"#id_{name}").fill(text)
    page.locator("[name=_save]").click()
    page.get_by_role("link", name="Add one by hand").click()
    for name, text in {"name": "parcel", "description": "Dónde está", "path": "/{client.phone}/{code}"}.items():
        page.locator(f"#id_{name}").fill(text)
    page.get_by_text("Add another Parameter").click()
    page.locator("#id_parameters-0-name").fill("code")
    page.locator("[name=_save]").click()

    page.get_by_role("link", name="Try it").click()
    choose_the_client(page, "Rosa")
    page.get_by_label("code").fill("A1")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#for-the-model")).to_contain_text("555")
    page.get_by_role("checkbox", name="driver").uncheck()
    page.locator("#fields").get_by_role("button", name="Save").click()
    expect(page.locator("#id_fields")).to_have_value("status")

    claude.will(calls("parcel", code="A1"), says("Va en camino."))
    write("¿Dónde está A1?")
    assert (claude.result["answer"], Connection.objects.count()) == ({"status": "en camino"}, 1)


def test_a_double_click_on_send_for_real_sends_once(open_as, member, api):
    system = System()
    system.will(lambda _request: time.sleep(1) or Response({}))
    api()("post", "connections/", {"name": "diary", "url": system.url, "tools": [BOOK]})
    Client.objects.create(name="Rosa", phone="+5491155550101")
    page = open_as(member("Owners"), f"connections/connectiontool/{ConnectionTool.objects.get().pk}/try/", width=390)
    choose_the_client(page, "Rosa")
    page.get_by_label("start").fill("lunes")
    page.get_by_role("button", name="Show the request").click()
    page.get_by_role("button", name="Send it for real").evaluate(
        "(one) => { one.click(); setTimeout(() => one.click(), 200) }"
    )
    expect(page.locator("#answer")).to_contain_text("HTTP 200")
    assert len(system.requests) == 1
