import re

import pytest
from playwright.sync_api import expect

from conversations.clients import merging
from conversations.models import Message
from conversations.templating import approved_templates
from knowledge import documents
from knowledge.models import Document
from skills_app import guides
from skills_app.models import Guide
from tests.customers import close_window
from tests.fakes.claude import calls, says
from tests.live import eventually
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


def reply_box(page):
    return page.locator("#reply textarea")


def test_escalate_see_it_arrive_reply_and_hand_back(open_as, agent, write, customer, claude):
    page = open_as(agent, "inbox/")
    claude.will(ESCALATE, says("De vuelta."))
    write("Quiero una persona", ProfileName="Kiosco Sur")
    expect(page).to_have_title(re.compile(r"^\(1\) Inbox"))
    page.keyboard.press("j")
    expect(page.locator("#summary")).to_contain_text("Asked for a person")
    page.get_by_role("button", name="Why?").click()
    expect(page.locator("#dialog")).to_contain_text("escalate_to_human")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    page.keyboard.type("Te atiendo yo.")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".m-staff .m-ticks")).to_have_text("✓")
    expect(reply_box(page)).to_have_value("")
    page.get_by_label("Hand back", exact=True).check()
    page.get_by_label("Note for the bot").fill("Ya está resuelto")
    page.get_by_role("button", name="Hand back to the bot").click()
    expect(page.locator("#summary")).to_have_count(0)
    write("Otra consulta")
    eventually(lambda: customer.texts[1:] == ["Te atiendo yo.", "De vuelta."])
    assert "Ya está resuelto" in claude.last.dynamic


def test_a_draft_and_the_scroll_survive_an_update(open_as, agent, member, write, customer, other):
    write("Una consulta")
    write("Otra", who=other)
    conversation = customer.conversation
    Message.objects.bulk_create(
        Message(conversation=conversation, direction="in", author="customer", text=f"Renglón {n}") for n in range(60)
    )
    page = open_as(agent, f"inbox/{conversation.pk}/?view=all")
    reply_box(page).fill("A medio escribir")
    page.locator(".m-thread").evaluate("thread => thread.scrollTop = 300")
    reading = page.get_by_text("Renglón 40", exact=True)
    place = reading.bounding_box()["y"]
    write("Algo nuevo")
    expect(page.locator(".m-thread")).to_contain_text("Algo nuevo")
    assert reading.bounding_box()["y"] == pytest.approx(place, abs=2)
    expect(reply_box(page)).to_be_focused()
    open_as(member("Agents", "colleague"), f"inbox/{conversation.pk}/")
    expect(page.locator("#others")).to_contain_text("colleague")
    for who, draft in ((other, ""), (customer, "A medio escribir")):
        page.locator(f"#c{who.conversation.pk}").click()
        expect(page.locator(f"[data-chat='{who.conversation.pk}'] #reply textarea")).to_have_value(draft)


def test_a_closed_window_keeps_the_draft_and_offers_a_template_or_a_hold(open_as, agent, write, customer, twilio):
    write("Una consulta")
    twilio.add_template("aviso", "Hola {{1}}, tenemos novedades.")
    approved_templates.sync()
    page = open_as(agent, f"inbox/{customer.conversation.pk}/", width=390)
    expect(page.locator("#countdown")).to_contain_text("23 h")
    close_window()
    reply_box(page).fill("Llego tarde")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator(".m-composer [data-refusal]")).to_contain_text("More than 24 hours")
    expect(reply_box(page)).to_have_value("Llego tarde")
    page.get_by_role("button", name="Send a template").click()
    page.get_by_label("Variable 1").fill("Kiosco")
    expect(page.locator("#template-preview")).to_have_text("Hola Kiosco, tenemos novedades.")
    page.locator("#dialog").get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Hold until they write").click()
    expect(page.locator(".m-thread")).to_contain_text("Held until")
    write("Volví")
    eventually(lambda: customer.texts[1:] == ["Hola Kiosco, tenemos novedades.", "Llego tarde"])


def test_markup_in_a_customers_name_and_text_stays_text(open_as, member, write, customer, claude):
    markup = '<img src=x onerror="window.broken=1"> *<script>window.broken=1</script>* {{ 7 }}'
    claude.will(calls("escalate_to_human", reason="no_progress", wants=markup, tried=markup, next_step=markup))
    page = open_as(member("Owners"), "inbox/")
    write(markup, ProfileName=markup)
    page.locator("#rows a").click()
    expect(page.locator("#who")).to_contain_text(markup)
    expect(page.locator("[data-inbound]")).to_contain_text("<script>window.broken=1</script>")
    client, ticket = customer.conversation.client_id, customer.conversation.tickets.get().pk
    for path in (
        "gaps/",
        "conversations/client/",
        f"conversations/client/{client}/change/",
        f"conversations/ticket/{ticket}/change/",
        None,
    ):
        assert (page.locator("img[src=x]").count(), page.evaluate("window.broken")) == (0, None)
        page.goto(f"/admin/{path or ''}")


