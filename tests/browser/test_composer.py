"""Nothing that staff type is thrown away, sent twice or sent as something else."""

import pytest
from playwright.sync_api import expect

from conversations.models import Attachment, Message, Ticket
from escalations import handoff
from escalations.models import SavedReply
from tests.fakes.claude import says
from tests.fakes.http import Response
from tests.files import picture
from tests.live import eventually
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")
REPLIES = "**/reply/"


@pytest.fixture
def page(open_as, agent, write, customer, other, claude):
    """With the first of two waiting chats open."""
    SavedReply.objects.create(title="Saludo", text="Hola, {name}.")
    claude.will(ESCALATE)
    for who in (customer, other):
        write("Quiero una persona", who=who)
    return open_as(agent, f"inbox/{customer.conversation.pk}/?view=all")


def enter(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def switch_to(page, who):
    page.locator(f"#c{who.conversation.pk}").click()
    expect(page.locator(f"[data-chat='{who.conversation.pk}']")).to_be_visible()


def hold_up(page):
    """The replies that the page sends are kept in the list that this returns, until the test lets each through."""
    held = []
    page.route(REPLIES, lambda route: held.append(route))
    return held


def let_through(page, held):
    eventually(lambda: page.wait_for_timeout(20) or held)
    held.pop(0).continue_()


def test_after_a_hand_back_the_next_text_is_a_reply_and_closes_nothing(page, write, customer):
    page.get_by_label("Hand back", exact=True).check()
    page.get_by_label("Note for the bot").click()
    enter(page, "Resuelto")
    expect(page.locator("#summary")).to_have_count(0)
    write("Necesito a alguien otra vez")
    expect(page.locator("#summary")).to_be_visible()
    enter(page, "Acá estoy.")
    eventually(lambda: customer.texts[-1] == "Acá estoy.")
    assert handoff.open_escalation(customer.conversation)


def test_text_sent_just_before_switching_chats_does_not_come_back(page, customer, other):
    held = hold_up(page)
    page.keyboard.press("r")
    enter(page, "Ya salió.")
    switch_to(page, other)
    switch_to(page, customer)
    expect(page.locator("#reply-text")).to_have_value("")
    expect(page.locator("#unsent")).to_contain_text("Sending")
    let_through(page, held)
    expect(page.locator(".m-staff")).to_have_count(1)
    expect(page.locator("#unsent")).to_be_hidden()


def test_a_second_enter_sends_the_second_text_after_the_first(page, customer):
    held = hold_up(page)
    page.keyboard.press("r")
    enter(page, "Uno")
    enter(page, "Dos")
    let_through(page, held)
    let_through(page, held)
    expect(page.locator(".m-staff .m-text")).to_have_text(["Uno", "Dos"])
    eventually(lambda: customer.texts[1:] == ["Uno", "Dos"])


@pytest.mark.parametrize(("status", "says_why"), [(403, "sign-in"), (404, "no longer exists"), (502, "did not answer")])
def test_a_send_that_fails_stays_on_the_page_until_it_is_tried_again(page, customer, other, status, says_why):
    page.route(REPLIES, lambda route: route.fulfill(status=status), times=1)
    page.keyboard.press("r")
    enter(page, "Ya salió.")
    expect(page.locator("#unsent")).to_contain_text(says_why)
    switch_to(page, other)
    page.reload()
    expect(page.locator("#unsent")).to_contain_text("Ya salió.")
    page.locator("#unsent").get_by_role("button", name="Retry").click()
    expect(page.locator("#unsent")).to_be_hidden()
    eventually(lambda: (customer.texts[1:], other.texts[1:]) == (["Ya salió."], []))


def test_trying_again_after_a_lost_answer_sends_once(page):
    page.route(REPLIES, lambda route: route.fetch() and route.fulfill(status=502), times=1)
    page.keyboard.press("r")
    enter(page, "Ya salió.")
    page.locator("#unsent").get_by_role("button", name="Retry").click()
    with page.expect_response("**/poll/**"):
        expect(page.locator("#unsent")).to_be_hidden()
    assert Message.objects.filter(author="staff").count() == 1


def test_a_button_that_fails_says_so_until_something_works(page):
    page.route("**/take/", lambda route: route.fulfill(status=403), times=1)
    page.get_by_role("button", name="Take").click()
    with page.expect_response("**/poll/**"):
        expect(page.locator("[data-refusal]")).to_contain_text("Not done")
    expect(page.locator("[data-refusal]")).to_be_visible()
    page.get_by_role("button", name="Take").click()
    expect(page.locator("[data-refusal]")).to_be_hidden()


@pytest.mark.parametrize("signs_out", [True, False])
def test_typed_text_does_not_reach_the_next_user(page, member, signed_in, server, customer, signs_out):
    page.locator("#reply-text").fill("Solo mío")
    if signs_out:
        page.locator("form[action='/admin/logout/']").evaluate("form => form.requestSubmit()")
        page.wait_for_url("**/log*/**")
        assert "Solo mío" not in page.evaluate("JSON.stringify(sessionStorage)")
    session = signed_in(member("Agents", "colleague")).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": server.url}])
    if signs_out:
        page.goto(f"/admin/inbox/{customer.conversation.pk}/")
    expect(page.locator("#reply-text")).to_have_value("")


def test_the_note_tab_and_a_ticket_note_are_as_they_were_left(page, customer, other, member):
    page.keyboard.press("n")
    page.keyboard.type("Debe plata")
    page.get_by_placeholder("Add a note").fill("Llamar el lunes")
    switch_to(page, other)
    expect(page.locator("#reply-text")).to_be_visible()
    switch_to(page, customer)
    expect(page.locator("#note-text")).to_be_visible()
    expect(page.get_by_placeholder("Add a note")).to_have_value("Llamar el lunes")

    handoff.hand_back(customer.conversation.pk, note="", user=member("Agents", "colleague"))
    expect(page.locator("[data-refusal]")).to_contain_text("That ticket was closed")
    expect(page.locator("#note-text")).to_have_value("Debe plata\nLlamar el lunes")


def test_a_ticket_note_is_saved_with_the_button_that_was_pressed(page, customer):
    page.get_by_placeholder("Add a note").fill("Resuelto por teléfono")
    page.get_by_role("button", name="Close quietly").click()
    expect(page.locator("#summary")).to_have_count(0)
    ticket = Ticket.objects.get(conversation=customer.conversation)
    assert (ticket.status, ticket.notes.get().text) == ("closed", "Resuelto por teléfono")
    expect(page.locator("#note-text")).to_have_value("")


def test_a_saved_reply_to_somebody_with_no_name(page):
    page.get_by_label("saved replies").select_option(label="Saludo")
    expect(page.locator("#reply-text")).to_have_value("Hola.")


def test_a_failed_download_is_tried_again(page, write, customer):
    answers = [Response(b"", 410)]
    write("", **customer.file_fields(answers, "image/png"))
    answers[:] = [Response(picture())]
    page.locator("[data-inbound]").get_by_role("button", name="Retry").click()
    expect(page.locator("[data-inbound] img")).to_be_visible()
    assert Attachment.objects.get().status == "stored"


def test_a_suggestion_a_label_and_a_snooze(page, customer, other, claude):
    claude.will(says("¿En qué te ayudo?"))
    page.get_by_role("button", name="Take").click()
    page.get_by_role("button", name="Suggest a reply").click()
    page.get_by_role("button", name="Use", exact=True).click()
    expect(page.locator("#reply-text")).to_have_value("¿En qué te ayudo?")
    assert len(customer.texts) == 1

    page.get_by_placeholder("Add a label").click()
    enter(page, "Mayorista")
    page.locator("#label-filter").select_option(label="Mayorista")
    expect(page.locator("#rows > a")).to_have_count(1)

    page.get_by_role("button", name="Snooze").click()
    page.get_by_role("button", name="Until they write").click()
    expect(page.locator("#dialog [data-refusal]")).to_contain_text("waiting for an answer")
    page.get_by_role("button", name="For an hour").click()
    expect(page.locator("#snoozed")).to_contain_text("Snoozed until")
    expect(page.locator("#waiting-now")).to_have_text("1")
