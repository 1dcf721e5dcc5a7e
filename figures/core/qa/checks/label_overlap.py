from figures.core.graphics.geometry import Box
from figures.core.qa.check import Check, Finding, combined, gettext_noop, passed, quoted, warned
from figures.core.qa.subject import Subject
from figures.core.qa.text_spacing import close_pairs
from figures.core.scene.model import Text

LEAST_GAP = 0.4
_UNDER_TEXT = frozenset({"band", "fit-band"})


def find(subject: Subject) -> Finding:
    findings = []
    pairs = [pair[:2] for pair in close_pairs(subject.scene.texts, LEAST_GAP)]
    if crowded := [text for pair in pairs for text in pair]:
        message = f"Labels all but touch: {quoted(text.words for text in crowded)}."
        boxes = [Box.union(text.box for text in pair) for pair in pairs]
        findings.append(warned(message, boxes, subject.more_room(crowded)))

    marks = [mark for mark in subject.marks if mark.role not in _UNDER_TEXT]
    inside = subject.scene.find(Text, "point-label", "reference-label", "annotation")
    covering = [t for t in inside if any(mark.enters(t.box.padded(-0.5)) for mark in marks)]
    others = [mark for mark in marks if mark.role != "bar"]
    numbers = subject.scene.find(Text, "bar-label")
    covering += [t for t in numbers if any(mark.enters(t.box.padded(-0.5)) for mark in others)]
    if covering:
        message = f"Labels lie on the data: {quoted(text.words for text in covering)}."
        findings.append(warned(message, [t.box for t in covering], subject.more_room(covering)))
    return combined(findings, passed("Labels stand clear of each other and of the data."))


CHECK = Check(
    "label_overlap",
    "soft",
    gettext_noop("Labels stand clear"),
    gettext_noop(
        "Labels are at least {gap} pt apart, and those inside the plot do not lie on data."
    ),
    limits={"gap": LEAST_GAP},
    repair="Makes room as for `clipping`.",
    find=find,
)
