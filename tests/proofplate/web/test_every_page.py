"""A browser follows the links of a used instance, and examines one page of each kind."""

import json
import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from tests.figures.core.kinds.outside.samples import svg
from tests.support.browser import scrolls_sideways, sign_in
from tests.support.server import CHECKOUT

pytestmark = [pytest.mark.slow, pytest.mark.browser]

PHONE, DESK = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "best-practice"]
MUST_BE_SEEN = {
    *["figures:gallery", "figures:figure", "figures:edit", "figures:history", "figures:upload"],
    *["figures:manuscripts", "figures:preflights", "refinement:session", "refinement:sessions"],
    *["prompthistory:document", "prompthistory:position", "providers:setup", "teams:audit"],
}


def fill(server, key):
    def post(path, **options):
        made = server.request("POST", f"/api/v1/{path}?wait=30", key=key, **options).json()
        while made.get("status") in ("queued", "running"):
            made = server.request("GET", f"{made['url']}?wait=30", key=key).json()
        assert not made.get("error"), made
        return made

    table = CHECKOUT / "examples/seedlings.csv"
    dataset = post("datasets/", files={"file": (table.name, table.read_bytes())})["id"]
    figures = []
    for name in ("flowchart", "map-points", "scatter"):
        request = json.loads((CHECKOUT / f"examples/{name}.json").read_text("utf-8"))
        if request.get("data", {}).pop("file", None):
            request["data"]["dataset"] = dataset
        figures.append(post("figures/", body=request))
    ids = [figure["id"] for figure in figures]
    post("manuscripts/", body={"title": "Seedlings", "journal": "nature", "figures": ids})
    post("preflights/", files={"file": ("figure.svg", svg())})
    post("sessions/", body={"prompt": "three red circles", "provider": "practice", "seed": 1})
    trim = {"critic": "checks", "reviser": "trim", "checks": {"maxWords": 2}}
    post("reflections/", body={"task": "Shorten", "draft": "Auks dive. They eat eels.", **trim})
    post("documents/", body={"title": "Shapes", "text": 'Look. <img-prompt="a red circle">'})


def kind_of(path):
    match = resolve(path)
    return ":".join([match.view_name, *filter(None, [match.kwargs.get("kind")])])


def faults_of(page, kind):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, options={"runOnly": WCAG, "resultTypes": ["violations"]})
    for violation in found.response["violations"]:
        yield f"{kind}: {violation['id']} at {violation['nodes'][0]['target']}"
    for name, size in {"phone": PHONE, "desk": DESK}.items():
        page.set_viewport_size(size)
        if scrolls_sideways(page):
            yield f"{kind}: scrolls sideways on a {name}"
        if folder := os.environ.get("PROOFPLATE_TEST_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{kind}.{name}.png"), full_page=True)


def test_every_page_passes_axe_and_fits_a_phone(make_instance, page):
    server = make_instance()
    key = server.add_user("owner", "admin")
    fill(server.start(), key)
    page.goto(f"{server.url}/accounts/login/")
    faults, seen = list(faults_of(page, "account_login")), set()
    sign_in(page, server, "owner")
    waiting = ["/figures/", "/operations/"]
    while waiting:
        kind = kind_of(path := waiting.pop(0))
        if kind in seen or kind.startswith(("admin:", "api:")):  # Django and Swagger make those.
            continue
        seen.add(kind)
        reply = page.request.head(server.url + path, max_redirects=0)
        if reply.status == 200 and reply.headers["content-type"].startswith("text/html"):
            page.goto(server.url + path, wait_until="load")
            faults += faults_of(page, kind)
            links = page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")
            waiting += [urlsplit(link).path for link in links if link.startswith(server.url)]
        elif reply.status >= 400:
            faults.append(f"{kind}: a link leads to {reply.status}")
    assert seen >= MUST_BE_SEEN
    assert faults == []
