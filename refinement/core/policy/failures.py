"""The ten ways in which an image fails, each with its own way to rewrite the prompt."""

from dataclasses import dataclass
from typing import Literal

FailureType = Literal[
    "missing_subject",
    "composition",
    "color",
    "detail_omission",
    "motion",
    "lighting",
    "style",
    "detail",
    "general",
    "unclear",
]


@dataclass(frozen=True)
class Remedy:
    advice: str
    """For a writer model."""
    wording: str
    """For the rules: the clause that is added, around what the failed question claims."""


REMEDIES: dict[FailureType, Remedy] = {
    "missing_subject": Remedy(
        "Open with the missing subject, and make it prominent and unobstructed.",
        "{} clearly visible",
    ),
    "composition": Remedy(
        "Give each count as an exact number, and say where each thing stands in the frame.",
        "{} in the frame",
    ),
    "color": Remedy(
        "Put each colour right beside the thing that has it, and far from other things.",
        "{} in colour",
    ),
    "detail_omission": Remedy(
        "Give each omitted detail a clause of its own, early, and say where it can be seen.",
        "{} in plain view",
    ),
    "motion": Remedy(
        "Describe the action at its peak: the pose, the direction, and what is touched or moved.",
        "{}, caught in the act",
    ),
    "lighting": Remedy(
        "Name the source, direction and strength of the light that was asked for.",
        "the whole scene lit as {}",
    ),
    "style": Remedy(
        "Name the medium and the mood first, with the marks by which they are recognised.",
        "unmistakably {} throughout",
    ),
    "detail": Remedy(
        "Describe the flawed part as it looks when well made, and simplify what surrounds it.",
        "{}, cleanly rendered",
    ),
    "general": Remedy(
        "Say plainly what must and must not be there, and drop any wording that competes with it.",
        "{}",
    ),
    "unclear": Remedy(
        "The judge could not tell what is wrong. Simplify, and make each request easy to see.",
        "{}, plain to see",
    ),
}
