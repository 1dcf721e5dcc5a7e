from functools import cache
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile

from figures.core import pipeline
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from figures.models import Dataset, Figure, FigureSpec, QAReport, RenderAttempt
from proofplate.jobs.runner import run_step
from proofplate.jobs.steps import latest_step
from tests.figures.samples import SCATTER, TERNS, body, fresh, start, upload
from tests.support.access import ADMINS, AUDITORS, EDITORS, MEMBERS, Call, Route, admin_routes

INLINE = {"data": {"rows": [{"a": 1, "b": 2}, {"a": 2, "b": 3}]}}


@cache
def outcome():
    return pipeline.make_figure(
        FigureRequest.parse({"chart": SCATTER}), {"data": TableFile("t.csv", TERNS)}
    )


def queued(cast):
    return start(cast.editor, upload(cast))


def drawn(cast):
    """Each route is prepared once for each person, so they all share one drawing."""
    version = queued(cast)
    with patch.object(pipeline, "make_figure", return_value=outcome()):
        run_step(latest_step(version).pk)
    return fresh(version)


def of_table(data=None):
    return lambda cast: Call(upload(cast).pk, data=data)


def of_figure(*more, make=queued):
    return lambda cast: Call(make(cast).figure_id, *more)


def of_version(*more, make=queued):
    return lambda cast: Call(make(cast).pk, *more)


def of_both(*more, make=queued):
    def prepare(cast):
        version = make(cast)
        return Call(version.figure_id, version.pk, *more)

    return prepare


def a_file(cast):
    return Call(data={"file": SimpleUploadedFile("terns.csv", TERNS)}, multipart=True)


def inline_request(cast):
    return Call(data=INLINE)


def new_from_json(cast):
    return Call(upload(cast).pk, data={"json": FigureRequest.parse(INLINE).model_dump_json()})


def edit_as_json(cast):
    version = queued(cast)
    return Call(version.figure_id, data={"json": version.request_json, "based_on": version.pk})


def revert_form(cast):
    version = queued(cast)
    return Call(version.pk, data={"based_on": version.pk})


def edit_body(cast):
    version = queued(cast)
    return Call(version.figure_id, data=body(version.dataset) | {"basedOn": version.pk})


def revert_body(cast):
    version = queued(cast)
    return Call(version.figure_id, data={"version": version.pk, "basedOn": version.pk})


def feedback_body(cast):
    version = queued(cast)
    return Call(version.figure_id, data={"feedback": "log y axis", "basedOn": version.pk})


ROUTES = [
    Route("figures:gallery", MEMBERS),
    Route("figures:example", EDITORS, method="POST", status=302),
    Route("figures:upload", EDITORS),
    Route("figures:upload", EDITORS, a_file, "POST", 302),
    Route("figures:uploads", MEMBERS),
    Route("figures:table", MEMBERS, of_table()),
    Route("figures:table-file", MEMBERS, of_table()),
    Route("figures:create", EDITORS, of_table()),
    Route("figures:create", EDITORS, new_from_json, "POST", 302),
    Route("figures:figure", MEMBERS, of_figure(make=drawn)),
    Route("figures:version", MEMBERS, of_figure(1)),
    Route("figures:edit", EDITORS, of_figure()),
    Route("figures:edit", EDITORS, edit_as_json, "POST", 302),
    Route("figures:history", MEMBERS, of_figure()),
    Route("figures:compare", MEMBERS, of_figure()),
    Route("figures:progress", MEMBERS, of_version()),
    Route("figures:revert", EDITORS, revert_form, "POST", 302),
    Route("figures:file", MEMBERS, of_version("figure.zip", make=drawn)),
    Route("api:datasets", MEMBERS),
    Route("api:datasets", EDITORS, a_file, "POST", 201),
    Route("api:dataset", MEMBERS, of_table()),
    Route("api:dataset", EDITORS, of_table(), "DELETE", 204),
    Route("api:dataset-preview", MEMBERS, of_table({"missing": [101]}), "POST"),
    Route("api:dataset-file", MEMBERS, of_table()),
    Route("api:figures", MEMBERS),
    Route("api:figures", EDITORS, inline_request, "POST", 202),
    Route("api:figure", MEMBERS, of_figure()),
    Route("api:figure", EDITORS, of_figure(), "DELETE", 204),
    Route("api:figure-versions", MEMBERS, of_figure()),
    Route("api:figure-versions", EDITORS, edit_body, "POST", 202),
    Route("api:figure-version", MEMBERS, of_both()),
    Route("api:figure-file", MEMBERS, of_both("figure.svg", make=drawn)),
    Route("api:figure-revert", EDITORS, revert_body, "POST", 202),
    Route("api:figure-feedback", EDITORS, feedback_body, "POST", 202),
    Route("api:figure-compare", MEMBERS, of_figure()),
    Route("api:journals", MEMBERS),
    Route("api:checks", MEMBERS),
    *admin_routes(Dataset, upload),
    *admin_routes(Figure, lambda cast: queued(cast).figure),
    *admin_routes(FigureSpec, queued),
    *admin_routes(RenderAttempt, lambda cast: drawn(cast).attempts.get()),
    *admin_routes(QAReport, lambda cast: drawn(cast).attempts.get().report),
    Route("admin:figures_figurespec_compare", AUDITORS, of_version()),
    Route("admin:figures_figurespec_revert", ADMINS, of_version()),
    Route("admin:figures_figurespec_revert", ADMINS, revert_form, "POST", 302),
]
