"""What charts and maps share of the `colorblind_safe` check."""

from collections.abc import Callable
from typing import Any

from figures.core.graphics.color import Color
from figures.core.graphics.color_vision import LEAST_DIFFERENCE, confusable
from figures.core.qa.check import (
    Check,
    Finding,
    gettext_noop,
    passed,
    warned,
)
from figures.core.scene.model import Shape
from figures.core.spec.normalised import Patch


def find_in_ramp(bar: Shape, colors: list[Color], repair: Patch) -> Finding:
    """Values about a third of the scale or more apart must not look alike."""
    samples = [colors[round(step * (len(colors) - 1) / 16)] for step in range(17)]
    for first, second, deficiency in confusable(samples):
        if second - first >= 5:
            return warned(f"Distant values look alike with {deficiency}.", [bar.box], repair)
    return passed("Distant values on the colour bar differ with each colour blindness.")


def colorblind_check(find: Callable[[Any], Finding]) -> Check:
    return Check(
        "colorblind_safe",
        "soft",
        gettext_noop("Colour-blind safe"),
        gettext_noop(
            "The series' colours, or distant values on a colour bar, stay apart under simulated "
            "colour blindness: CIEDE2000 of at least {deutan} for protanopia and deuteranopia, and "
            "{tritan} for tritanopia."
        ),
        limits={"deutan": LEAST_DIFFERENCE["deutan"], "tritan": LEAST_DIFFERENCE["tritan"]},
        repair="Goes back to the default colours.",
        find=find,
    )
