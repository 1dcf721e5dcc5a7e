from dataclasses import replace

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import Finding, combined, failed, gettext_noop, passed, quoted
from figures.core.qa.checks import text_collision
from figures.core.scene.model import Text


def find(subject: DiagramSubject) -> Finding:
    picture, scene = subject.picture, subject.scene

    def is_crossed(text: Text) -> bool:
        # Letters do not fill their boxes, and the short lines of a label leave its corners empty.
        boxes = (Box.around(run.corners).padded(-0.04 * run.size) for run in text.runs)
        return picture.is_crossed(text.box) and any(map(picture.is_crossed, boxes))

    findings = [text_collision.find(subject)]
    if crossed := list(filter(is_crossed, scene.texts)):
        message = f"A line runs through {quoted(text.words for text in crossed)}."
        findings.append(failed(message, [text.box for text in crossed], subject.more_room(crossed)))
    return combined(findings, passed("No text runs into other text, and no line crosses any."))


CHECK = replace(
    text_collision.CHECK,
    addition=gettext_noop("No edge, arrowhead or outline crosses text."),
    repair="Widens the gaps between nodes.",
    find=find,
)
