"""What is in a picture: as the painter placed it, or as the judge sees it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from proofplate.providers.practice import words
from proofplate.wording import listed

# As shares of the picture's shorter side.
RADII = {"small": 0.048, "medium": 0.088, "large": 0.155}
SMALL_BELOW, LARGE_ABOVE = 0.057, 0.11
OPPOSITES = {
    "left of": "right of",
    "right of": "left of",
    "above": "below",
    "below": "above",
    "left": "right",
    "right": "left",
    "top": "bottom",
    "bottom": "top",
    "beside": "above",
    "centre": "left",
}


@dataclass(frozen=True)
class Figure:
    shape: str
    colour: str
    x: float
    """Of its centre, from 0 at the left to 1; `y` runs from the top."""
    y: float
    radius: float

    @property
    def size(self) -> str:
        if self.radius < SMALL_BELOW:
            return "small"
        return "large" if self.radius > LARGE_ABOVE else "medium"


@dataclass(frozen=True)
class Scene:
    background: str
    figures: tuple[Figure, ...]

    def select(
        self, shape: str | None, colour: str | None = None, size: str | None = None
    ) -> list[Figure]:
        return [
            figure
            for figure in self.figures
            if shape in (None, figure.shape)
            and colour in (None, figure.colour)
            and size in (None, figure.size)
        ]


def stands(figures: list[Figure], relation: str, others: list[Figure]) -> bool:
    """Whether each of `figures` is in that relation to each of `others`."""
    pairs = [(one, other) for one in figures for other in others if one != other]
    if not pairs:
        return False
    across, down = [a.x - b.x for a, b in pairs], [a.y - b.y for a, b in pairs]
    if relation == "beside":
        return abs(fmean(across)) > abs(fmean(down))
    offsets = across if relation in ("left of", "right of") else down
    return max(offsets) < -0.02 if relation in ("left of", "above") else min(offsets) > 0.02


def lies(figures: list[Figure], place: str) -> bool:
    if not figures:
        return False
    x, y = fmean(figure.x for figure in figures), fmean(figure.y for figure in figures)
    centred = abs(x - 0.5) < 0.17 and abs(y - 0.5) < 0.2
    sides = {"left": x < 0.42, "right": x > 0.58, "top": y < 0.42, "bottom": y > 0.58}
    return sides.get(place, centred)


def inventory(figures: Iterable[Figure]) -> str:
    """Such as "two red circles and one large blue square"."""
    return listed(kinds_of(figures), None).replace("medium ", "")


def kinds_of(figures: Iterable[Figure]) -> list[str]:
    kinds = Counter((figure.size, figure.colour, figure.shape) for figure in figures)
    return [
        f"{words.numeral(count)} {size} {colour} {shape}{'s' * (count > 1)}"
        for (size, colour, shape), count in kinds.items()
    ]
