from figures.core.graphics.color import ink_for
from figures.core.qa.check import Check, Finding, failed, gettext_noop, passed, quoted
from figures.core.qa.subject import Subject

LEAST_RATIO = 4.5


def find(subject: Subject) -> Finding:
    scene = subject.scene
    ratios = {}
    for text in scene.texts:
        behind = scene.behind(text)
        ratios[text] = min(color.contrast(behind) for color in {run.color for run in text.runs})
    lowest = ratio_text(min(ratios.values(), default=21))
    faint = [text for text, ratio in ratios.items() if ratio < LEAST_RATIO]
    if not faint:
        return passed(f"The lowest contrast is {lowest}.")
    best = ink_for(scene.paper)
    return failed(
        f"{quoted(text.words for text in faint)}: contrast {lowest}, under {LEAST_RATIO}:1.",
        [text.box for text in faint],
        {"look.textColor": best.hex} if any(t.runs[0].color != best for t in faint) else None,
    )


def ratio_text(ratio: float) -> str:
    """Rounded down, so that 4.47 is not shown as the 4.5 that it misses."""
    return f"{int(ratio * 10 + 1e-6) / 10:.1f}:1"


CHECK = Check(
    "text_contrast",
    "hard",
    gettext_noop("Text contrast"),
    gettext_noop(
        "All text has a WCAG contrast of at least {ratio}:1 with what lies under its middle. A "
        "transparent background is taken to be white."
    ),
    limits={"ratio": LEAST_RATIO},
    repair="Sets the text in black or white, whichever reads better.",
    find=find,
)
