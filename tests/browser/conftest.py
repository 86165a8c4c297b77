import os
import shutil

import pytest
from django.conf import global_settings, settings
from playwright.sync_api import expect, sync_playwright

from tests.live import Server, eventually

BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]  # the lightest first

PATIENCE = 180_000  # milliseconds. Only a test that fails waits for it, and a slow machine needs it.

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def server(request, stand_ins):
    """A real `serve`, with its cluster, on the tests' database. Parametrize it indirectly for other settings."""
    claude, twilio, _ = stand_ins
    env = {"ADMIN_PASSWORD": "unused", **getattr(request, "param", {})}
    with Server(settings.DATA_DIR, claude, twilio, **env) as running:
        yield running
    running.log.unlink()


@pytest.fixture(scope="package")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH. Install it, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        switches = ["--disable-background-networking", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=program, args=switches)


@pytest.fixture
def open_as(browser, server, signed_in):
    """Call it with a user and an admin path for a page. A script error on any page fails the test."""
    contexts, errors = [], []

    def open_page(user, path, width=1500, locale="en"):
        contexts.append(
            context := browser.new_context(base_url=server.url, locale=locale, viewport={"width": width, "height": 800})
        )
        context.add_cookies(
            [{"name": "sessionid", "value": signed_in(user).cookies["sessionid"].value, "url": server.url}]
        )
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(f"/admin/{path}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def write(server, customer):
    """Call it to send a message to the running server and wait for the turn to end."""

    def send(text, who=customer, **fields):
        assert server.deliver(who.address, text, **fields)
        eventually(lambda: not who.conversation.ready_at)

    return send


@pytest.fixture
def real_passwords(settings):
    """The server does not know the tests' quick hasher."""
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
