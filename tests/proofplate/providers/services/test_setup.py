import pytest

from proofplate.errors import Refusal
from proofplate.providers.protocols import ImageRequest, ModelRole, TextRequest
from proofplate.providers.services import (
    generator_for,
    is_set_up,
    require_ready,
    use_practice,
    writer_for,
)
from proofplate.providers.services.accounts import AccountChange, add_account, remove_account
from proofplate.providers.services.budget import set_allowance
from proofplate.providers.services.roles import assignments, choose_model
from proofplate.teams.models import AuditEntry, User
from tests.proofplate.providers.loopback import KEY, completion
from tests.support.cast import api_client

GENERATOR, JUDGE, WRITER = ModelRole


@pytest.fixture
def operator(db):
    return User.objects.create(username="operator", is_superuser=True)


def refusal_of(call, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        call(*args, **kwargs)
    return caught.value


def test_a_new_team_has_no_provider_and_practice_is_not_a_fallback(editor, team):
    assert not is_set_up(team, GENERATOR)
    assert refusal_of(require_ready, team, JUDGE).code == "no_provider"
    refusal = refusal_of(generator_for, editor, team)
    assert refusal.code == "no_provider"
    assert "practice" in refusal.suggestion


def test_practice_is_one_call_away_and_its_results_say_what_they_are(owner, editor, team):
    for _ in range(2):
        use_practice(owner, team)
    result = generator_for(editor, team).generate(ImageRequest("a red circle", seed=3))
    assert (result.practice, result.provider, result.seed) == (True, "practice", 3)
    assert AuditEntry.objects.filter(action="model.chosen").count() == 3


def test_a_provider_can_be_named_for_one_use(editor, team):
    assert generator_for(editor, team, provider="practice").abilities.edit
    assert not is_set_up(team, GENERATOR)
    assert refusal_of(generator_for, editor, team, provider="openai").code == "no_provider"
    assert "'practice'" in refusal_of(generator_for, editor, team, provider="practise").suggestion


def test_a_key_variable_is_enough_for_the_first_team(cast, vendor, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", vendor.url)
    vendor.answer("POST /chat/completions", completion("Hello"))
    assert writer_for(cast.editor, cast.team).write(TextRequest("Hi")).text == "Hello"
    assert vendor.last.headers["Authorization"] == f"Bearer {KEY}"


def test_another_team_gets_the_servers_keys_only_while_they_are_granted(
    cast, operator, monkeypatch
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    team, admin = cast.other_team, cast.outsider
    assert assignments(team) == {}
    assert refusal_of(choose_model, admin, team, WRITER, "anthropic").field == "account"
    assert refusal_of(writer_for, admin, team, provider="anthropic").code == "no_provider"
    grant = {"monthly_calls": None, "environment_keys": True}
    assert refusal_of(set_allowance, admin, team, **grant).code == "forbidden"

    set_allowance(operator, team, **grant)
    choose_model(admin, team, WRITER, "anthropic")
    assert set(assignments(team)) == {JUDGE, WRITER}
    set_allowance(operator, team, monthly_calls=None, environment_keys=False)
    assert assignments(team) == {}


def test_a_role_whose_account_is_removed_does_not_move_to_another(owner, team):
    first, _ = (add_account(owner, team, "openai", AccountChange(key=KEY)) for _ in range(2))
    choose_model(owner, team, WRITER, str(first.pk), " other-model ")
    assert assignments(team)[WRITER].model == "other-model"
    remove_account(owner, first)
    first.refresh_from_db()
    assert (is_set_up(team, WRITER), first.sealed_key) == (False, "")


def test_a_choice_that_cannot_work_is_refused(cast, operator):
    def account(service, team=cast.team, **given):
        return str(add_account(operator, team, service, AccountChange(**given)).pk)

    gemini = account("gemini", key=KEY)
    for role, source, model, field in [
        (GENERATOR, account("anthropic", key=KEY), "", "account"),
        (WRITER, account("openai", cast.other_team, key=KEY), "", "account"),
        (WRITER, account("openai_compatible", base_url="http://127.0.0.1"), "", "model"),
        (GENERATOR, account("diffusers"), "/some/folder", "model"),
        (WRITER, gemini, "../files", "model"),
        (WRITER, gemini, "x" * 201, "model"),
    ]:
        assert refusal_of(choose_model, cast.owner, cast.team, role, source, model).field == field


def test_the_api_shows_the_set_up_and_can_switch_to_practice(owner, viewer):
    before = api_client(viewer).get("/api/v1/providers/").json()
    assert (before["generator"], before["budget"]["limit"], before["budget"]["used"]) == (
        None,
        5000,
        0,
    )
    assert api_client(owner).post("/api/v1/providers/practice/").json()["judge"] == {
        "provider": "practice",
        "account": "Practice",
        "model": "practice-judge",
        "practice": True,
    }
