from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone, translation

from prompthistory import queries
from prompthistory.core.rewriting import DEFAULT_TEMPLATE
from prompthistory.core.tags import write_tag
from prompthistory.models import ImageMode, JobItem
from prompthistory.models.jobs import outcome
from prompthistory.services import documents, jobs
from prompthistory.services.example import add_example
from prompthistory.services.preferences import set_update_template
from proofplate.errors import Refusal
from proofplate.jobs.models import Step
from proofplate.jobs.recovery import sweep
from proofplate.jobs.runner import claim, run_step
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.models import ProviderCall
from proofplate.providers.services import use_practice
from tests.prompthistory.samples import (
    STORY,
    assert_text_and_history_agree,
    edit,
    fresh,
    paint,
    positions_of,
    shown_prompts,
    story_of,
    texts_of,
)
from tests.support.cast import api_client, signed_in

BLUE = write_tag("blue fox")


def ask(actor, position, feedback="make it blue", **options):
    based_on = fresh(position).current_version_id
    return jobs.give_feedback(actor, position, feedback, based_on=based_on, **options)


def result_of(job):
    status, error = outcome(queries.items_of(job))
    return status, error and error["code"]


def test_feedback_makes_a_prompt_and_then_a_picture_with_one_call_a_step(
    editor, position, scripted, run_steps
):
    paint(editor, position)
    scripted.replies.append(f"<think>maybe a dog</think>{BLUE}")
    job = ask(editor, position)
    assert (result_of(job), scripted.requests) == (("queued", None), [])
    assert len(run_steps()) == ProviderCall.objects.count() == 2
    version = fresh(position).current_version
    image = version.images.get()
    assert (version.feedback, version.model, version.author_name) == (
        "make it blue",
        "scripted-1",
        "editor",
    )
    assert (image.seed, image.settings) == (scripted.requests[1].seed, {"steps": 4})
    assert story_of(position.document) == [STORY.replace('"red fox"', '"blue fox"')]
    assert (result_of(job), shown_prompts(position)) == (("complete", None), ["blue fox"])


@pytest.mark.parametrize(
    ("mode", "shown"), [("append", ["red fox", "blue fox"]), ("none", ["red fox"])]
)
def test_the_old_picture_can_stay(mode, shown, editor, position, scripted, run_steps):
    paint(editor, position)
    scripted.replies.append(BLUE)
    ask(editor, position, mode=ImageMode(mode))
    run_steps()
    assert shown_prompts(position) == shown


def test_the_writer_reads_the_teams_template(editor, team, position, scripted, run_steps):
    set_update_template(editor, team, "Be brief. " + DEFAULT_TEMPLATE)
    scripted.replies.append(BLUE)
    ask(editor, position)
    run_steps()
    sent = scripted.requests[0].prompt
    assert sent.startswith("Be brief. ")
    assert write_tag("red fox") in sent
    assert "make it blue" in sent


@pytest.mark.parametrize("reply", ["<think>let me see", "Sure!", ProviderError(Problem.BLOCKED)])
def test_an_unusable_reply_changes_nothing(reply, editor, position, scripted, run_steps):
    scripted.replies.append(reply)
    job = ask(editor, position)
    run_steps()
    assert result_of(job) == ("failed", "provider_failed")
    assert (texts_of(position), story_of(position.document)) == (["red fox"], [STORY])
    assert not fresh(position).is_busy


def test_a_failed_drawing_keeps_the_new_prompt_and_the_old_picture(
    editor, position, scripted, run_steps
):
    paint(editor, position)
    scripted.replies.append(BLUE)
    scripted.images.append(ProviderError(Problem.BLOCKED))
    job = ask(editor, position)
    run_steps()
    assert result_of(job) == ("failed", "provider_failed")
    assert (texts_of(position), shown_prompts(position)) == (["red fox", "blue fox"], ["red fox"])


def test_with_no_provider_feedback_is_refused_at_once(editor, position):
    with pytest.raises(Refusal) as refused:
        ask(editor, position)
    assert (refused.value.code, Step.objects.count()) == ("no_provider", 0)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (ask, ask, "already in progress"),
        (ask, jobs.draw_position, "while the prompt is"),
        (jobs.draw_position, ask, "while its image is"),
        (jobs.draw_position, lambda *on: edit(*on, "x"), "while its image is"),
    ],
)
def test_work_excludes_other_work_on_its_position_only(
    first, second, reason, editor, document, scripted
):
    position, other = positions_of(document)
    first(editor, position)
    with pytest.raises(Refusal, match=reason) as refused:
        second(editor, position)
    assert refused.value.code == "position_busy"
    assert second(editor, other)


def test_an_edit_made_while_the_image_is_drawn_loses_neither(
    editor, document, position, scripted, run_steps
):
    edited = f"Prologue. {write_tag('an owl')} " + STORY.replace('"red fox"', '"a red fox, old"')
    scripted.images.append(
        lambda _: documents.edit_message(editor, position.message, edited) and None
    )
    jobs.draw_position(editor, position)
    run_steps()
    assert (story_of(document), shown_prompts(position)) == ([edited], ["red fox"])


