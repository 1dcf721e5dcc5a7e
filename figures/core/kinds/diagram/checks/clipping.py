from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import Finding, combined, failed, gettext_noop, passed, quoted
from figures.core.qa.checks import clipping
from figures.core.scene.model import Text


def find(subject: DiagramSubject) -> Finding:
    picture = subject.picture
    fitting = set()
    for name, texts in picture.texts.items():
        rim = Path(picture.lines(picture.nodes[name])[0])
        for text in texts:
            if rim.contains_points(np.concatenate([run.corners for run in text.runs])).all():
                fitting.add(text)
    for title in subject.scene.find(Text, "group-label"):
        if any(frame.box.contains(title.box) for frame in picture.frames.values()):
            fitting.add(title)

    findings = [clipping.find(subject)]
    if spilled := [
        t for t in subject.scene.find(Text, "node-label", "group-label") if t not in fitting
    ]:
        message = f"Text does not fit its box: {quoted(text.words for text in spilled)}."
        findings.append(failed(message, [text.box for text in spilled]))
    return combined(findings, passed("All is on the page, and each label is within its box."))


CHECK = replace(
    clipping.CHECK,
    addition=gettext_noop("Each label lies within its node's outline or its group's frame."),
    repair="Widens the gaps between nodes.",
    find=find,
)
