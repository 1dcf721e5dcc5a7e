import pytest
from django.db import connection

from figures.core import pipeline
from figures.core.spec.data import Reading
from figures.core.spec.request import FigureRequest
from figures.models import Dataset, Figure, FigureFile, QAReport, RenderAttempt
from figures.services.datasets import preview_dataset, upload_dataset
from figures.services.figures import create_figure, delete_figure, revert_figure
from figures.services.search import search_figures
from proofplate.errors import Refusal
from proofplate.jobs.runner import run_step
from proofplate.jobs.steps import latest_step
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import AuditEntry, StoredFile
from tests.figures.samples import TERNS, UNNAMED, body, edit, fresh, start, upload
from tests.support.server import wait_until


def content_of(version, name):
    return version.files.get(name=name).file.read()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,8,9\n1,2", "cut off"),
        (b"PK\x03\x04 half of a workbook", "cut off"),
        (b"a,b\n" + b"1,2\n" * 300_000, "PROOFPLATE_MAX_UPLOAD_MB"),
    ],
    ids=["empty", "header only", "binary", "truncated", "truncated workbook", "oversized"],
)
def test_a_file_that_no_option_could_mend_is_refused_and_not_kept(
    cast, monkeypatch, content, cause
):
    monkeypatch.setenv("PROOFPLATE_MAX_UPLOAD_MB", "1")
    with pytest.raises(Refusal, match=cause):
        upload(cast, content=content)
    assert not Dataset.objects.exists()
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("content", [UNNAMED, b"a,b\n1,10.5,7\n2,11.5,8\n3,13.0,6\n"])
def test_a_table_that_needs_column_names_is_kept_and_then_read_with_them(cast, content):
    dataset = upload(cast, content=content)
    assert "data.columns" in dataset.problem["suggestion"]
    table = preview_dataset(cast.viewer, dataset, Reading(columns=["day", "mass_g", "length"]))
    assert table.first_rows[0] == ["1", "10.5", "7"]
    assert [(c.unit, c.needs_unit) for c in table.columns[1:]] == [("g", False), (None, True)]


def test_a_viewer_can_change_nothing(viewer, team, queued):
    changes = [
        lambda: upload_dataset(viewer, team, "terns.csv", TERNS),
        lambda: start(viewer, queued.dataset),
        lambda: edit(viewer, queued),
        lambda: revert_figure(viewer, queued, based_on=queued.pk),
        lambda: delete_figure(viewer, queued.figure),
    ]
    for change in changes:
        with pytest.raises(Refusal, match="needs the editor role"):
            change()


def test_a_table_of_another_team_cannot_be_drawn(outsider, other_team, dataset):
    with pytest.raises(Refusal, match="no upload with the id"):
        create_figure(outsider, other_team, FigureRequest.parse(body(dataset)))


def test_every_attempt_is_kept_with_its_own_picture_and_report(editor, dataset, run_steps):
    version = start(editor, dataset, title="Mass and wing lenght")
    run_steps()
    first, second = version.attempts.order_by("number")
    assert (first.report.verdict, first.is_delivered) == ("fail", False)
    assert (second.report.verdict, second.is_delivered) == ("pass", True)
    assert b"lenght" in first.svg.read()
    assert second.svg.read() == content_of(version, "figure.svg")
    assert fresh(version).title == "Mass and wing length"
    assert fresh(version).request.chart.title == "Mass and wing lenght"


def test_a_revert_adds_a_version_with_the_same_picture(editor, drawn, run_steps):
    second = edit(editor, drawn, fit="linear")
    third = revert_figure(editor, drawn, based_on=second.pk)
    run_steps()
    assert (third.number, third.parent, third.reverted_to) == (3, second, drawn)
    assert fresh(drawn.figure).current == third
    assert content_of(third, "figure.pdf") == content_of(drawn, "figure.pdf")
    assert content_of(second, "figure.pdf") != content_of(drawn, "figure.pdf")


def test_a_change_based_on_an_old_version_is_refused(editor, queued):
    edit(editor, queued, title="First")
    for change in (
        lambda: edit(editor, queued),
        lambda: revert_figure(editor, queued, based_on=queued.pk),
    ):
        with pytest.raises(Refusal, match="version 2, by editor") as refused:
            change()
        assert refused.value.code == "stale_version"
    assert queued.figure.versions.count() == 2


