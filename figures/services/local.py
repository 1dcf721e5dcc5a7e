"""The paid part of a figure that a command makes: in the foreground, and in the local team."""

from collections.abc import Callable

from figures.core.kinds.engine import Inputs
from figures.core.kinds.illustration.generation import as_inputs
from figures.core.pipeline import Stage
from figures.core.spec.request import FigureRequest
from figures.core.writer.assignment import Assignment
from figures.services.image_sessions import STAGES, delivery, start_illustration
from proofplate.errors import Refusal
from proofplate.jobs.models import Status
from proofplate.providers.services import writer_for
from refinement.management.foreground import run_to_the_end
from refinement.services.local import local_member
from refinement.services.reflections import lack_of_writer
from refinement.services.sessions import cancel_session, sessions


def illustrated(
    request: FigureRequest, inputs: Inputs, on_stage: Callable[[Stage], object]
) -> Inputs:
    """The inputs, with the loop's picture and its record among them."""
    user, team = local_member()
    source = inputs.get("inputImage")
    started = start_illustration(user, team, request, source.content if source else None)

    def report() -> None:
        if awaited := sessions().get(pk=started.pk).loop.awaiting:
            on_stage(STAGES[awaited])

    report()
    run_to_the_end(started, report, lambda: cancel_session(user, started))
    session = sessions().get(pk=started.pk)
    if session.status == Status.CANCELLED:
        raise KeyboardInterrupt
    if session.error:
        raise Refusal(**session.error)
    picture, record = delivery(session)
    return {**inputs, **as_inputs(picture.read(), record)}


def drafted(request: FigureRequest, inputs: Inputs) -> tuple[FigureRequest, str]:
    """The request as the writer filled it in, and that model's name; unchanged if there is none."""
    user, team = local_member()
    if lack_of_writer(team):
        return request, ""
    assignment = Assignment(request, inputs)
    rounds = assignment.loop(writer_for(user, team)).run()
    return assignment.result(rounds), rounds[-1].candidate.model or ""
