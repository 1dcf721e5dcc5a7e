"""The writer model, through the API and the real steps."""

import io
import json
from zipfile import ZipFile

import pytest

from figures.models import FigureSpec
from proofplate.cli import main
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.services.roles import use_practice
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import AuditEntry
from tests.figures.samples import SCATTER, body

FIGURES = "/api/v1/figures/"
RIDDLE = "Are the bigger birds heavier?"
VAGUE = "tidy the key away somewhere"
GOOD = json.dumps({"chart": SCATTER})


def sentence(dataset, prompt=RIDDLE):
    return {"prompt": prompt, "data": {"dataset": str(dataset.pk)}}


def give_feedback(post, figure, words):
    return post(
        {"feedback": words, "basedOn": figure["currentVersion"]}, figure["url"] + "feedback/"
    )


def test_a_spec_is_mended_call_by_call_then_stored_shown_and_replayed(
    post, api, scripted, dataset, team, tmp_path
):
    scripted.replies += [GOOD.replace("mass_g", "weight"), f"Sure:\n```json\n{GOOD}\n```"]
    figure = post(sentence(dataset))
    assert [step.queue for step in post.steps] == ["models", "models", "figures"]
    first, second = (request.prompt for request in scripted.requests)
    assert '{"name": "wing_mm", "type": "number", "unit": "mm"}' in first
    assert ("North" in first, "South" in first) == (True, False)
    assert "has no column 'weight'" in second

    assert figure["request"] == sentence(dataset) | {"chart": SCATTER}
    assert (figure["writtenBy"], figure["spec"]["chart"]["y"]) == ("scripted-1", "mass_g")
    assert "A language model (scripted-1) wrote" in figure["result"]["metadata"]["notes"][0]
    assert AuditEntry.objects.get(action="figure.drafted").after["calls"] == 2
    assert verify_team(team).problem is None
    ZipFile(io.BytesIO(api.get(figure["archive"]).getvalue())).extractall(tmp_path)
    assert main(["replay", f"{tmp_path}/figure.sidecar.json", "--out", f"{tmp_path}/again"]) == 0

    version = figure["currentVersion"]
    again = post({"version": version, "basedOn": version}, figure["url"] + "revert/")
    refit = again["request"] | {"journal": "cell", "basedOn": again["id"]}
    refitted = post(refit, figure["url"] + "versions/")
    assert again["writtenBy"] == refitted["writtenBy"] == "scripted-1"
    assert len(scripted.requests) == 2


def test_what_the_rules_understand_costs_no_call(post, scripted, dataset):
    figure = post(sentence(dataset, "Mass against wing by colony"))
    revised = give_feedback(post, figure, "log y axis, legend below")
    assert (revised["spec"]["chart"]["yScale"], revised["writtenBy"]) == ("log", None)
    assert (revised["origin"], revised["feedback"]) == ("feedback", "log y axis, legend below")
    assert not scripted.requests


@pytest.mark.parametrize("practice", [False, True])
def test_with_no_language_model_the_rules_stand(api, cast, dataset, practice):
    if practice:
        use_practice(cast.owner, cast.team)
    figure = api.post(FIGURES, body(dataset)).json()
    refused = api.post(FIGURES, sentence(dataset, "Girth against wing"))
    assert "names no column" in refused.json()["error"]["message"]
    asked = {"feedback": VAGUE, "basedOn": figure["currentVersion"]}
    refused = api.post(figure["url"] + "feedback/", asked)
    assert "not understood" in refused.json()["error"]["message"]
    assert FigureSpec.objects.count() == 1


def test_feedback_that_the_rules_cannot_read_goes_to_the_writer(post, api, scripted, dataset):
    figure = post(body(dataset))
    scripted.replies.append('{"chart": {"legend": "right", "group": "colony"}}')
    revised = give_feedback(post, figure, VAGUE)
    assert VAGUE in scripted.requests[0].prompt
    changes = api.get(figure["url"] + "compare/").json()["changes"]
    assert changes == [{"path": "chart.legend", "before": "auto", "after": "right"}]
    assert (revised["feedback"], revised["writtenBy"]) == (VAGUE, "scripted-1")

    stale = {"feedback": VAGUE, "basedOn": figure["currentVersion"]}
    assert api.post(figure["url"] + "feedback/", stale).json()["error"]["code"] == "stale_version"
    assert len(scripted.requests) == 1


def test_a_model_that_keeps_supplying_data_draws_nothing(post, scripted, dataset):
    scripted.replies += [json.dumps({"chart": SCATTER, "data": {"units": {"clutch": "kg"}}})] * 3
    figure = post(sentence(dataset))
    assert (figure["status"], figure["result"]) == ("failed", None)
    assert "A model may not set data" in figure["error"]["message"]
    assert (figure["request"], len(scripted.requests)) == (sentence(dataset), 3)


def test_a_model_may_say_that_it_cannot(post, scripted, dataset):
    scripted.replies.append('{"cannot": "The table has no ages."}')
    assert "The table has no ages." in post(sentence(dataset))["error"]["message"]


@pytest.mark.slow
def test_after_an_outage_the_same_feedback_can_be_tried_again(post, scripted, dataset):
    figure = post(body(dataset))
    scripted.replies += [ProviderError(Problem.BAD_KEY), '{"chart": {"legend": "right"}}']
    failed = give_feedback(post, figure, VAGUE)
    assert failed["error"]["code"] == "provider_failed"
    again = post({"version": failed["id"], "basedOn": failed["id"]}, figure["url"] + "revert/")
    assert again["request"]["chart"]["legend"] == "right"


def test_trying_again_goes_on_from_the_tries_that_were_paid_for(post, scripted, dataset):
    def again(version):
        return post({"version": version, "basedOn": version}, figure["url"] + "revert/")

    wrong = GOOD.replace("mass_g", "weight")
    scripted.replies += [wrong, ProviderError(Problem.BAD_KEY), wrong, wrong, "{}"]
    scripted.replies.append(ProviderError(Problem.BAD_KEY))
    figure = post(sentence(dataset))
    used_up = again(figure["currentVersion"])
    assert ("In 3 tries" in used_up["error"]["message"], len(scripted.requests)) == (True, 4)
    again(used_up["id"])
    is_a_revision = ["no column 'weight'" in request.prompt for request in scripted.requests]
    assert is_a_revision == [False, True, True, True, False, False]


def test_deleting_the_figure_stops_the_writer(api, scripted, dataset, run_steps):
    url = api.post(FIGURES, sentence(dataset)).json()["url"]
    scripted.replies.append(lambda request: api.delete(url) and "nonsense")
    assert len(run_steps()) == 1
    assert FigureSpec.objects.get().status == "cancelled"


@pytest.mark.parametrize("words", ["", "  ", "a\0b", "x" * 8001])
def test_feedback_must_be_words(api, dataset, words):
    figure = api.post(FIGURES, body(dataset)).json()
    asked = {"feedback": words, "basedOn": figure["currentVersion"]}
    assert api.post(figure["url"] + "feedback/", asked).status_code in {400, 413}
