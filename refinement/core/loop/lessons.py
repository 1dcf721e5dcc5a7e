"""Rewrites that helped, as examples for later ones."""

from dataclasses import dataclass

from refinement.core.loop.state import Run
from refinement.core.policy.results import Iteration, gained


@dataclass(frozen=True)
class Lesson:
    before: str
    critique: str
    after: str
    id: str = ""
    """The memory's own name for it."""


def lesson_from(run: Run, iteration: Iteration) -> Lesson | None:
    """A rewrite helped if its own image was accepted, and raised the best accuracy."""
    if iteration.action != "rewrite" or iteration.based_on is None:
        return None
    if not gained(run.iterations[: iteration.iteration - 1], [iteration], run.settings):
        return None
    faulty = run.iterations[iteration.based_on - 1]
    return Lesson(faulty.prompt, " ".join(faulty.issues), iteration.prompt)
