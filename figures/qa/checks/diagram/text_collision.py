from dataclasses import replace

import numpy as np

from figures.diagrams.subject import DiagramSubject
from figures.geometry import Box
from figures.qa.check import Finding, combined, failed, passed, quoted
from figures.qa.checks import text_collision
from figures.scene.model import Shape, Text


def find(subject: DiagramSubject) -> Finding:
    picture, scene = subject.picture, subject.scene
    shapes = [shape for shape in scene.find(Shape) if shape.role != "paper"]
    left, top, right, bottom = np.array([shape.box.edges for shape in shapes]).reshape(-1, 4).T

    def is_crossed(text: Text) -> bool:
        box = text.box
        near = (left < box.right) & (right > box.left) & (top < box.bottom) & (bottom > box.top)
        # Letters do not fill their boxes, and the short lines of a label leave its corners empty.
        return any(
            picture.crosses(shapes[place], box)
            and any(
                picture.crosses(shapes[place], Box.around(r.corners).padded(-0.04 * r.size))
                for r in text.runs
            )
            for place in np.flatnonzero(near)
        )

    findings = [finding for finding in [text_collision.find(subject)] if finding.status != "pass"]
    if crossed := list(filter(is_crossed, scene.texts)):
        message = f"A line runs through {quoted(text.words for text in crossed)}."
        findings.append(failed(message, [text.box for text in crossed], subject.more_room(crossed)))
    return combined(findings, passed("No text runs into other text, and no line crosses any."))


CHECK = replace(
    text_collision.CHECK,
    explanation=f"{text_collision.CHECK.explanation} No edge, arrowhead or outline crosses text.",
    repair="Widens the gaps between nodes.",
    find=find,
)
