import logging
import traceback

import pytest
from django.core import serializers
from django.urls import reverse

from proofplate.errors import Refusal
from proofplate.providers.catalogue import SERVICES
from proofplate.providers.encryption import seal, unseal
from proofplate.providers.models import ProviderAccount, ProviderCall
from proofplate.providers.protocols import ModelRole, TextRequest
from proofplate.providers.services import writer_for
from proofplate.providers.services.accounts import AccountChange, add_account, change_account
from proofplate.teams.models import AuditEntry, User
from tests.proofplate.providers.loopback import KEY, failure_of, openai_error
from tests.support.cast import signed_in

ADMIN = "admin:providers_provideraccount"


@pytest.fixture
def operator(db):
    return User.objects.create(username="operator", is_superuser=True)


@pytest.fixture
def account(operator, team, vendor):
    return add_account(operator, team, "openai", AccountChange("Lab key", KEY, vendor.url))


def stored_key(account):
    return unseal(ProviderAccount.objects.get(pk=account.pk).sealed_key)


def test_a_key_is_neither_stored_nor_shown_nor_logged_nor_in_an_error(
    account, cast, vendor, caplog
):
    caplog.set_level(logging.INFO)
    quoted = f"Incorrect API key provided: {KEY}, or sk-loop****6789."
    vendor.answer("POST /chat/completions", openai_error("invalid_api_key", quoted), 401)
    error = failure_of(writer_for(cast.editor, cast.team).write, TextRequest("Hi"))
    assert error.detail == "Incorrect API key provided: [key], or [key]."
    assert error.__context__ is None

    rows = [
        row for model in (ProviderAccount, ProviderCall, AuditEntry) for row in model.objects.all()
    ]
    urls = [reverse(f"{ADMIN}_change", args=[account.pk]), reverse(f"{ADMIN}_changelist")]
    urls += [reverse("providers:setup"), reverse("providers:ledger")]
    pages = [signed_in(user).get(url).text for url in urls for user in (cast.owner, cast.auditor)]
    elsewhere = [
        serializers.serialize("json", rows),
        caplog.text,
        *traceback.format_exception(error),
    ]
    assert not any(KEY in text for text in [*pages, *elsewhere])
    assert not any(account.sealed_key in page for page in pages)
    assert stored_key(account) == KEY


def test_a_key_outlives_a_new_secret_only_while_the_old_one_is_a_fallback(db, settings):
    sealed, old = seal(KEY), settings.SECRET_KEY
    settings.SECRET_KEY = "a-new-secret"
    with pytest.raises(Refusal, match="secret key has changed"):
        unseal(sealed)
    settings.SECRET_KEY_FALLBACKS = [old]
    assert (sealed[:3], unseal(sealed)) == ("v1:", KEY)


def test_a_teams_admin_adds_an_account_in_the_admin_but_cannot_give_it_an_address(owner, team):
    given = {"team": team.pk, "service": "gemini", "name": "Ours", "key": f" {KEY}\n"}
    answer = signed_in(owner).post(
        reverse(f"{ADMIN}_add"), given | {"base_url": "http://127.0.0.1"}
    )
    account = ProviderAccount.objects.get()
    assert (answer.status_code, account.base_url, stored_key(account)) == (302, "", KEY)
    assert AuditEntry.objects.get(action="provider_account.added").actor_name == "owner"


def test_a_refused_form_says_why_and_does_not_repeat_the_key(cast, operator):
    given = {"team": cast.team.pk, "service": "comfyui", "name": "Ours", "key": KEY}
    for user, words in [
        (operator, "needs a base URL"),
        (cast.owner, "comfyui is not one of the available choices"),
    ]:
        page = signed_in(user).post(reverse(f"{ADMIN}_add"), given).text
        assert words in page
        assert KEY not in page
    signed_in(cast.outsider).post(reverse(f"{ADMIN}_add"), given | {"service": "openai"})
    assert not ProviderAccount.objects.exists()


def test_saving_with_an_empty_key_keeps_the_old_one(account, owner, vendor):
    url = reverse(f"{ADMIN}_change", args=[account.pk])
    signed_in(owner).post(url, {"name": "Renamed", "key": "", "base_url": "http://127.0.0.1"})
    account.refresh_from_db()
    assert (account.name, account.base_url, stored_key(account)) == ("Renamed", vendor.url, KEY)
    signed_in(owner).post(url, {"name": "Renamed", "key": "sk-new"})
    assert stored_key(account) == "sk-new"
    changes = AuditEntry.objects.filter(action="provider_account.changed").order_by("sequence")
    assert [entry.after["key"] for entry in changes] == ["set", "replaced"]


def test_only_an_instance_admin_names_an_address_or_a_local_model(account, owner, team):
    for forbidden in [
        lambda: change_account(owner, account, AccountChange(base_url="")),
        lambda: add_account(owner, team, "comfyui", AccountChange(base_url="http://127.0.0.1")),
        lambda: add_account(owner, team, "diffusers", AccountChange()),
    ]:
        with pytest.raises(Refusal, match="Only an instance admin"):
            forbidden()


@pytest.mark.parametrize(
    "given",
    [
        {"base_url": "localhost:11434"},
        {"base_url": "ftp://127.0.0.1"},
        {"base_url": "http://127.0.0.1:port"},
        {"base_url": "http://ada:secret@127.0.0.1"},
        {"base_url": "http://127.0.0.1/?key=1"},
        {"key": "sk-“pasted”"},
        {"key": ""},
    ],
    ids=str,
)
def test_a_bad_address_or_key_is_refused_at_its_field(account, operator, given):
    with pytest.raises(Refusal) as caught:
        change_account(operator, account, AccountChange(**given))
    assert [caught.value.field] == list(given)


def test_the_test_button_reports_either_way_and_is_on_the_ledger(account, cast, vendor):
    model = SERVICES["openai"].models[ModelRole.WRITER]
    route = f"GET /models/{model}"
    vendor.answer(route, {"id": model, "object": "model"})
    vendor.answer(route, openai_error("invalid_api_key"), 401)

    def press(user):
        form = {"action": "test", "index": 0, "_selected_action": account.pk}
        return signed_in(user).post(reverse(f"{ADMIN}_changelist"), form, follow=True).text

    assert "Lab key passed the test." in press(cast.owner)
    assert "did not accept the account" in press(cast.owner)
    press(cast.auditor)
    press(cast.outsider)
    calls = ProviderCall.objects.order_by("created_at")
    assert [call.outcome for call in calls] == ["ok", "bad_key"]


def test_a_teams_admin_can_rename_a_local_account_but_not_change_its_model(operator, owner, team):
    local = add_account(operator, team, "diffusers", AccountChange(model="ours/painter"))
    url = reverse(f"{ADMIN}_change", args=[local.pk])
    signed_in(owner).post(url, {"name": "Renamed", "model": "theirs/painter"})
    local.refresh_from_db()
    assert (local.name, local.model) == ("Renamed", "ours/painter")
