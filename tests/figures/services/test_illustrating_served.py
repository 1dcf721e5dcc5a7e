"""A real server, with both of its clusters."""

import pytest
from playwright.sync_api import expect

from tests.figures.services.test_illustrating import SHAPES
from tests.support.browser import scrolls_sideways, sign_in


@pytest.mark.slow
@pytest.mark.browser
def test_one_wait_spans_the_loop_and_the_drawing_and_the_page_is_labelled(make_instance, page):
    server = make_instance(PROOFPLATE_FIGURE_WORKERS=1, PROOFPLATE_MODEL_WORKERS=1)
    key = server.add_user("editor")
    sign_in(page, server.start(), "editor")
    figure = server.request("POST", "/api/v1/figures/?wait=30", key=key, body=SHAPES).json()
    assert figure["result"]["metadata"]["verdict"] == "pass"

    feedback = {"feedback": "make the circles blue", "basedOn": figure["currentVersion"]}
    url = f"{figure['url']}feedback/?wait=30"
    revised = server.request("POST", url, key=key, body=feedback).json()
    assert revised["request"]["prompt"] == "two blue circles"

    page.goto(figure["page"])
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator(".notice", has_text="AI-generated.")).to_be_visible()
    assert not scrolls_sideways(page)
    page.locator(f"a[href*='{revised['session']}']").first.click()
    expect(page.get_by_text("Target achieved").first).to_be_visible()
