from figures.core.graphics.geometry import Box
from figures.core.qa.check import Check, Finding, failed, gettext_noop, passed, quoted
from figures.core.qa.subject import Subject
from figures.core.qa.text_spacing import close_pairs

LEAST_OVERLAP = 0.3
"""In points. Letters do not fill their boxes, so boxes may touch where no ink does."""


def find(subject: Subject) -> Finding:
    pairs = [pair[:2] for pair in close_pairs(subject.scene.texts, -LEAST_OVERLAP)]
    if not pairs:
        return passed("No text runs into other text.")
    crowded = [text for pair in pairs for text in pair]
    return failed(
        f"Text runs into other text: {quoted(text.words for text in crowded)}.",
        [Box.union(text.box for text in pair) for pair in pairs],
        subject.more_room(crowded),
    )


CHECK = Check(
    "text_collision",
    "hard",
    gettext_noop("No colliding text"),
    gettext_noop("No text overlaps other text, measured at its own slant with the embedded fonts."),
    repair="Makes room as for `clipping`.",
    find=find,
)
