import numpy as np

from figures.core.kinds.outside.labels import boxes, named
from figures.core.kinds.outside.subject import ForeignSubject
from figures.core.qa.check import Check, Finding, failed, gettext_noop, passed
from figures.core.qa.checks.text_contrast import LEAST_RATIO, ratio_text


def find(subject: ForeignSubject) -> Finding:
    ratios = {label: float(np.median(each)) for label, each in subject.contrasts.items()}
    if not ratios:
        return subject.textless
    lowest = ratio_text(min(ratios.values()))
    faint = sorted((each for each in ratios if ratios[each] < LEAST_RATIO), key=ratios.__getitem__)
    if not faint:
        return passed(f"The lowest contrast is {lowest}.")
    return failed(
        f"Contrast falls to {lowest}, under {LEAST_RATIO}:1: {named(faint)}.",
        boxes(faint),
    )


CHECK = Check(
    "text_contrast",
    "hard",
    gettext_noop("Text contrast"),
    gettext_noop(
        "All text has a WCAG contrast of at least {ratio}:1 with most of what is painted behind "
        "its letters. A transparent background is taken to be white."
    ),
    limits={"ratio": LEAST_RATIO},
    repair="None.",
    find=find,
)
