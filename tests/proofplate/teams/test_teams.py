import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from proofplate.errors import Refusal
from proofplate.teams.access import has_role
from proofplate.teams.models import ApiKey, Invitation, Membership, Role, User
from proofplate.teams.services import users
from proofplate.teams.services.invitations import accept_invitation, invite, revoke_invitation
from proofplate.teams.services.keys import create_key, list_keys, working_key
from proofplate.teams.services.teams import change_role, create_team, remove_member, rename_team
from tests.support.cast import PASSWORD, api_client, signed_in

ACCOUNT = {"username": "newcomer", "password": PASSWORD, "password_again": PASSWORD}


def membership(user):
    return user.memberships.earliest("created_at")


def test_the_last_admin_can_neither_step_down_nor_leave(owner, editor):
    with pytest.raises(Refusal, match="only admin"):
        change_role(owner, membership(owner), Role.EDITOR)
    with pytest.raises(Refusal, match="only admin"):
        remove_member(owner, membership(owner))
    change_role(owner, membership(editor), Role.ADMIN)
    remove_member(owner, membership(owner))
    assert not owner.teams()


@pytest.mark.django_db(transaction=True)
def test_two_admins_who_step_down_at_once_leave_one(owner, editor, team):
    change_role(owner, membership(editor), Role.ADMIN)

    def step_down(user):
        with suppress(Refusal):
            change_role(user, membership(user), Role.VIEWER)
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(step_down, [owner, editor]))
    assert team.memberships.filter(role=Role.ADMIN).count() == 1


def test_a_removed_members_key_stays_dead_if_they_come_back(owner, editor, team):
    _, secret = create_key(editor, team, "Notebook")
    remove_member(owner, membership(editor))
    users.enrol("editor", team.name, Role.EDITOR)
    assert working_key(secret) is None


def test_a_key_stops_when_its_user_is_switched_off(editor, team):
    _, secret = create_key(editor, team, "Notebook")
    User.objects.update(is_active=False)
    assert working_key(secret) is None


def test_a_key_is_shown_once_and_stored_nowhere(editor, team):
    client, url = signed_in(editor), reverse("teams:keys", args=[team.pk])
    shown = client.post(url, {"name": "Notebook"})
    secret = re.search(r'id="secret">(\w+)<', shown.text)[1]
    assert working_key(secret).user == editor
    assert "no-store" in shown["Cache-Control"]
    assert secret not in client.get(url).text + str(ApiKey.objects.values().get())


def test_only_an_admin_sees_other_peoples_keys(owner, editor, viewer, team):
    key, _ = create_key(editor, team, "Notebook")
    assert [list(list_keys(user, team)) for user in (owner, editor, viewer)] == [[key], [key], []]


def test_a_key_does_not_reach_its_users_other_teams_even_for_the_instance_admin(owner, team):
    users.make_instance_admin(owner)
    key, _ = create_key(owner, create_team(owner, "Second"), "Notebook")
    assert api_client(owner, team).delete(reverse("api:key", args=[key.pk])).status_code == 404


def test_the_instance_admin_is_an_admin_of_every_team(outsider, team):
    assert not has_role(outsider, team, Role.VIEWER)
    users.make_instance_admin(outsider)
    assert has_role(outsider, team, Role.ADMIN)


def test_an_invitation_creates_one_account_with_its_role(client, owner, team):
    url = reverse("teams:join", args=[invite(owner, team, Role.AUDITOR)[1]])
    assert "Welcome to Seabird Lab" in client.post(url, ACCOUNT, follow=True).text
    assert Membership.objects.get(user__username="newcomer").role == Role.AUDITOR
    client.logout()
    assert client.post(url, ACCOUNT | {"username": "second"}).status_code == 404


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"username": "EDITOR"}, "taken"),
        ({"username": "two words"}, "valid username"),
        ({"password": "password", "password_again": "password"}, "too common"),
        ({"password_again": "something else"}, "differ"),
    ],
)
def test_a_refused_account_does_not_spend_the_invitation(client, owner, team, change, complaint):
    url = reverse("teams:join", args=[invite(owner, team, Role.VIEWER)[1]])
    assert complaint in client.post(url, ACCOUNT | change).text
    assert client.post(url, ACCOUNT).status_code == 302


