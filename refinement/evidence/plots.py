"""Each score against its threshold, laid out once for the page and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from refinement.core.loop import Iteration, Run

# Pixels on the page. The y axis points down.
WIDTH, HEIGHT = 320, 160
LEFT, RIGHT, TOP, BOTTOM = 36, 310, 12, 134
MOST_LABELS = 10


@dataclass(frozen=True)
class Tick:
    at: int
    label: str


@dataclass(frozen=True)
class Dot:
    x: int
    y: int
    number: int
    label: str
    is_enough: bool


@dataclass(frozen=True)
class Plot:
    title: str
    threshold_label: str
    threshold_y: int
    dots: list[Dot]
    x_ticks: list[Tick]
    y_ticks: list[Tick]

    width, height, left, right, bottom = WIDTH, HEIGHT, LEFT, RIGHT, BOTTOM


def score_plots(run: Run) -> list[Plot]:
    """All three in per cent. An image that was not judged has no dot."""
    settings = run.settings
    judged = [result for result in run.iterations if result.is_judged]
    accuracy = [(result, result.accuracy) for result in judged]
    vision = [(result, result.vision) for result in judged]
    confidence = [(result, round(100 * result.certainty, 1)) for result in judged]
    count, least_confidence = len(run.iterations), round(100 * settings.min_confidence, 1)
    return [
        _plot(_("Accuracy"), _("target %g%%"), settings.target_accuracy, accuracy, count),
        _plot(_("Vision"), _("minimum %g%%"), settings.min_vision, vision, count),
        _plot(_("Confidence"), _("minimum %g%%"), least_confidence, confidence, count),
    ]


def _plot(
    title: str, label: str, threshold: float, scores: Sequence[tuple[Iteration, float]], count: int
) -> Plot:
    floor = 0 if min(threshold, *(score for _result, score in scores), 100) < 50 else 50

    def x_of(number: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * (number - 0.5) / count)

    def y_of(score: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (score - floor) / (100 - floor))

    dots = [
        Dot(x_of(it.iteration), y_of(score), it.iteration, f"{score:g}%", score >= threshold)
        for it, score in scores
    ]
    labelled = range(1, count + 1, (count - 1) // MOST_LABELS + 1) if count else ()
    return Plot(
        title,
        label % threshold,
        y_of(threshold),
        dots,
        [Tick(x_of(number), str(number)) for number in labelled],
        [Tick(y_of(score), str(score)) for score in range(floor, 101, 25)],
    )
