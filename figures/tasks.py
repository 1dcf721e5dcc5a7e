"""The background step that draws a version. Step rows name these functions, so they stay here."""

import io
from typing import TYPE_CHECKING

from figures.models import FigureFile, FigureSpec, QAReport, RenderAttempt
from figures.services.actions import FigureAction
from figures.services.inputs import inputs_of
from figures.services.naming import title_of
from proofplate.errors import Refusal
from proofplate.jobs.models import Status, Step
from proofplate.jobs.runner import Run
from proofplate.teams.audit import audit
from proofplate.teams.files import store_file

if TYPE_CHECKING:
    from figures.export.bundle import Bundle

THUMBNAIL_PIXELS = (640, 480)


def render(run: Run) -> None:
    from figures.export.bundle import bundle
    from figures.pipeline import make_figure

    FigureSpec.objects.filter(pk=run.subject_id, status=Status.QUEUED).update(status=Status.RUNNING)
    version = FigureSpec.objects.get(pk=run.subject_id)
    inputs = inputs_of(version.figure.team, version.request)
    made = bundle(make_figure(version.request, inputs, on_stage=run.report))
    files, reports = _stored_files(version, made), _stored_attempts(version, made)
    response = made.response(lambda kind: made.files[kind].name)
    version.status, version.verdict = Status.COMPLETE, response.metadata.verdict
    version.result = response.as_json()
    # A repair may have mended the title's spelling.
    version.title = title_of(made.outcome.delivered.subject.spec)
    if version.title.casefold() not in version.search_text:
        version.search_text += f"\n{version.title.casefold()}"

    with run.commit():
        version.save(update_fields=["status", "verdict", "result", "title", "search_text"])
        FigureFile.objects.bulk_create(files)
        RenderAttempt.objects.bulk_create(report.attempt for report in reports)
        QAReport.objects.bulk_create(reports)
        delivered = next(report for report in reports if report.attempt.is_delivered)
        outcome = {"verdict": delivered.verdict, "score": delivered.score, "attempts": len(reports)}
        audit(run.actor, FigureAction.FIGURE_RENDERED, delivered, after=outcome)


def note_failure(step: Step, error: Refusal) -> None:
    version = FigureSpec.objects.get(pk=step.subject_id)
    version.status, version.error = Status.FAILED, error.as_json()
    version.save(update_fields=["status", "error"])
    step.actor.acting_key = step.api_key
    audit(step.actor, FigureAction.FIGURE_FAILED, version, after={"error": error.message})


def warm_up() -> None:
    """Draw one figure, so that every worker is forked with its libraries and fonts loaded."""
    from figures.examples import example_request, example_table
    from figures.export.bundle import bundle
    from figures.pipeline import make_figure
    from figures.tables import TableFile

    try:
        bundle(make_figure(example_request(), {"data": TableFile(*example_table())}))
    except Refusal:
        return  # The operator's limits are too tight for the example, and the imports are done.


def _stored_files(version: FigureSpec, made: "Bundle") -> list[FigureFile]:
    from figures.export.bundle import Artifact

    thumbnail = Artifact("thumbnail.png", "image/png", _thumbnail(made.files["png"].content))
    return [
        FigureFile(
            version=version,
            kind=kind,
            name=artifact.name,
            media_type=artifact.media_type,
            file=store_file(version.figure.team, artifact.content),
        )
        for kind, artifact in (made.files | {"thumbnail": thumbnail}).items()
    ]


def _stored_attempts(version: FigureSpec, made: "Bundle") -> list[QAReport]:
    return [
        QAReport(
            attempt=RenderAttempt(
                version=version,
                number=attempt.number,
                svg=store_file(version.figure.team, attempt.subject.files.svg),
                is_delivered=attempt is made.outcome.delivered,
                repairs=[repair.as_json() for repair in attempt.repairs],
            ),
            verdict=attempt.report.verdict,
            score=attempt.report.score,
            checks=[result.as_json() for result in attempt.report.results],
        )
        for attempt in made.outcome.attempts
    ]


def _thumbnail(png: bytes) -> bytes:
    from PIL import Image

    picture, target = Image.open(io.BytesIO(png)), io.BytesIO()
    picture.thumbnail(THUMBNAIL_PIXELS)
    picture.save(target, "PNG", compress_level=3)
    return target.getvalue()