def test_names_that_differ_only_in_case_are_one_name_in_any_alphabet(db):
    member = users.enrol("Émile", "Atelier Süd", Role.ADMIN)
    assert users.enrol("émile", "ATELIER SÜD", Role.ADMIN) == member
    secret = invite(member.user, member.team, Role.VIEWER)[1]
    with pytest.raises(Refusal, match="taken"):
        users.register_by_invitation(secret, "éMILE", PASSWORD)


def test_an_invitation_cannot_raise_a_members_role(owner, viewer, team):
    with pytest.raises(Refusal, match="already"):
        accept_invitation(viewer, invite(owner, team, Role.ADMIN)[1])


@pytest.mark.parametrize("ending", ["revoked", "expired", "inviter demoted"])
def test_an_invitation_stops_working(owner, editor, outsider, team, ending):
    invitation, secret = invite(owner, team, Role.ADMIN)
    if ending == "revoked":
        revoke_invitation(owner, invitation)
    elif ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    else:
        change_role(owner, membership(editor), Role.ADMIN)
        change_role(editor, membership(owner), Role.VIEWER)
    with pytest.raises(Refusal, match="expired"):
        accept_invitation(outsider, secret)


def test_the_setup_link_works_once_and_is_not_offered_again(client, db):
    replaced, url = (reverse("teams:setup", args=[users.new_setup_secret()]) for _ in range(2))
    assert client.get(replaced).status_code == 404
    client.post(url, ACCOUNT | {"name": "Lab"})
    assert (User.objects.get().is_superuser, Membership.objects.get().role) == (True, Role.ADMIN)
    assert client.get(url).status_code == 404
    assert users.new_setup_secret() is None


def test_there_is_no_sign_up(client, db):
    assert client.get("/accounts/signup/").status_code == 404


def test_guessing_passwords_is_stopped(client, editor):
    url = reverse("account_login")
    for _ in range(5):
        client.post(url, {"login": "editor", "password": "wrong"})
    assert "Too many" in client.post(url, {"login": "editor", "password": PASSWORD}).text


def test_a_changed_password_is_the_one_that_signs_in(client, editor):
    change = {"oldpassword": PASSWORD, "password1": "new-plate-77", "password2": "new-plate-77"}
    signed_in(editor).post(reverse("account_change_password"), change)
    reply = client.post(reverse("account_login"), {"login": "Editor", "password": "new-plate-77"})
    assert reply.url == reverse("home")


def test_opening_a_page_of_another_team_of_mine_switches_to_it_but_a_poll_does_not(editor, team):
    second = create_team(editor, "Second")
    client, url = signed_in(editor), reverse("teams:members", args=[second.pk])
    client.get(url, headers={"HX-Request": "true"})
    assert str(team.pk) in client.get(reverse("teams:current")).url
    assert client.get(url).status_code == 200
    assert str(second.pk) in client.get(reverse("teams:current")).url


def test_someone_who_leaves_their_only_team_is_offered_a_new_one(viewer):
    url = reverse("teams:remove_member", args=[membership(viewer).pk])
    assert "You are not in a team" in signed_in(viewer).post(url, follow=True).text


def test_markup_in_a_name_stays_text(owner, team):
    markup = '"><script>alert(1)</script>'
    rename_team(owner, team, markup)
    create_key(owner, team, markup)
    invite(owner, team, Role.VIEWER, markup)
    for name in ("members", "invitations", "keys", "audit", "settings"):
        html = signed_in(owner).get(reverse(f"teams:{name}", args=[team.pk])).text
        assert "<script>alert" not in html
        assert "&lt;script&gt;alert" in html
