from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from proofplate.errors import Refusal
from proofplate.jobs.models import Queue, Status, Step
from proofplate.jobs.recovery import is_hung, sweep
from proofplate.jobs.runner import Run, Superseded, claim, claim_next, run_next, run_step
from proofplate.jobs.steps import cancel_steps
from proofplate.teams.models import AuditEntry, StoredFile
from proofplate.teams.services.keys import create_key
from tests.proofplate.probe import work
from tests.support.server import wait_until

LONG_AGO = timezone.now() - timedelta(days=1)


@pytest.fixture
def start(editor, team):
    return lambda handler="work", **arguments: work.start(editor, team, handler, **arguments)


def effects(action="probe.done"):
    return AuditEntry.objects.filter(action=action)


def expire_lease():
    Step.objects.update(lease_expires_at=LONG_AGO)
    sweep()


def test_a_doubled_message_has_one_effect(start):
    step = start()
    run_step(step.pk)
    run_step(step.pk)
    step.refresh_from_db()
    assert (step.status, step.attempts, effects().count()) == (Status.COMPLETE, 1, 1)


def test_a_rolled_back_request_leaves_no_step_and_no_message(start):
    with transaction.atomic():
        start()
        transaction.set_rollback(True)
    assert (Step.objects.count(), OrmQ.objects.count()) == (0, 0)


def test_the_message_goes_to_the_steps_own_queue(start):
    start(queue=Queue.MODELS)
    assert OrmQ.objects.get().key == "models"


def test_a_step_can_enqueue_the_next(start, run_steps):
    start(more=2)
    assert [step.status for step in run_steps()] == [Status.COMPLETE] * 3


def test_a_handler_that_commits_nothing_still_completes(start, run_steps):
    start("idle")
    assert run_steps()[0].status == Status.COMPLETE


def test_a_crash_undoes_the_result_and_the_next_step_and_is_tried_three_times(start, run_steps):
    start(more=1, crash=True)
    run_steps(crashes_expected=True)
    step = Step.objects.get()
    assert (step.status, step.attempts, effects().count()) == (Status.FAILED, 3, 0)
    assert "secret" not in str(step.error)
    assert effects("probe.failed").get().after == {"code": "internal_error"}


def test_a_refusal_fails_the_step_at_once_and_reaches_the_hook(start, run_steps):
    start("refuse")
    [step] = run_steps()
    assert (step.status, step.error["message"]) == (Status.FAILED, "The table is empty.")
    assert effects("probe.failed").get().after == {"code": "invalid_request"}


def test_a_refusal_that_quotes_binary_is_recorded_on_either_database(start, run_steps):
    start("quote_binary")
    assert run_steps()[0].error["message"] == r"There is no column a\0\udc80."


def test_a_broken_failure_hook_does_not_keep_the_step_alive(start, run_steps):
    start("refuse")
    Step.objects.update(on_failure="no.such.hook")
    assert run_steps()[0].status == Status.FAILED


def test_a_worker_whose_lease_ran_out_cannot_commit_over_its_successor(start):
    step = start()
    slow = Run(claim(step.pk))
    expire_lease()
    successor = Run(claim(step.pk))
    with pytest.raises(Superseded), slow.commit():
        pytest.fail("The stale worker got into its transaction")
    work.work(successor)
    assert effects().count() == 1


def test_a_step_that_kills_every_worker_ends_failed(start):
    step = start()
    for _ in range(3):
        assert claim(step.pk)
        expire_lease()
    assert claim(step.pk) is None
    assert effects("probe.failed").get().after == {"code": "worker_lost"}


def test_a_live_lease_is_left_alone(start):
    claim(start().pk)
    sweep()
    assert Step.objects.get().status == Status.RUNNING


def test_cancelling_stops_a_running_step_and_a_queued_one(start):
    running, queued = start(), start()
    run = Run(claim(running.pk))
    assert [cancel_steps(subject) for subject in StoredFile.objects.all()] == [1, 1]
    with pytest.raises(Superseded):
        run.report("drawing")
    with pytest.raises(Superseded), run.commit():
        pass
    assert claim(queued.pk) is None