@pytest.mark.parametrize(
    ("group", "allowed"),
    [
        ("Agents", {"Inbox", "Clients"}),
        ("Editors", {"Guides", "Products"}),
        ("Owners", {"Inbox", "Clients", "Guides", "Products", "Business", "Users"}),
    ],
)
def test_each_group_sees_and_opens_only_its_pages(open_as, member, group, allowed):
    pages = {
        "Inbox": "inbox/",
        "Clients": "conversations/client/",
        "Guides": "skills_app/guide/",
        "Products": "commerce/product/",
        "Business": "conversations/business/",
        "Users": "auth/user/",
    }
    page = open_as(member(group), "")
    assert {
        name for name, path in pages.items() if page.locator(f"#nav-sidebar-apps a[href='/admin/{path}']").count()
    } == allowed
    assert {name for name, path in pages.items() if page.goto(f"/admin/{path}").status != 403} == allowed


def test_edit_try_publish_and_roll_back_a_guide_while_an_episode_keeps_its_own(
    open_as, member, write, claude, customer, other
):
    def is_new():
        return "Ofrece siempre botones" in claude.last.static

    write("Una consulta")
    guides.sync_from_disk()
    editor = f"skills_app/guide/{Guide.objects.get(name='menus').pk}/change/"
    page = open_as(member("Editors"), editor)
    page.get_by_label("SKILL.md").fill("sin encabezado")
    page.get_by_role("button", name="Save draft").click()
    expect(page.get_by_role("alert")).to_contain_text("must start with a header")
    page.get_by_label("SKILL.md").fill("---\nname: menus\ndescription: Ofrece siempre botones.\n---\nPasos.")
    page.get_by_role("button", name="Try in the simulator").click()
    page.get_by_label("Message").fill("Una prueba")
    page.keyboard.press("Enter")
    expect(page.locator("#thread aside")).to_contain_text("tokens")
    assert is_new()

    page.goto(f"/admin/{editor}")
    expect(page.locator(".m-diff .added:visible").first).to_contain_text("Ofrece siempre botones")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("published v2")).to_be_visible()
    write("Sigo acá")
    assert not is_new()
    write("Recién llego", who=other)
    assert is_new()

    page.get_by_role("link", name="History").first.click()
    page.get_by_role("button", name="Roll back to this version").click()
    expect(page.locator("h2", has_text="in use")).to_contain_text("v3")
    write("Sigo acá", who=other)
    assert is_new()
    assert "Ofrece siempre" not in guides.active()["menus"].description


def test_a_colleague_with_the_absorbed_chat_open_is_led_to_the_new_one(open_as, agent, write, customer, other):
    write("Una consulta")
    write("Desde el otro teléfono", who=other)
    page = open_as(agent, f"inbox/{other.conversation.pk}/")
    reply_box(page).fill("A medio escribir")
    eventually(lambda: not Message.objects.in_outbox())
    merging.by_staff(other.conversation.client, into=customer.conversation.client, user=agent)
    expect(page).to_have_url(f"/admin/inbox/{customer.conversation.pk}/")
    expect(page.get_by_text("That chat was merged into this one.").first).to_be_visible()
    expect(reply_box(page)).to_have_value("A medio escribir")


@pytest.mark.parametrize("way_back", ["the arrow", "the phone's own"])
def test_on_a_phone_back_keeps_the_search_and_the_label(open_as, agent, write, customer, way_back):
    write("Una consulta", ProfileName="Kiosco Sur")
    label = customer.conversation.labels.create(name="VIP")
    page = open_as(agent, "inbox/", width=390)
    page.select_option("#label-filter", str(label.pk))
    page.fill("[name=q]", "kiosco")
    page.locator("#rows > a").click()
    expect(page.locator("#who")).to_be_visible()
    with page.expect_event("load"):
        page.locator(".m-back").click() if way_back == "the arrow" else page.evaluate("history.back()")
    expect(page.locator("#rows > a")).to_be_visible()
    assert (page.input_value("[name=q]"), page.input_value("#label-filter")) == ("kiosco", str(label.pk))


def test_on_a_phone_the_last_breadcrumb_has_the_room(open_as, member):
    document = documents.save(Document(title="Retiros", body="Por el portón."))
    page = open_as(member("Owners"), f"knowledge/document/{document.pk}/change/", width=390, locale="es")
    crumbs = page.locator("#main h1 .truncate:visible")
    expect(crumbs).to_have_text(["Retiros"])
    assert crumbs.evaluate("crumb => crumb.scrollWidth <= crumb.clientWidth")
