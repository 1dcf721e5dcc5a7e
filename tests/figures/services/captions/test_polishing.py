"""Editing a caption, and polishing it with no number changed."""

import json

import pytest

from figures.core.captions.polishing import SameNumbers
from proofplate.jobs.models import Step
from proofplate.operations.retrying import retry
from proofplate.providers.errors import Problem, ProviderError
from tests.figures.samples import edit, fresh, start, upload, url
from tests.support.cast import api_client, signed_in

DRAFT = "Slope −0.5 g, n = 12 (Oat) and 9 (Rye), P < 0.001, dose 10³ mg, 3 plots, 95% CI."
BETTER = "The slope was -0.5 g; n = 12 oat and 9 rye; P < 0.001 at 10³ mg in three plots (95% CI)."


def critique(score, severity, *issues):
    return json.dumps({"score": score, "severity": severity, "issues": issues, "suggestions": []})


def test_other_words_around_the_same_numbers_pass():
    assert SameNumbers(DRAFT).fault(BETTER) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("12", "13"),
        ("−0.5", "0.5"),
        ("0.5 g", "0.5 kg"),
        ("0.001", "0.0010"),
        ("P <", "P >"),
        ("P <", "P ="),
        ("10³", "103"),
        ("95%", "95"),
        (", 3 plots", ""),
        ("3 plots", "four plots"),
        ("CI.", "CI, in triplicate."),
        ("CI.", "CI, from 2 trials."),
        ("12 (Oat) and 9", "9 (Oat) and 12"),
    ],
)
def test_a_changed_lost_added_or_swapped_number_is_rejected(old, new):
    assert SameNumbers(DRAFT).fault(DRAFT.replace(old, new))


@pytest.fixture
def version(cast):
    return start(cast.editor, upload(cast))


@pytest.fixture
def polish(cast, version, run_steps):
    def run(text=DRAFT):
        client = api_client(cast.editor)
        started = client.post(url("api:figure-polish", version.figure_id), {"caption": text})
        run_steps()
        return client.get(started.json()["url"]).json()

    return run


def test_a_revision_that_changes_a_number_is_sent_back(polish, scripted, version):
    wrong = BETTER.replace("12", "21") + " It is a good deal longer, and reads very differently."
    scripted.replies += [
        critique(0.5, 0.6, "Terse."),
        wrong,
        critique(1, 0),
        BETTER,
        critique(0.9, 0),
    ]
    result = polish()
    assert (result["status"], result["caption"]) == ("complete", BETTER)
    assert "It has lost 12. It has added 21." in scripted.requests[3].prompt
    assert fresh(version.figure).current == version


def test_the_original_stands_however_well_the_model_scores_wrong_numbers(polish, scripted):
    wrong = ["Only 7 plants were grown.", critique(1, 0), "As few as 8 were.", critique(1, 0)]
    scripted.replies += [critique(0, 0.9, "Poor."), *wrong]
    assert polish()["caption"] == DRAFT


def test_polishing_cannot_drop_that_a_picture_is_generated(polish, scripted):
    silent = ["A drawing of a cell.", critique(1, 0), "One cell, drawn.", critique(1, 0)]
    scripted.replies += [critique(0, 0.9, "Poor."), *silent]
    assert polish("AI-generated cell.")["caption"] == "AI-generated cell."


def test_a_failing_provider_gives_an_error_and_no_caption(polish, scripted):
    scripted.replies += [ProviderError(Problem.BLOCKED, "No.")]
    result = polish()
    assert (result["status"], result["caption"]) == ("failed", None)


def test_a_retried_polish_goes_on_and_still_guards_the_numbers(polish, scripted, cast, run_steps):
    scripted.replies += [critique(0.5, 0.6, "Terse."), ProviderError(Problem.BAD_KEY)]
    failed = polish()
    scripted.replies += ["Of 21 oats, " * 9, critique(1, 0), BETTER, critique(0.9, 0)]
    retry(cast.owner, Step.objects.get(status="failed"))
    run_steps()
    done = api_client(cast.editor).get(failed["url"]).json()
    assert (done["caption"], len(scripted.requests)) == (BETTER, 6)


def test_with_no_writer_polishing_is_refused(cast, version):
    refused = api_client(cast.editor).post(
        url("api:figure-polish", version.figure_id), {"caption": "A"}
    )
    assert refused.json()["error"]["code"] == "no_provider"


def test_the_page_saves_edited_words_and_leaves_an_untouched_draft_a_draft(
    cast, version, run_steps
):
    run_steps()
    pages, address = signed_in(cast.editor), url("figures:caption", version.figure_id)
    shown = pages.get(address).context["form"].initial
    assert shown["caption"].startswith("Mass against wing, by colony.")
    assert pages.post(address, shown | {"caption": "Terns <b>."}).status_code == 302
    current = fresh(version.figure).current
    assert (current.number, current.request.caption, current.request.alt_text) == (
        2,
        "Terns <b>.",
        "",
    )


def test_the_page_keeps_the_words_when_the_figure_has_changed_meanwhile(cast, version):
    newer = edit(cast.editor, version, title="Terns")
    sent = {"caption": "Mine.", "based_on": version.pk}
    page = signed_in(cast.editor).post(url("figures:caption", version.figure_id), sent)
    assert page.status_code == 409
    assert "Mine." in page.text
    assert str(newer.pk) in page.text


def test_the_page_offers_a_proposal_and_takes_it_only_when_asked(
    cast, version, scripted, run_steps
):
    scripted.replies += [critique(0.5, 0.6, "Terse."), BETTER, critique(0.9, 0)]
    pages, address = signed_in(cast.editor), url("figures:caption", version.figure_id)
    sent = {"caption": DRAFT, "alt_text": "Unsaved.", "based_on": version.pk}
    run = pages.post(address, sent | {"polish": ""}).context["run"]
    run_steps()
    address += f"?polish={run.pk}"
    assert "three plots" in pages.get(address, headers={"HX-Request": "true"}).text
    form = pages.post(address, sent | {"use": ""}).context["form"]
    assert (form["caption"].value(), form["alt_text"].value()) == (BETTER, "Unsaved.")
    assert fresh(version.figure).current == version
