"""Import again, in a browser."""

import pytest
from playwright.sync_api import expect

from prompthistory.core.tags import write_tag
from tests.prompthistory.samples import chat
from tests.support.browser import scrolls_sideways, sign_in


def fox(colour):
    return f"A fox ran by the mill. {write_tag(f'a {colour} fox on the ice')}"


@pytest.mark.slow
@pytest.mark.browser
def test_a_writer_previews_a_merge_settles_its_conflict_and_undoes_it(make_instance, page):
    server = make_instance(PROOFPLATE_FIGURE_WORKERS=1)
    server.add_user("ada", "admin")
    sign_in(page, server.start(), "ada")

    def choose(*messages):
        file = {"name": "Mira.jsonl", "mimeType": "text/plain", "buffer": chat("Hello.", *messages)}
        page.get_by_label("Chat or story").set_input_files(file)

    page.goto(f"{server.url}/documents/import/")
    choose(fox("red"), "It was cold that night.")
    page.get_by_role("button", name="Import").click()
    page.locator("#message-2 a[href*='/messages/']").click()
    page.get_by_label("Text", exact=True).fill(fox("blue"))
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Import again").click()
    choose("Sell me a boat.", "Row north.")
    expect(page.locator("#preview")).to_contain_text("different chat")
    choose(fox("grey"), "It was very cold that night.", "An owl called.")
    expect(page.locator("#preview")).to_contain_text("Added: 1. Changed: 1. In conflict: 1.")
    page.set_viewport_size({"width": 375, "height": 700})
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="take the file").click()
    expect(page.locator("main")).to_contain_text("a grey fox")

    page.get_by_role("link", name="Import again").click()
    page.get_by_text("What it changed").click()
    page.get_by_role("button", name="Undo this merge").click()
    expect(page.locator("main")).to_contain_text("a blue fox")
    expect(page.locator("main")).not_to_contain_text("An owl called.")
