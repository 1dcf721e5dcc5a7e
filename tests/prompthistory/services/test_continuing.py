import pytest
from django.urls import reverse

from prompthistory import queries
from prompthistory.core.tags import write_tag
from prompthistory.services import documents, jobs
from proofplate.errors import Refusal
from proofplate.jobs.models import Step
from proofplate.operations.retrying import retry
from proofplate.providers.errors import Problem, ProviderError
from tests.prompthistory.samples import edit, paint, positions_of, shown_prompts, texts_of
from tests.support.cast import signed_in

REFUSED = ProviderError(Problem.BLOCKED)


@pytest.fixture
def batch(editor, document, scripted, run_steps):
    """The fox is done, the mill is rewritten but not drawn, and the owl is not rewritten."""
    documents.append_message(editor, document, write_tag("an owl"))
    scripted.replies += [write_tag("blue fox"), write_tag("blue mill"), REFUSED]
    scripted.images += [None, REFUSED]
    job = jobs.give_batch_feedback(editor, document, "bluer")
    run_steps()
    scripted.requests.clear()
    return job


def statuses(job):
    return [item.status for item in queries.items_of(job)]


def test_a_failed_batch_is_listed_and_goes_on_from_each_items_stage(
    api, batch, document, scripted, run_steps
):
    [listed] = api.get(f"/api/v1/prompt-jobs/?document={document.pk}").json()["results"]
    assert (listed["status"], listed["completeCount"], listed["leftCount"]) == ("failed", 1, 2)
    scripted.replies.append(write_tag("blue owl"))
    assert [api.post(listed["url"] + "continue/").status_code for _ in "12"] == [202, 409]
    run_steps()
    asked = sorted(type(request).__name__ for request in scripted.requests)
    assert asked == ["ImageRequest", "ImageRequest", "TextRequest"]
    assert [(len(texts_of(p)), shown_prompts(p)) for p in positions_of(document)] == [
        (2, [f"blue {thing}"]) for thing in ("fox", "mill", "owl")
    ]
    done = api.get(listed["url"]).json()
    assert (done["status"], done["error"], done["leftCount"]) == ("complete", None, 0)


def test_the_document_leads_to_the_continue_button(editor, batch, document):
    client, button = signed_in(editor), reverse("prompthistory:continue_job", args=[batch.pk])
    index = reverse("prompthistory:batches", args=[document.pk])
    assert index in client.get(document.get_absolute_url()).text
    assert button in client.get(index).text
    assert button in client.get(batch.get_absolute_url()).text
    assert button not in client.post(button, follow=True).text
    assert statuses(batch) == ["complete", "queued", "queued"]


def test_what_was_drawn_or_changed_meanwhile_costs_nothing(
    editor, batch, document, scripted, run_steps
):
    _fox, mill, owl = positions_of(document)
    paint(editor, mill)
    edit(editor, owl, "a blue owl")
    jobs.continue_job(editor, batch)
    run_steps()
    assert (statuses(batch), scripted.requests) == (["complete", "complete", "failed"], [])


def test_a_batch_that_was_sent_twice_cannot_apply_its_feedback_again(
    editor, document, scripted, run_steps
):
    seen = {position.pk: position.current_version_id for position in positions_of(document)}
    scripted.replies += [write_tag("blue fox"), write_tag("blue mill")]
    _first, busy = (jobs.give_batch_feedback(editor, document, "bluer") for _ in "12")
    run_steps()
    stale = jobs.give_batch_feedback(editor, document, "bluer", based_on=seen)
    for job in (busy, stale):
        with pytest.raises(Refusal, match="nothing left"):
            jobs.continue_job(editor, job)


def test_a_picture_that_came_after_a_cancellation_is_not_bought_again(
    editor, position, scripted, run_steps
):
    old = paint(editor, position)
    job = jobs.draw_position(editor, position)
    scripted.images.append(lambda _: jobs.cancel_job(editor, job))
    run_steps()
    shown = position.images.filter(hidden_at=None)
    assert shown.get() == old
    jobs.continue_job(editor, job)
    run_steps()
    assert (statuses(job), len(scripted.requests)) == (["complete"], 1)
    assert shown.get() == job.items.get().image != old


def test_an_admins_retry_continues_its_own_item(owner, batch, scripted, run_steps):
    retry(owner, Step.objects.get(status="failed", handler__endswith="draw"))
    run_steps()
    assert (statuses(batch), len(scripted.requests)) == (["complete", "complete", "failed"], 1)
