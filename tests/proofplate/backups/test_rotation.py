import pytest
from django_q.models import OrmQ

from proofplate.backups import rotation
from proofplate.backups.rotation import rotate_key
from proofplate.errors import Refusal
from proofplate.home import secret_keys, write_secret_keys
from proofplate.jobs.hosts import require_instance_key
from proofplate.jobs.models import Queue, Step
from proofplate.jobs.recovery import sweep
from proofplate.jobs.runner import Run, Superseded, claim_next, run_next
from proofplate.providers.encryption import seal, unseal
from proofplate.providers.models import ProviderAccount
from tests.proofplate.backups.sample import PROVIDER_KEY


@pytest.fixture
def restart(stocked, settings, tmp_path):
    """Call it to read the secret key as a new process would."""
    settings.DATA_HOME = tmp_path
    write_secret_keys(tmp_path, [settings.SECRET_KEY])

    def restart(*given):
        settings.SECRET_KEY_IS_GIVEN = bool(given)
        settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS = given or secret_keys(tmp_path)

    return restart


def assert_all_is_well():
    require_instance_key()
    assert [unseal(each.sealed_key) for each in ProviderAccount.objects.all()] == [PROVIDER_KEY] * 2


def test_a_new_key_keeps_providers_keys_and_work_that_waits_or_runs(restart, settings):
    old, running = settings.SECRET_KEY, Run(claim_next(Queue.FIGURES))
    rotated = rotate_key()
    assert (rotated.provider_keys, rotated.waiting_steps) == (2, 2)
    with pytest.raises(Superseded), running.commit():
        pass
    with pytest.raises(Refusal, match="not the one that the instance uses"):
        seal("by a host that has not been restarted")
    restart()
    assert old not in [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    assert_all_is_well()
    sweep()
    for _ in OrmQ.objects.all():
        run_next(Queue.FIGURES)
    assert list(Step.objects.values_list("status", "attempts")) == [("complete", 1)] * 2


def test_a_key_from_the_environment_is_replaced_once_both_are_given(restart, settings, tmp_path):
    old = settings.SECRET_KEY
    (tmp_path / "secret-key").unlink()
    for given in [(old,), ("new",), ("new", "mistyped")]:
        restart(*given)
        with pytest.raises(Refusal) as refused:
            rotate_key()
        assert "PROOFPLATE_OLD_SECRET_KEY" in refused.value.suggestion
    restart("new", old)
    assert rotate_key().provider_keys == rotate_key().provider_keys == 2
    restart("new")
    assert_all_is_well()


def test_a_key_moves_from_the_data_folder_to_the_environment(restart):
    restart("new")
    rotate_key()
    assert_all_is_well()


@pytest.mark.parametrize("writes", [1, 2])
def test_a_rotation_that_is_cut_short_can_be_run_again(restart, monkeypatch, writes):
    def write_or_die(home, keys):
        if len(keys) > 1:
            write_secret_keys(home, keys)
        if writes == 1 or len(keys) == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as dying, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        dying.setattr(rotation, "write_secret_keys", write_or_die)
        rotate_key()
    restart()
    rotate_key()
    restart()
    assert_all_is_well()


def test_a_lost_key_is_given_up_only_on_request(restart, tmp_path):
    write_secret_keys(tmp_path, ["generated anew"])
    restart()
    with pytest.raises(Refusal, match="does not have the key"):
        rotate_key()
    assert secret_keys(tmp_path) == ["generated anew"]
    lost = rotate_key(old_key_lost=True).unreadable_keys
    assert sorted(lost) == ["OpenAI (Glacier Desk)", "OpenAI (Seabird Lab)"]
    restart()
    assert claim_next(Queue.FIGURES)