@pytest.mark.parametrize(
    ("fault", "code"),
    [(Refusal("No room."), "invalid_request"), (RuntimeError("a secret"), "internal_error")],
)
def test_a_failed_render_ends_its_version_and_leaves_the_last_one_whole(
    editor, drawn, run_steps, monkeypatch, fault, code
):
    def fail(*args, **kwargs):
        raise fault

    monkeypatch.setattr(pipeline, "make_figure", fail)
    second = edit(editor, drawn, title="Doomed")
    run_steps(crashes_expected=True)
    second = fresh(second)
    assert (second.status, second.error["code"], second.result) == ("failed", code, None)
    assert "secret" not in str(second.error)
    assert fresh(drawn).verdict == "pass"
    assert content_of(drawn, "figure.pdf").startswith(b"%PDF")


@pytest.mark.django_db(transaction=True)
def test_a_render_reports_each_stage_that_lasts_outside_any_transaction(
    queued, run_steps, monkeypatch, settings
):
    settings.STEP_HEARTBEAT_SECONDS = 0.01
    seen, make_figure = [], pipeline.make_figure

    def watched(request, table, on_stage):
        def note(stage):
            on_stage(stage)
            wait_until(lambda: latest_step(queued).stage == stage)
            seen.append((stage, connection.in_atomic_block))

        return make_figure(request, table, on_stage=note)

    monkeypatch.setattr(pipeline, "make_figure", watched)
    run_steps()
    assert seen == [(stage, False) for stage in ("reading", "drawing", "checking", "exporting")]


def test_a_repeated_message_draws_nothing_more(drawn):
    run_step(latest_step(drawn).pk)
    assert (RenderAttempt.objects.count(), QAReport.objects.count()) == (1, 1)


def test_deleting_stops_the_work_and_leaves_a_tombstone(editor, team, queued, run_steps):
    delete_figure(editor, queued.figure)
    assert run_steps() == []
    assert fresh(queued).status == "cancelled"
    assert Figure.objects.get().deleted_at
    assert not search_figures(editor, team)
    with pytest.raises(Refusal, match="does not exist"):
        edit(editor, queued)


def test_a_figure_deleted_while_it_is_drawn_stores_no_files(editor, queued, run_steps, monkeypatch):
    def interrupted(*arguments, **options):
        outcome = make_figure(*arguments, **options)
        delete_figure(editor, queued.figure)
        return outcome

    make_figure = pipeline.make_figure
    monkeypatch.setattr(pipeline, "make_figure", interrupted)
    run_steps()
    assert fresh(queued).status == "cancelled"
    assert list(StoredFile.objects.all()) == [queued.dataset.file]


def test_the_audit_log_has_each_change_and_notices_a_swapped_file(editor, team, drawn):
    second = edit(editor, drawn, title="Terns")
    revert_figure(editor, drawn, based_on=second.pk)
    delete_figure(editor, drawn.figure)
    entries = AuditEntry.objects.filter(links__value=str(drawn.figure_id)).order_by("sequence")
    assert [entry.action.removeprefix("figure.") for entry in entries] == [
        "created",
        "rendered",
        "edited",
        "reverted",
        "deleted",
    ]
    assert verify_team(team).problem is None
    FigureFile.objects.filter(kind="pdf").update(file=drawn.dataset.file)
    assert "has been altered" in verify_team(team).problem


def test_deleting_a_team_removes_its_figures(editor, team, drawn):
    revert_figure(editor, drawn, based_on=drawn.pk)
    team.delete()
    assert not any(model.objects.exists() for model in (Figure, Dataset, QAReport, FigureFile))


def test_search_finds_every_word_in_any_case_and_script(editor, team, dataset):
    wanted = start(editor, dataset, title="Масса крачек, 100%").figure
    start(editor, dataset, title="Something else")
    for text in ("МАССА terns", "%", "крачек WING_MM"):
        assert list(search_figures(editor, team, text)) == [wanted]
