from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from figures.core.kinds.outside.options import PreflightOptions
from figures.models.preflights import Preflight
from figures.services.manuscripts.exporting import start_export
from figures.services.preflights import start_preflight
from prompthistory.services.documents import create_document
from prompthistory.services.jobs import draw_position, give_feedback
from proofplate.errors import Refusal
from proofplate.jobs.models import Status, Step
from proofplate.jobs.runner import fail
from proofplate.operations.retrying import retry
from proofplate.providers.models import Outcome, ProviderCall, RoleChoice
from tests.figures.core.kinds.outside.samples import svg
from tests.figures.services.manuscripts import samples as figures
from tests.prompthistory.samples import positions_of
from tests.refinement.making import scripted_session, trimmed_reflection
from tests.support.cast import signed_in

OVERVIEW = "/operations/"


def lose_the_step(message="The worker was lost."):
    step = Step.objects.get(status=Status.QUEUED)
    fail(Step.objects.filter(pk=step.pk), Refusal(message, code="worker_lost"))
    step.refresh_from_db()
    return step


def position_under_practice(cast):
    for role in ("writer", "generator"):
        RoleChoice.objects.create(team=cast.team, role=role, service="practice")
    document = create_document(cast.editor, cast.team, "Shapes", '<img-prompt="a red circle">')
    return positions_of(document)[0]


def test_a_retried_figure_is_drawn_as_a_new_version(cast):
    failed = figures.queued(cast)
    retry(cast.owner, lose_the_step())
    figures.work()
    statuses = failed.figure.versions.order_by("number").values_list("status", "verdict")
    assert list(statuses) == [("failed", ""), ("complete", "pass")]


def test_a_retried_preflight_gets_its_report(cast, run_steps):
    start_preflight(cast.editor, cast.team, "a.svg", svg(), PreflightOptions())
    retry(cast.owner, lose_the_step())
    run_steps()
    assert [row.status for row in Preflight.objects.order_by("created_at")] == [
        "failed",
        "complete",
    ]


def test_a_retried_refit_and_export_end_in_a_package(cast):
    manuscript = figures.manuscript_of(cast, figures.drawn(cast), journal="science")
    retry(cast.owner, lose_the_step())
    figures.work()
    assert figures.only_entry(manuscript).version.journal == "science"
    start_export(cast.editor, manuscript)
    retry(cast.owner, lose_the_step())
    figures.work()
    assert [each.status for each in manuscript.exports.order_by("number")] == ["failed", "complete"]


@pytest.mark.parametrize(
    "start",
    [trimmed_reflection, lambda cast: scripted_session(cast, "a red circle", provider="practice")],
)
def test_a_retried_run_goes_on_to_its_end(cast, run_steps, start):
    run = start(cast)
    retry(cast.owner, lose_the_step())
    run_steps()
    run.refresh_from_db()
    assert (run.status, run.error) == ("complete", None)


def test_retried_feedback_makes_one_version_and_one_picture(cast, run_steps):
    position = position_under_practice(cast)
    give_feedback(cast.editor, position, "make it blue", based_on=position.current_version_id)
    retry(cast.owner, lose_the_step())
    run_steps()
    position.refresh_from_db()
    assert position.versions.count() == 2
    assert "blue" in position.current_version.text
    assert position.current_version.images.count() == 1


def test_a_step_is_retried_once_however_often_the_button_is_pressed(cast, run_steps):
    position = position_under_practice(cast)
    draw_position(cast.editor, position)
    url, client = reverse("operations:retry", args=[lose_the_step().pk]), signed_in(cast.owner)
    client.post(url)
    run_steps()
    page = client.post(url, follow=True).text
    run_steps()
    assert "and only once" in page
    assert url not in page
    assert position.current_version.images.count() == 1


def test_the_page_shows_the_work_and_the_calls_of_ones_own_teams_alone(cast):
    trimmed_reflection(cast)
    step = lose_the_step("<b>Out of memory</b>")
    trimmed_reflection(cast)
    for team, outcome, tokens, age in [
        (cast.team, Outcome.OK, 1200, 0),
        (cast.team, Outcome.TIMED_OUT, None, 0),
        (cast.team, Outcome.OK, 5, 70),
        (cast.other_team, Outcome.OK, 77, 0),
    ]:
        at = timezone.now() - timedelta(days=age)
        ProviderCall.objects.create(team=team, outcome=outcome, input_tokens=tokens, created_at=at)

    page = signed_in(cast.auditor).get(OVERVIEW)
    [row] = page.context["usage"]
    assert (row["calls"], row["failed"], row["tokens_in"], row["tokens_out"]) == (2, 1, 1200, None)
    assert [depth.waiting for depth in page.context["depths"]] == [0, 1]
    assert "&lt;b&gt;Out of memory" in page.text
    assert reverse("operations:retry", args=[step.pk]) not in page.text

    others = signed_in(cast.outsider).get(OVERVIEW)
    assert [depth.waiting for depth in others.context["depths"]] == [0, 0]
    assert "Out of memory" not in others.text


@pytest.mark.parametrize("month", ["", "soon", "2026-13", "0001-01", "9999-12"])
def test_a_month_that_is_none_is_refused(owner, month):
    assert signed_in(owner).get(OVERVIEW, {"month": month}).status_code == 400
