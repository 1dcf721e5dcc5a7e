"""Scoring a run's winner by something other than the judge that chose it."""

from typing import Protocol

from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.pictures import Picture
from proofplate.providers.practice.description import describe, unmet
from proofplate.providers.practice.painter import paint
from proofplate.providers.practice.scene import Scene
from proofplate.providers.protocols import ImageRequest, Judge, Questions
from proofplate.schema import Schema
from refinement.core.benchmark.prompts import Item
from refinement.core.loop import ImageStore, Iteration
from refinement.core.loop.state import TRIES
from refinement.core.policy import checklist


class Score(Schema):
    share: float
    """Of the prompt's requirements that are met, from 0 to 1."""
    faults: tuple[str, ...]


class Scorer(Protocol):
    name: str
    most_calls: int
    """For one image."""

    def score(self, item: Item, winner: Iteration, images: ImageStore) -> Score: ...


class PaintersTruth:
    """What the practice painter knows that it painted."""

    name = "the practice painter's ground truth"
    most_calls = 0

    def score(self, item: Item, winner: Iteration, images: ImageStore) -> Score:
        source = images.load(winner.source) if winner.source else None
        request = ImageRequest(
            winner.sent_prompt, winner.negative_prompt, winner.seed, source=source
        )
        painting = paint(request)
        if painting.picture != images.load(winner.image):
            raise ProviderError(Problem.UNSUPPORTED, "The practice painter did not paint this.")
        asked = describe(item.prompt)
        faults = unmet(asked, painting.truth)
        # An empty picture fails every requirement but the exclusions.
        requirements = len(unmet(asked, Scene("", ()))) + len(asked.excluded)
        return Score(share=1 - len(faults) / requirements, faults=tuple(faults))


class SecondJudge:
    most_calls = TRIES

    def __init__(self, judge: Judge, name: str) -> None:
        self.judge, self.name = judge, name

    def score(self, item: Item, winner: Iteration, images: ImageStore) -> Score:
        checks = self._checks(item, images.load(winner.image))
        faults = tuple(check.question for check in checks if not check.passed)
        return Score(share=1 - len(faults) / len(checks), faults=faults)

    def _checks(self, item: Item, picture: Picture) -> tuple[checklist.Check, ...]:
        asked = tuple(question.question for question in item.questions)
        try:
            verdict = self.judge.ask(Questions(picture, asked))
        except ProviderError as error:
            if error.problem != Problem.UNREADABLE:
                raise
            verdict = self.judge.ask(Questions(picture, asked, error.reply))
        return checklist.mark(item.questions, verdict.answers)
