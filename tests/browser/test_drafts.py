"""Two members of staff with the same draft in front of them."""

import pytest
from playwright.sync_api import expect

from conversations.models import Draft
from tests.fakes.claude import says
from tests.live import eventually

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def pages(open_as, agent, member, business, write, customer, claude):
    business(reply_mode="approve")
    claude.will(says("Anoté diez."), says("Anoté doce."))
    write("Quiero diez cajas")
    both = [open_as(user, f"inbox/{customer.conversation.pk}/") for user in (agent, member("Agents", "colleague"))]
    for page in both:
        expect(page.locator(".m-draft")).to_contain_text("Anoté diez.")
    return both


def stop_updating(page):
    page.route("**/poll/**", lambda route: route.fulfill(status=304))


def test_both_approve_and_it_leaves_once(pages, customer):
    first, second = pages
    expect(first.locator("#waiting-now")).to_have_text("1")
    first.locator(".m-draft").get_by_role("button", name="Why?").click()
    expect(first.locator("#dialog")).to_contain_text("left as a draft")
    first.keyboard.press("d")  # no key acts behind a dialog
    first.keyboard.press("Escape")
    stop_updating(second)
    first.keyboard.press("s")
    expect(first.locator(".m-bot")).to_contain_text("approved by agents")
    second.keyboard.press("s")
    expect(second.locator("[data-refusal]")).to_contain_text("already dealt with. Sent as it was (agents)")
    expect(first.locator("#waiting-now, .m-draft")).to_have_count(0)
    eventually(lambda: customer.texts == ["Anoté diez."])
    assert customer.conversation.state == "bot"


def test_both_edit_and_the_slower_one_keeps_their_text(pages, customer):
    for page, more in zip(pages, (" Salen hoy.", " Salen mañana."), strict=True):
        page.keyboard.press("e")
        page.keyboard.type(more)
    first, second = pages
    first.keyboard.press("Enter")
    expect(second.locator(".m-staff")).to_contain_text("Anoté diez. Salen hoy.")
    expect(first.locator("#reply-text")).to_be_focused()
    second.keyboard.press("Enter")
    expect(second.locator("[data-refusal]")).to_contain_text("Edited and sent (agents)")
    expect(second.get_by_label("Edited draft")).to_have_value("Anoté diez. Salen mañana.")
    expect(second.get_by_label("Edited draft")).to_be_visible()
    eventually(lambda: customer.texts == ["Anoté diez. Salen hoy."])


def test_the_customer_overtakes_an_edit_and_an_approval(pages, write, customer):
    editor, approver = pages
    editor.keyboard.press("e")
    editor.keyboard.type(" Salen hoy.")
    stop_updating(approver)
    write("No, mejor doce")
    approver.keyboard.press("s")
    expect(approver.locator("[data-refusal]")).to_contain_text("has written again")
    expect(editor.locator(".m-draft")).to_contain_text("Anoté doce.")
    editor.keyboard.press("Enter")
    expect(editor.locator("[data-refusal]")).to_contain_text("has written again")
    assert customer.texts == []

    editor.locator(".m-draft").get_by_role("button", name="Edit").click()
    expect(editor.get_by_label("Edited draft")).to_have_value("Anoté diez. Salen hoy.")
    expect(editor.locator("[data-refusal]")).to_contain_text("for an earlier draft")
    editor.get_by_label("Edited draft").fill("Anoté doce. Salen hoy.")
    editor.keyboard.press("Enter")
    eventually(lambda: customer.texts == ["Anoté doce. Salen hoy."])


def test_an_edit_that_changed_nothing_gives_way_to_the_next_draft(pages, write):
    page, _colleague = pages
    page.keyboard.press("e")
    write("No, mejor doce")
    page.locator(".m-draft", has_text="Anoté doce.").get_by_role("button", name="Edit").click()
    expect(page.get_by_label("Edited draft")).to_have_value("Anoté doce.")


def test_a_key_does_not_act_on_a_draft_that_has_only_just_come(pages, write):
    page, _colleague = pages
    page.evaluate(
        """document.addEventListener("arrived", ({target}) => {
             if (target.matches(".m-draft")) queueMicrotask(
               () => document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "s", bubbles: true})));
           })"""
    )
    write("No, mejor doce")
    expect(page.locator(".m-draft")).to_contain_text("Anoté doce.")
    page.locator(".m-draft").get_by_role("button", name="Discard").click()
    expect(page.locator(".m-draft")).to_contain_text("Discarded · agents")
    assert Draft.objects.latest("pk").status == "discarded"


def test_one_discards_and_the_other_says_that_no_reply_is_needed(pages, customer):
    first, second = pages
    first.keyboard.press("d")
    expect(second.locator(".m-draft")).to_contain_text("Discarded · agents")
    expect(second.locator("#waiting-now")).to_have_text("1")
    second.get_by_role("button", name="No reply needed").click()
    expect(first.locator("#waiting-now, .m-draft")).to_have_count(0)
    assert customer.texts == []


def test_the_drafts_own_send_button_sends_the_edit_once(pages, customer):
    page = pages[0]
    page.locator(".m-draft").get_by_role("button", name="Edit").click()
    page.fill("#edit-text", "Anoté once.")
    page.locator(".m-draft").get_by_role("button", name="Send").dblclick()
    eventually(lambda: customer.texts)
    assert (customer.texts, Draft.objects.get().status) == (["Anoté once."], "edited")


def test_a_snooze_asks_before_it_discards_the_draft(pages):
    page = pages[0]
    page.get_by_role("button", name="Snooze").click()
    page.get_by_role("button", name="For an hour").click()
    expect(page.locator("#dialog [data-refusal]")).to_contain_text("has a draft")
    page.get_by_label("Discard the draft").check()
    page.get_by_role("button", name="For an hour").click()
    expect(page.locator("#snoozed")).to_be_visible()
