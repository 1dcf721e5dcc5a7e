"""Running the loop in the foreground."""

from collections.abc import Callable, Sequence
from typing import Protocol

from proofplate.providers.pictures import Picture
from refinement.loop.calls import Models, perform
from refinement.loop.lessons import Lesson
from refinement.loop.machine import apply
from refinement.loop.outcomes import Drawn
from refinement.loop.state import Run, next_call


class ImageStore(Protocol):
    def save(self, picture: Picture) -> str: ...

    def load(self, image_id: str) -> Picture: ...


class MemoryImages:
    def __init__(self) -> None:
        self.pictures: dict[str, Picture] = {}

    def save(self, picture: Picture) -> str:
        image_id = f"image-{len(self.pictures) + 1}"
        self.pictures[image_id] = picture
        return image_id

    def load(self, image_id: str) -> Picture:
        return self.pictures[image_id]


def drive(
    run: Run,
    models: Models,
    images: ImageStore,
    *,
    recall: Callable[[str], Sequence[Lesson]] = lambda topic: (),
    on_step: Callable[[Run], object] = lambda run: None,
) -> Run:
    """Until the run is complete or has failed. `on_step` sees it after each call."""
    while call := next_call(run):
        lessons = recall(call.topic) if call.kind == "rewrite" else ()
        outcome = perform(run, models, images.load, lessons)
        image_id = images.save(outcome.result.picture) if isinstance(outcome, Drawn) else None
        run = apply(run, outcome, image_id=image_id)
        on_step(run)
    return run