@pytest.mark.django_db(transaction=True)
def test_a_heartbeat_renews_the_lease_and_notices_a_cancellation(start, settings):
    settings.STEP_HEARTBEAT_SECONDS, settings.STEP_LEASE_SECONDS = 0.01, 0.1
    run = Run(claim(start().pk))
    with run.heartbeat:
        wait_until(lambda: Step.objects.get().lease_expires_at > run.step.lease_expires_at)
        run.report_soon("drawing")
        cancel_steps(StoredFile.objects.get())
        wait_until(lambda: run.heartbeat.has_lost_claim)
        with pytest.raises(Superseded):
            run.report_soon("checking")


def test_a_lost_message_is_sent_again_once_even_behind_a_backlog(start):
    start()
    OrmQ.objects.all().delete()
    start()
    sweep()
    sweep()
    assert OrmQ.objects.count() == 2
    for message in OrmQ.objects.all():
        import_string(message.task["func"])(*message.task["args"])
    assert effects().count() == 2


def test_a_backlog_does_not_starve_another_team(start, outsider, other_team, team):
    for _ in range(8):
        start()
    run_next(Queue.FIGURES)
    for _ in range(2):
        work.start(outsider, other_team, "work")
    for _ in range(5):
        run_next(Queue.FIGURES)
    served = [entry.team for entry in effects().order_by("created_at")]
    assert served == [team, other_team, team, other_team, team, team]


def test_a_free_worker_goes_to_the_team_with_least_running(start, outsider, other_team):
    slow, _ = start(), start()
    quick = [work.start(outsider, other_team, "work") for _ in range(3)]
    assert claim_next(Queue.FIGURES) == slow
    for step in quick:
        assert claim_next(Queue.FIGURES) == step
        Step.objects.filter(pk=step.pk).update(status=Status.COMPLETE)


def test_a_step_that_was_not_enqueued_is_left_to_its_maker(editor, team):
    made = {"team": team, "actor": editor, "subject_id": team.pk, "max_attempts": 1}
    Step.objects.create(queue=Queue.MODELS, **made)
    sweep()
    assert (OrmQ.objects.count(), claim_next(Queue.MODELS)) == (0, None)


def test_a_step_waits_out_a_failure_of_the_storage(start, settings, tmp_path):
    step = start("store")
    (tmp_path / "not-a-folder").touch()
    settings.MEDIA_ROOT = tmp_path / "not-a-folder"
    run_next(Queue.FIGURES)
    assert claim_next(Queue.FIGURES) is None
    settings.MEDIA_ROOT = tmp_path
    Step.objects.update(due_at=LONG_AGO)
    run_next(Queue.FIGURES)
    step.refresh_from_db()
    assert (step.status, step.attempts) == (Status.COMPLETE, 2)


def test_a_worker_with_another_secret_key_takes_no_work(start, settings):
    claim_next(Queue.FIGURES)
    start()
    settings.SECRET_KEY = "another"
    with pytest.raises(Refusal, match="secret key is not the one"):
        run_next(Queue.FIGURES)
    assert Step.objects.get().attempts == 0


def test_a_cluster_is_hung_only_if_it_idles_while_its_own_queue_waits(start):
    busy = start()
    start()
    assert not is_hung(Queue.FIGURES, "here", LONG_AGO)
    Step.objects.update(due_at=LONG_AGO)
    assert is_hung(Queue.FIGURES, "here", LONG_AGO)
    assert not is_hung(Queue.MODELS, "here", LONG_AGO)
    assert not is_hung(Queue.FIGURES, "here", timezone.now())
    Step.objects.filter(pk=busy.pk).update(status=Status.RUNNING, cluster="here")
    assert not is_hung(Queue.FIGURES, "here", LONG_AGO)


def test_background_work_is_audited_under_the_key_that_asked(editor, team, start, run_steps):
    editor.acting_key, _ = create_key(editor, team, "Notebook")
    start()
    run_steps()
    assert effects().get().api_key_name == "Notebook"
