from collections.abc import Iterator

from figures.core.graphics.color_vision import LEAST_DIFFERENCE, confusable
from figures.core.kinds.outside.palette import Palette, are_distinct, palettes_of
from figures.core.kinds.outside.subject import ForeignSubject
from figures.core.qa.check import Check, Finding, combined, gettext_noop, passed, warned


def find(subject: ForeignSubject) -> Finding:
    palettes = [
        palette
        for palette in palettes_of(subject)
        if any(max(color[:3]) - min(color[:3]) > 0.1 for color in palette)
    ]
    if not palettes:
        return passed("Nothing depends on telling colours apart.")
    findings = [finding for palette in palettes for finding in _lookalikes(palette)]
    return combined(findings, passed("Its main colours differ with each colour blindness."))


def _lookalikes(palette: Palette) -> Iterator[Finding]:
    colors = list(palette)
    for first, second, deficiency in confusable(colors):
        one, other = colors[first], colors[second]
        if are_distinct(one, other, palette):
            message = f"{one.hex} and {other.hex} look alike with {deficiency}."
            yield warned(message, [palette[one], palette[other]])


CHECK = Check(
    "colorblind_safe",
    "soft",
    gettext_noop("Colour-blind safe"),
    gettext_noop(
        "Main colours that are plainly different stay apart under simulated colour blindness: "
        "CIEDE2000 of at least {deutan} for protanopia and deuteranopia, and {tritan} for "
        "tritanopia. A warning does not matter if shapes or labels tell the two apart as well."
    ),
    limits={"deutan": LEAST_DIFFERENCE["deutan"], "tritan": LEAST_DIFFERENCE["tritan"]},
    repair="None.",
    find=find,
)
