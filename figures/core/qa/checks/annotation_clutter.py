from figures.core.graphics.geometry import Box
from figures.core.qa.check import Check, Finding, gettext_noop, passed, warned
from figures.core.qa.subject import Subject
from figures.core.scene.model import Text

MOST_LABELS = 40
MOST_COVER = 0.15


def find(subject: Subject) -> Finding:
    page = subject.scene.page
    notes = subject.scene.find(Text, "point-label", "reference-label", "annotation")
    cover = sum(text.box.width * text.box.height for text in notes) / (page.width * page.height)
    summary = f"{len(notes)} annotations cover {cover:.0%} of the figure"
    if len(notes) <= MOST_LABELS and cover <= MOST_COVER:
        return passed(f"{summary}." if notes else "The plot holds no annotations.")
    return warned(
        f"{summary}. Label only the points that matter, by leaving the other labels empty.",
        [Box.union(text.box for text in notes)],
        subject.more_room(notes) if len(notes) <= MOST_LABELS else None,
    )


CHECK = Check(
    "annotation_clutter",
    "soft",
    gettext_noop("Uncluttered"),
    gettext_noop(
        "The plot holds at most {labels} annotations, covering at most {cover} of the figure."
    ),
    limits={"labels": MOST_LABELS, "cover": f"{MOST_COVER:.0%}"},
    repair="Makes room as for `clipping`. No annotation is ever dropped.",
    find=find,
)