def test_an_edit_of_the_tag_beats_the_model_whose_prompt_is_kept(
    editor, document, position, scripted, run_steps
):
    edited = STORY.replace('"red fox"', '"grey fox"')
    scripted.replies.append(
        lambda _: documents.edit_message(editor, position.message, edited) and BLUE
    )
    job = ask(editor, position)
    run_steps()
    assert (result_of(job), story_of(document)) == (("failed", "stale_version"), [edited])
    assert position.versions.get(is_candidate=True).text == "blue fox"


def test_cancelling_frees_the_position_and_a_late_reply_changes_nothing(
    editor, position, scripted, run_steps
):
    job = ask(editor, position)
    scripted.replies.append(lambda _: jobs.cancel_job(editor, job) or BLUE)
    run_steps()
    assert (result_of(job), texts_of(position)) == (("cancelled", None), ["red fox"])
    assert not fresh(position).is_busy


def test_a_batch_goes_on_past_a_position_that_fails(editor, document, scripted, run_steps):
    documents.append_message(editor, document, write_tag("an owl"))
    fox, mill, owl = positions_of(document)
    edit(editor, mill, "new mill")
    scripted.replies += [BLUE, write_tag("a blue owl")]
    seen = {position.pk: position.current_version_id for position in (fox, mill, owl)}
    job = jobs.give_batch_feedback(editor, document, "bluer", based_on=seen)
    run_steps()
    assert [item.status for item in queries.items_of(job)] == ["complete", "failed", "complete"]
    assert result_of(job) == ("failed", "stale_version")
    assert_text_and_history_agree(document)


def test_a_batch_over_the_limit_is_refused(editor, document, scripted, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_BATCH_POSITIONS", "1")
    with pytest.raises(Refusal, match="PROOFPLATE_MAX_BATCH_POSITIONS"):
        jobs.give_batch_feedback(editor, document, "bluer")


def test_workers_that_keep_dying_leave_no_lock(editor, position, scripted):
    job, step = ask(editor, position), Step.objects.get()
    for _attempt in range(step.max_attempts):
        assert fresh(position).is_busy
        claim(step.pk)
        Step.objects.update(lease_expires_at=timezone.now())
        sweep()
    assert result_of(job) == ("failed", "worker_lost")
    assert edit(editor, position, "grey fox").number == 2


def test_a_crash_between_the_history_and_the_text_changes_neither(
    editor, position, scripted, monkeypatch
):
    monkeypatch.setattr("prompthistory.services.versions.replace_prompts", lambda *_: 1 / 0)
    scripted.replies.append(BLUE)
    ask(editor, position)
    run_step(Step.objects.get().pk)
    assert (texts_of(position), story_of(position.document)) == (["red fox"], [STORY])
    assert JobItem.objects.get().version is None


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("route", "key", "accepted"), [("feedback", "feedback", 202), ("versions", "text", 201)]
)
def test_twenty_updates_from_one_base_give_one_version_and_nineteen_conflicts(
    route, key, accepted, editor, position, scripted, run_steps
):
    clients, together = [api_client(editor) for _ in range(20)], Barrier(20)

    def send(number):
        body = {key: f"fox {number}", "basedOn": position.current_version_id}
        together.wait()
        try:
            return (
                clients[number].post(f"/api/v1/positions/{position.pk}/{route}/", body).status_code
            )
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(send, range(20))) == [accepted] + [409] * 19
    scripted.replies.append(BLUE)
    run_steps()
    assert position.versions.count() == 2
    assert_text_and_history_agree(position.document)


def test_the_practice_provider_draws_the_example_and_takes_its_hint(owner, team, run_steps):
    use_practice(owner, team)
    positions = positions_of(add_example(owner, team))
    run_steps()
    assert [position.images.get().is_practice for position in positions] == [True] * 3
    ask(owner, positions[0], "make the circles green")
    run_steps()
    assert shown_prompts(positions[0]) == ["three green circles left of a blue square"]


def test_the_example_spends_no_paid_call_unasked(editor, team, scripted):
    add_example(editor, team)
    assert not Step.objects.exists()


def test_a_workers_error_is_in_the_language_of_whoever_asked(editor, position, scripted, run_steps):
    sent = {"feedback": "手画错了", "based_on": position.current_version_id}
    client, chinese = signed_in(editor), {"Accept-Language": "zh-CN"}
    client.post(reverse("prompthistory:feedback", args=[position.pk]), sent, headers=chinese)
    scripted.replies.append("抱歉")
    with translation.override("en"):
        run_steps()
    html = client.get(position.get_absolute_url(), headers=chinese).text
    translation.deactivate()
    assert "提示词历史" in html
    assert "模型的回复中没有新的提示词" in html
