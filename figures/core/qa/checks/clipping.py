from figures.core.graphics.geometry import Box
from figures.core.qa.check import (
    Check,
    Finding,
    failed,
    gettext_noop,
    passed,
    quoted,
)
from figures.core.qa.subject import Subject
from figures.core.scene.model import Element, Text

SLACK = 0.1


def find(subject: Subject) -> Finding:
    page = subject.scene.page
    cut = [e for e in subject.scene.elements if not page.padded(SLACK).contains(_visible(e))]
    cut += [t for t in subject.scene.texts if t.clip and not t.clip.padded(SLACK).contains(t.box)]
    if cut:
        what = quoted(e.words for e in cut if isinstance(e, Text)) or "Part of the drawing"
        boxes = [element.box for element in cut]
        return failed(f"Cut off at the edge: {what}.", boxes, subject.more_room(cut))
    return passed("All text and marks are whole and on the page.")


def _visible(element: Element) -> Box:
    return element.box.clamped(element.clip) if element.clip else element.box


CHECK = Check(
    "clipping",
    "hard",
    gettext_noop("Nothing cut off"),
    gettext_noop("No text or mark runs off the page."),
    repair="Moves the legend, turns crowded categories on their side, or sets smaller type on a "
    "taller plot, within the journal's rules.",
    find=find,
)
