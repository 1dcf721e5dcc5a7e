"""The checklist, a question to a row and an image to a column."""

from refinement.core.loop import Run
from refinement.core.policy.checklist import Check, Question


def checklist_grid(run: Run) -> list[tuple[Question, list[Check | None]]]:
    """None where an image has not been judged."""
    answers = [{check.id: check for check in result.checklist} for result in run.iterations]
    return [(question, [given.get(question.id) for given in answers]) for question in run.checklist]
