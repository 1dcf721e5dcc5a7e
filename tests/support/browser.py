"""A Chromium page that fails its test on a script error or a breach of the content policy."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.cast import PASSWORD

NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def find_chromium(playwright):
    on_path = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    candidates = [*on_path, playwright.chromium.executable_path]
    if found := next((path for path in candidates if path and Path(path).exists()), None):
        return found
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up("No Chromium found: install it, or run `playwright install chromium`.")


@pytest.fixture
def page():
    # Started for each test, because Django refuses queries while Playwright's event loop runs.
    from playwright.sync_api import sync_playwright

    faults = []

    def note_policy_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=NO_BACKGROUND_TRAFFIC
        )
        page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
        page.on("console", note_policy_breach)
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
        browser.close()
    assert not faults


def sign_in(page, server, username):
    page.goto(f"{server.url}/accounts/login/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.locator("#account-menu").wait_for()


def scrolls_sideways(page):
    root = page.locator("html")
    return root.evaluate("root => root.scrollWidth > root.clientWidth")
