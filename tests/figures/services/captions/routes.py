from figures.core.captions.polishing import request_for
from refinement.models import ReflectionRun
from refinement.services.runs import sign
from tests.figures.routes import of_figure, queued
from tests.support.access import EDITORS, MEMBERS, Call, Route


def reworded(key):
    def prepare(cast):
        version = queued(cast)
        return Call(version.figure_id, data={"caption": "Terns.", key: version.pk})

    return prepare


def to_update(cast):
    version = queued(cast)
    return Call(version.figure_id, data={"basedOn": version.pk})


def to_polish(cast):
    return Call(queued(cast).figure_id, data={"caption": "Terns."})


def a_polish(cast):
    request = request_for("Terns.")
    options = request.model_dump(mode="json", exclude={"task"})
    run = ReflectionRun(team=cast.team, task=request.task, options=options)
    sign(run, cast.editor)
    run.save()
    return Call(run.pk)


ROUTES = [
    Route("figures:caption", EDITORS, of_figure()),
    Route("figures:caption", EDITORS, reworded("based_on"), "POST", 302),
    Route("api:figure-caption", EDITORS, reworded("basedOn"), "POST", 202),
    # A queued figure has no numbers yet.
    Route("api:figure-caption-update", EDITORS, to_update, "POST", 409),
    # The cast has no writer, so those who may polish are told that.
    Route("api:figure-polish", EDITORS, to_polish, "POST", 409),
    Route("api:caption-polish", MEMBERS, a_polish),
]
