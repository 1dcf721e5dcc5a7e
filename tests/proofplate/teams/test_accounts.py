"""Signing in, lost passwords and e-mail, and what the log keeps of them."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from proofplate.environment import mail
from proofplate.errors import Refusal
from proofplate.teams.models import ApiKey, AuditEntry, Invitation, Role, User
from proofplate.teams.services.users import enrol, make_instance_admin
from tests.support.cast import PASSWORD, api_client, signed_in

NEW = "new-plate-77"
ADDRESS = "ada@example.org"


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_EMAIL = True
    return mailoutbox


def sign_in(name, password):
    return Client().post(reverse("account_login"), {"login": name, "password": password})


def link_in(text):
    return re.search(r"http://testserver[^\s<]+", text)[0]


def reset_by_admin(cast):
    url = reverse("teams:reset_password", args=[cast.team.memberships.get(user=cast.editor).pk])
    return signed_in(cast.owner).post(url, follow=True)


def choose_password(link):
    browser = Client()
    form = browser.get(link).get("Location", link)
    return browser.post(form, {"new_password1": NEW, "new_password2": NEW}).status_code == 302


def events(team):
    entries = AuditEntry.objects.of_team(team).filter(action__startswith="account.")
    return [
        (entry.actor_name, entry.action.removeprefix("account."), entry.target_name)
        for entry in entries.order_by("sequence")
    ]


def test_sign_ins_are_in_the_log_of_each_of_the_accounts_teams_alone(cast):
    second = enrol("editor", "Second", Role.VIEWER).team
    sign_in("Editor", "wrong")
    sign_in("nobody", "wrong")
    sign_in("editor", PASSWORD)
    change = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    signed_in(cast.editor).post(reverse("account_change_password"), change)
    expected = [
        ("", "sign_in_failed", "editor"),
        ("editor", "signed_in", "editor"),
        ("editor", "password_changed", "editor"),
    ]
    assert (events(cast.team), events(second), events(cast.other_team)) == (expected, expected, [])
    log = signed_in(cast.auditor).get(reverse("teams:audit", args=[cast.team.pk]))
    assert "Not signed in" in log.text


@pytest.mark.parametrize("actor", ["editor", "outsider", ""])
def test_every_kind_of_reset_unlocks_and_is_recorded(cast, actor):
    for _ in range(5):
        sign_in("editor", "wrong")
    assert "five minutes" in sign_in("editor", PASSWORD).text
    if actor == "editor":
        assert choose_password(link_in(reset_by_admin(cast).text))
    elif actor == "outsider":
        make_instance_admin(cast.outsider)
        url = reverse("admin:auth_user_password_change", args=[cast.editor.pk])
        signed_in(cast.outsider).post(url, {"password1": NEW, "password2": NEW})
    else:
        enrol("editor", cast.team.name, Role.EDITOR, NEW)
    assert events(cast.team)[-1] == (actor, "password_reset", "editor")
    assert sign_in("editor", NEW).status_code == 302


@pytest.mark.parametrize(
    "gain_rights", [make_instance_admin, lambda user: enrol(user.username, "Second", Role.VIEWER)]
)
def test_an_admin_has_no_link_to_an_account_with_rights_elsewhere(cast, gain_rights):
    kept = link_in(reset_by_admin(cast).text)
    gain_rights(cast.editor)
    assert not choose_password(kept)
    refused = reset_by_admin(cast).text
    assert "rights outside this team" in refused
    assert "/accounts/reset/" not in refused


def test_a_link_works_once_and_ends_with_its_makers_role(cast):
    link = link_in(reset_by_admin(cast).text)
    assert [choose_password(link), choose_password(link)] == [True, False]
    enrol("viewer", cast.team.name, Role.ADMIN)
    kept = link_in(reset_by_admin(cast).text)
    enrol("owner", cast.team.name, Role.VIEWER)
    assert not choose_password(kept)


def test_an_invitation_by_email_gives_the_address_to_which_a_reset_goes(cast, outbox):
    url = reverse("teams:invitations", args=[cast.team.pk])
    page = signed_in(cast.owner).post(url, {"role": "viewer", "email": ADDRESS}, follow=True)
    assert "/join/" not in page.text
    account = {"username": "ada", "password": PASSWORD, "password_again": PASSWORD}
    Client().post(link_in(outbox[0].body), account)
    for address in (ADDRESS.upper(), "nobody@example.org"):
        page = Client().post(reverse("password_reset"), {"email": address}, follow=True)
        assert "on its way" in page.text
    assert [message.to for message in outbox] == [[ADDRESS]] * 2
    assert choose_password(link_in(outbox[1].body))
    actions = [action for _, action, _ in events(cast.team)]
    assert actions == ["signed_in", "reset_asked", "password_reset"]


def test_a_member_with_an_address_gets_the_link_and_the_admin_does_not(cast, outbox):
    enrol("editor", "Second", Role.VIEWER)
    browser, url = signed_in(cast.editor), reverse("set_address")
    assert "not your password" in browser.post(url, {"email": ADDRESS, "password": "wrong"}).text
    browser.post(url, {"email": ADDRESS, "password": PASSWORD})
    assert "/accounts/reset/" not in reset_by_admin(cast).text
    assert choose_password(link_in(outbox[0].body))
    assert events(cast.team)[:2] == [
        ("editor", "changed", "editor"),
        ("owner", "reset_link_made", "editor"),
    ]


@pytest.mark.django_db(transaction=True)
def test_mail_is_sent_outside_transactions_and_a_failure_leaves_nothing(
    owner, settings, monkeypatch
):
    def fail(*_):
        assert not connection.in_atomic_block
        raise ConnectionRefusedError

    def refusal(address):
        body, once = {"role": "viewer", "email": address}, {"Idempotency-Key": "once"}
        error = api_client(owner).post("/api/v1/invitations/", body, headers=once).json()["error"]
        return error["field"] or error["code"]

    monkeypatch.setattr("proofplate.teams.mail.send_mail", fail)
    assert refusal(ADDRESS) == "email"
    settings.SENDS_EMAIL = True
    assert (refusal("ada"), refusal(ADDRESS)) == ("email", "unavailable")
    assert not Invitation.objects.exists()


def test_email_url_is_read_or_refused_without_its_password(monkeypatch):
    assert mail() == {}
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://lab:s%40cret@mail.example.org")
    read = [mail()[f"EMAIL_{name}"] for name in ("HOST", "PORT", "HOST_PASSWORD", "USE_TLS")]
    assert read == ["mail.example.org", 587, "s@cret", True]
    for url in ("imap://lab:secret@example.org", "smtp://", "smtp://example.org:port"):
        monkeypatch.setenv("EMAIL_URL", url)
        with pytest.raises(Refusal, match=r"^EMAIL_URL names no mail server") as refused:
            mail()
        assert "secret" not in str(refused.value)


@pytest.mark.parametrize("kept", ["is_active", "is_superuser"])
def test_the_last_instance_admin_stays_one(cast, kept):
    make_instance_admin(cast.owner)
    browser, url = signed_in(cast.owner), reverse("admin:teams_user_change", args=[cast.owner.pk])
    form = {"username": "owner", kept: "on"}
    form |= {"identities-TOTAL_FORMS": 0, "identities-INITIAL_FORMS": 0}
    assert "only admin" in browser.post(url, form).text
    make_instance_admin(cast.outsider)
    assert browser.post(url, form).status_code == 302
    assert not User.objects.get(username="owner").is_instance_admin
    lost = "active" if kept == "is_superuser" else "instanceAdmin"
    entry = AuditEntry.objects.of_team(cast.team).latest("sequence")
    assert (entry.actor_name, entry.before, entry.after) == ("owner", {lost: True}, {lost: False})


@pytest.mark.parametrize(("page", "model"), [("invitations", Invitation), ("keys", ApiKey)])
def test_a_reload_makes_no_second_secret(owner, team, page, model):
    browser, url = signed_in(owner), reverse(f"teams:{page}", args=[team.pk])

    def filled(reply):
        pk = re.search(r'name="pk" value="(.+?)"', reply.text)[1]
        return {"role": "viewer", "name": "Notebook", "pk": pk}

    form = filled(browser.get(url))
    browser.post(url, form)
    reloaded = browser.post(url, form)
    assert ("sent before" in reloaded.text, model.objects.count()) == (True, 1)
    browser.post(url, filled(reloaded))
    assert model.objects.count() == 2
