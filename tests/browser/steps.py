"""What a user does on several pages."""

import requests

PASSWORD = "correct horse 9"


def sign_in(page, username):
    page.fill("[name=username]", username)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def click_twice(page, button):
    """As a double click on a slow line: the form is posted twice, and the first answer and its cookies are lost."""
    post = """async (button) => {
        const texts = [...new FormData(button.form, button)].filter(([, value]) => typeof value === "string");
        return [button.form.action, new URLSearchParams(texts).toString()];
    }"""
    address, body = button.evaluate(post)
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    first = requests.post(address, body, headers=headers, cookies=cookies, allow_redirects=False, timeout=180)
    assert first.status_code in (200, 302)
    with page.expect_navigation():
        button.click()


def choose_the_client(page, name):
    page.locator(".select2-selection").click()
    page.keyboard.type(name[:3])
    page.get_by_role("option", name=name).click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
