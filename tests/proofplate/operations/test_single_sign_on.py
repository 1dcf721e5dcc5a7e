"""Against a real OpenID Connect provider on loopback."""

import re
import socket
from operator import attrgetter

import httpx
import pytest
from django.test import Client

from proofplate.teams.models import Identity, Role, User
from proofplate.teams.services.invitations import invite
from tests.support.browser import sign_in
from tests.support.cast import signed_in
from tests.support.server import Instance


def _adapt_to_newer_authlib(patch):
    """The provider is itself built on Authlib, and uses names that have since moved."""
    from authlib.oauth2 import OAuth2Request
    from joserfc.jwk import import_key
    from oidc_provider_mock._app import OpenIDCode

    def config(code, name):
        return code.get_jwt_config(None)[name]

    for name in ("data", "redirect_uri"):
        patch.setattr(OAuth2Request, name, property(attrgetter(f"payload.{name}")), False)
    for name, method in {
        "get_client_claims": lambda code, client: {"iss": config(code, "iss")},
        "resolve_client_private_key": lambda code, client: import_key(config(code, "key")),
    }.items():
        patch.setattr(OpenIDCode, name, method)


@pytest.fixture(scope="module")
def issuer():
    from oidc_provider_mock import run_server_in_thread

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # for the provider, which has no TLS
        _adapt_to_newer_authlib(patch)
        with run_server_in_thread(require_nonce=True) as server:
            yield f"http://127.0.0.1:{server.server_port}"


@pytest.fixture
def provider(issuer, settings, db):
    settings.OIDC = {"issuer": issuer, "client_id": "pp", "client_secret": "s", "name": "Campus"}
    return issuer


def way_back(client, answer, **form):
    """Press the button, answer the provider's form, and give the address that it sends us to."""
    address = client.post("/accounts/oidc/", form).context["address"]
    assert "code_challenge_method=S256" in address
    return httpx.post(address, data=answer, trust_env=False).headers["Location"]


def sign_on(client, subject, **form):
    return client.get(way_back(client, {"sub": subject}, **form))


def who_is_in(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_a_stranger_is_turned_away_and_leaves_no_account(provider, client):
    refused = sign_on(client, "u-1")
    assert (refused.status_code, User.objects.count()) == (403, 0)
    assert "invitation link" in refused.text


def test_an_invitation_admits_one_person_who_can_come_back(provider, cast):
    _, secret = invite(cast.owner, cast.team, Role.EDITOR)
    welcomed = (first := Client()).get(sign_on(first, "u-1", invitation=secret).url, follow=True)
    assert ("Welcome to" in welcomed.text, "Change password" in welcomed.text) == (True, False)
    assert who_is_in(first).memberships.get().role == Role.EDITOR

    assert sign_on(Client(), "u-2", invitation=secret).status_code == 404
    assert Identity.objects.count() == 1

    assert sign_on(again := Client(), "u-1", next="/teams/new/").url == "/teams/new/"
    assert who_is_in(again) == who_is_in(first)
    assert again.get("/accounts/password/", follow=True).status_code == 403


def test_a_name_at_the_provider_never_opens_the_account_of_that_name(provider, cast, settings):
    settings.OIDC_ADMITS_ALL = True
    httpx.put(f"{provider}/users/u-7", json={"preferred_username": "Owner"}, trust_env=False)
    assert sign_on(client := Client(), "u-7", next="//elsewhere.example/").url == "/"
    assert (who_is_in(client).username, who_is_in(client).memberships.count()) == ("Owner-2", 0)


def test_a_user_links_their_account_and_nobody_takes_the_link_over(provider, cast):
    sign_on(signed_in(cast.editor), "u-1")
    assert sign_on(signed_in(cast.viewer), "u-1").status_code == 409
    sign_on(client := Client(), "u-1")
    assert who_is_in(client) == cast.editor

    User.objects.filter(pk=cast.editor.pk).update(is_active=False)
    assert sign_on(client := Client(), "u-1").status_code == 403
    assert who_is_in(client) is None


def test_the_same_subject_at_another_issuer_is_another_person(provider, cast, client):
    Identity.objects.create(user=cast.owner, issuer="https://old.example.org", subject="u-1")
    assert sign_on(client, "u-1").status_code == 403


def test_an_answer_that_was_denied_altered_or_meant_for_another_browser_signs_nobody_in(
    provider, client, settings
):
    settings.OIDC_ADMITS_ALL = True
    for address in [
        way_back(client, {"action": "deny"}),
        re.sub("code=", "code=x", way_back(client, {"sub": "u-1"})),
        way_back(Client(), {"sub": "u-1"}),
    ]:
        assert "did not confirm" in client.get(address).text
    assert not User.objects.exists()


def test_a_provider_that_is_down_is_named(provider, client, settings):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        settings.OIDC = settings.OIDC | {"issuer": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        page = client.post("/accounts/oidc/")
    assert page.status_code == 503
    assert "Campus cannot be reached" in page.text


@pytest.mark.slow
def test_an_issuer_without_tls_is_refused(tmp_path):
    done = Instance(tmp_path / "home", PROOFPLATE_OIDC_ISSUER="http://sso.example.org").run("check")
    assert done.returncode == 2
    assert "must be an https address" in done.stderr


@pytest.mark.slow
@pytest.mark.browser
def test_a_browser_gets_there_and_back_under_the_content_policy(issuer, make_instance, page):
    server = make_instance(
        PROOFPLATE_OIDC_ISSUER=issuer,
        PROOFPLATE_OIDC_CLIENT_ID="pp",
        PROOFPLATE_OIDC_CLIENT_SECRET="s",
        PROOFPLATE_OIDC_NAME="Campus",
    )
    server.add_user("editor")
    server.start()
    page.route("https://**", lambda route: route.abort())  # The provider's page links to a CDN.

    def press(button):
        page.get_by_role("button", name=button).click()

    def answer_the_provider():
        page.get_by_placeholder("sub").fill("u-1")
        press("Authorize")
        page.locator("#account-menu summary").click()

    sign_in(page, server, "editor")
    page.locator("#account-menu summary").click()
    press("Link to Campus")
    answer_the_provider()
    press("Sign out")
    press("Continue with Campus")
    answer_the_provider()
    assert "editor" in page.locator("#account-menu .menu-heading").inner_text().lower()
