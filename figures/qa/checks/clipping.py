from figures.charts.layers import GUIDES
from figures.geometry import Box
from figures.qa.check import (
    Check,
    Finding,
    Subject,
    combined,
    failed,
    gettext_noop,
    passed,
    quoted,
    warned,
)
from figures.qa.room import more_room
from figures.scene.model import Element, Shape, Text

SLACK = 0.1


def find(subject: Subject) -> Finding:
    page, findings = subject.scene.page, []
    cut = [e for e in subject.scene.elements if not page.padded(SLACK).contains(_visible(e))]
    cut += [t for t in subject.scene.texts if t.clip and not t.clip.padded(SLACK).contains(t.box)]
    if cut:
        what = quoted(e.words for e in cut if isinstance(e, Text)) or "Part of the drawing"
        boxes = [element.box for element in cut]
        findings.append(failed(f"Cut off at the edge: {what}.", boxes, more_room(subject, cut)))

    beyond = [mark for mark in subject.marks if mark.role not in GUIDES and _leaves_view(mark)]
    if beyond:
        findings.append(
            warned(
                "Some of the data lie outside the range set for an axis.",
                [mark.box.clamped(mark.clip) for mark in beyond if mark.clip],
                {"chart.xRange": None, "chart.yRange": None},
            )
        )
    return combined(findings, passed("All text and marks are whole and on the page."))


def _visible(element: Element) -> Box:
    return element.box.clamped(element.clip) if element.clip else element.box


def _leaves_view(mark: Element) -> bool:
    if mark.clip is None:
        return False
    if not isinstance(mark, Shape):
        return True  # pixels are cropped to the frame, and clipped only if rows lie beyond it
    points = mark.centers if mark.role in {"points", "bubble"} else mark.vertices
    return not mark.clip.padded(SLACK).holds(points).all()


CHECK = Check(
    "clipping",
    "hard",
    gettext_noop("Nothing cut off"),
    "No text or mark runs off the page. Data outside an `xRange` or `yRange` that you set warn.",
    repair="Moves the legend, turns crowded categories on their side, or sets smaller type on a "
    "taller plot, within the journal's rules.",
    find=find,
)
