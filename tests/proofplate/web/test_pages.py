import re

import pytest
from django.conf import settings as configured
from django.http import HttpResponse
from django.test import Client
from django.urls import reverse
from django.utils.functional import lazy

from proofplate.errors import Refusal
from proofplate.teams.pages import SESSION_KEY, team_page
from proofplate.teams.services.teams import create_team
from proofplate.web.errors import server_error
from tests.support.browser import scrolls_sideways
from tests.support.cast import PASSWORD, signed_in


def test_the_content_policy_allows_nothing_inline_or_from_elsewhere(client, db):
    policy = client.get(reverse("account_login"))["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "data:", "blob:"}


def test_no_template_holds_what_the_policy_would_block():
    inline = re.compile(r"<style|\sstyle=|\son[a-z]+=|<script(?![^>]*(src=|application/json))")
    templates = configured.TEMPLATES[0]["DIRS"][0].rglob("*.html")
    assert [file.name for file in templates if inline.search(file.read_text())] == []


def test_text_colours_meet_wcag_aa():
    from coloraide import Color

    css = (configured.STATICFILES_DIRS[0] / "proofplate" / "site.css").read_text()
    token = dict(re.findall(r"--([\w-]+): (#\w+);", css))
    for ink in ("ink", "ink-muted", "accent", "good", "warn", "bad"):
        for ground in ("paper", "surface", f"{ink}-tint"):
            assert Color(token[ink]).contrast(token.get(ground, token["sunken"])) >= 4.5
    assert Color(token["line-strong"]).contrast(token["paper"]) >= 3


def test_an_app_joins_the_navigation_and_home_by_name(settings, viewer, team):
    settings.NAVIGATION = [(lazy(str, str)("Elsewhere"), "teams:create")]
    settings.HOME_PAGE = "teams:create"
    html = signed_in(viewer).get("/", follow=True).text
    assert '<a href="/teams/new/" aria-current="true">Elsewhere</a>' in html


def test_a_form_goes_to_the_team_it_was_shown_for(rf, editor, team, other_team):
    view = team_page()(lambda request: HttpResponse(request.team.name))

    def post(team):
        request = rf.post("/", {"team": team.pk})
        request.user, request.htmx = editor, False
        request.session = {SESSION_KEY: str(create_team(editor, "Second").pk)}
        return view(request)

    assert post(team).text == team.name
    with pytest.raises(Refusal, match="does not exist"):
        post(other_team)


def test_an_expired_form_says_what_to_do(editor):
    client = Client(enforce_csrf_checks=True)
    client.force_login(editor)
    response = client.post(reverse("teams:create"), {"name": "Second"})
    assert (response.status_code, "reload the page" in response.text) == (403, True)


def test_an_unknown_host_name_is_told_the_setting(client):
    response = client.get("/", headers={"Host": "figures.example.org"})
    assert (response.status_code, "PROOFPLATE_URL" in response.text) == (400, True)


@pytest.mark.parametrize(
    ("method", "path", "field"),
    [
        ("get", "/admin/teams/auditentry/", "actor_name"),
        ("get", "/documents/", "q"),
        ("post", "/accounts/oidc/", "next"),
    ],
)
def test_a_nul_character_is_refused_on_either_database(owner, method, path, field):
    reply = getattr(signed_in(owner), method)(path, {field: ["a\0", "b"]})
    assert (reply.status_code, "NUL character" in reply.text) == (400, True)


def test_the_500_page_needs_no_database(rf):
    assert "Something went wrong" in server_error(rf.get("/")).text


def test_a_poll_after_signing_out_reloads_the_whole_page(client, db):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/teams/new/"}
    assert client.get("/", headers=headers)["HX-Redirect"] == "/accounts/login/?next=/teams/new/"


@pytest.mark.slow
@pytest.mark.browser
def test_from_the_first_link_to_a_second_member_on_a_phone(server, page):
    def create_account(name):
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()

    def visit(name):
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()
        assert not scrolls_sideways(page), name

    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(server.setup_link)
    page.get_by_label("Team name").fill("A team with a name that is far too long for a phone")
    create_account("founder")
    visit("Team")
    visit("API keys")
    page.get_by_label("What the key is for").fill("Notebook")
    page.keyboard.press("Enter")
    key = page.locator("#secret").inner_text()
    assert server.request("GET", "/api/v1/me/", key=key).json()["user"]["name"] == "founder"
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    page.get_by_text("no longer works").wait_for()
    assert server.request("GET", "/api/v1/me/", key=key).status == 401

    visit("Audit log")
    visit("Invitations")
    page.get_by_role("button", name="Make link").click()
    link = page.locator("#secret").inner_text()
    page.goto(f"{server.url}/admin/teams/auditentry/")
    page.get_by_role("button", name="Log out").click()
    page.wait_for_url("**/logout/")
    page.goto(link)
    create_account("colleague")
    visit("Team")
    assert page.get_by_role("heading", name="2 members").is_visible()

    page.evaluate("htmx.ajax('POST', '/members/nobody/role/', '#main')")
    page.locator("#request-failure", has_text="does not exist").wait_for()

    visit("API reference")
    page.get_by_text("/api/v1/audit/").first.wait_for()
    # So long a list is drawn only as it comes into view.
    page.wait_for_function(
        "() => document.body.innerText.includes('/api/v1/me/') || scrollBy(0, 200)", polling=100
    )
