import numpy as np

from figures.preflight.subject import ForeignSubject
from figures.qa.check import Check, Finding, gettext_noop, passed, quoted, warned

LOST_RATIO = 3
"""Where the contrast falls under this, a letter merges with the mark behind it."""
LEAST_POINTS = 4
"""Of the 25 that are sampled in each letter: a line through one letter meets about five."""


def find(subject: ForeignSubject) -> Finding:
    if not subject.contrasts:
        return subject.textless
    crossed = [
        label
        for label, ratios in subject.contrasts.items()
        if (ratios < min(LOST_RATIO, np.median(ratios) / 2)).sum() >= LEAST_POINTS
    ]
    if not crossed:
        return passed("No dark line or mark runs through text.")
    message = f"Lines or marks run through {quoted(label.name for label in crossed)}."
    return warned(message, [label.box for label in crossed])


CHECK = Check(
    "label_overlap",
    "soft",
    gettext_noop("Labels stand clear"),
    f"No line or mark that has under {LOST_RATIO}:1 of contrast with a label runs through it.",
    repair="None.",
    find=find,
)
