"""What the rules make of feedback on a version."""

from django.utils.translation import gettext as _

from figures.core.language import apply_feedback
from figures.core.spec.answers import Change, answered
from figures.core.spec.request import FigureRequest
from figures.core.writer.assignment import whole_table
from figures.models import FigureSpec
from figures.services.illustrating import still_being_made
from figures.services.inputs import inputs_of
from prompthistory.core.tags import storable
from proofplate import limits
from proofplate.errors import Question, Refusal
from refinement.services.reflections import lack_of_writer


def checked_feedback(feedback: str) -> str:
    if not storable(feedback, "feedback").strip():
        raise Refusal(_("The feedback is empty."), field="feedback")
    limits.PROMPT_CHARACTERS.enforce(len(feedback), "The feedback", field="feedback")
    return feedback.strip()


def change_by_rule(
    base: FigureSpec, feedback: str, answer: Change | None = None
) -> FigureRequest | None:
    """The changed request; or None, if it takes a model and the team has one for it."""
    team, request = base.figure.team, answered(base.request, answer)
    _require_something_to_change(base)
    table = whole_table(request, inputs_of(team, request))
    try:
        return answered(apply_feedback(request, feedback, table), answer)
    except Question:
        raise
    except Refusal:
        if base.session_id or not lack_of_writer(team):
            return None
        raise


def _require_something_to_change(base: FigureSpec) -> None:
    if not (base.awaits_writer or (base.session_id and not base.picture_id)):
        return
    if base.is_finished:
        advice = _("Try it again, edit its request, or revert to an earlier version.")
        raise Refusal(_("This version was never drawn."), code="conflict", suggestion=advice)
    raise still_being_made()
